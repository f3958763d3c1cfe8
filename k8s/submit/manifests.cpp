#include "k8s/submit/manifests.h"

#include "k8s/api/objects.h"
#include "k8s/api/yamlwriter.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/demand.h"
#include "k8s/submit/viewer.h"
#include "models/text.h"

#include <QCryptographicHash>
#include <QJsonDocument>

namespace gpuperch::k8s {
namespace {

QJsonObject redacted(QJsonObject object)
{
    if (kindIn(object) != u"Secret")
        return object;
    for (const char *section : {"data", "stringData"}) {
        for (const QString &key : objectAt(object, section).keys())
            mergeAt(object, section, {{key, redactedPassword}});
    }
    // kubectl keeps a copy of the whole object there.
    if (constexpr auto copy = "kubectl.kubernetes.io/last-applied-configuration"_L1;
        !annotationOf(object, copy).isEmpty())
        mergeAt(object, "metadata.annotations", {{copy, redactedPassword}});
    return object;
}

// A job of ours is described by more than the user says, such as its stamp, so only its outline counts. Whatever
// else differs in a second attempt is made anew by that.
QString requestFor(const Manifests &manifests, const QString &preview)
{
    const QJsonObject job = manifests.firstJob();
    QStringList outline{annotationOf(job, annotation::owner), kindIn(job)};
    std::ranges::transform(manifests.objects, std::back_inserter(outline), nameIn);
    for (const QJsonObject &container : objectsAt(mainTemplateOf(job), "spec.containers"))
        outline.append(textAt(container, "image"));
    const QString text = manifests.isImported ? preview : outline.join(u'\n');
    return QString::fromLatin1(QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().first(16));
}

} // namespace

bool isJobRow(const QJsonObject &object)
{
    const WorkloadKind *kind = servedKindOf(object).kind;
    return kind && (kind != &podKind() || asksForGpus(object)) && labelOf(object, label::viewerOf).isEmpty();
}

bool runsPods(const QJsonObject &object)
{
    return servedKindOf(object).kind || !podTemplatesOf(object).isEmpty();
}

QList<QJsonObject> partsOf(const QJsonObject &object)
{
    const QJsonObject service = trainingServiceOf(object);
    return service.isEmpty() ? QList<QJsonObject>() : QList{service};
}

bool isOptional(const QJsonObject &object)
{
    return kindIn(object) == u"Service" && labelOf(object, label::type) == label::viewerType;
}

QString lackOf(const QJsonObject &optional)
{
    return Tr::tr("Without the Service %1, TensorBoard stops whenever nobody reads it, and Connect starts it again.")
        .arg(nameIn(optional));
}

QJsonObject Manifests::firstJob() const
{
    const auto job = std::ranges::find_if(objects, isJobRow);
    return job == objects.end() ? QJsonObject() : *job;
}

QList<QJsonObject> Manifests::all() const
{
    QList<QJsonObject> all = dependentsOf ? objects + dependentsOf(firstJob()) : objects;
    for (const QJsonObject &object : isImported ? QList<QJsonObject>() : all)
        all += partsOf(object);
    return all;
}

void completePlan(Plan &plan, Manifests manifests)
{
    const QList<QJsonObject> objects = manifests.all();
    QJsonArray items;
    std::ranges::transform(objects, std::back_inserter(items), redacted);
    const QJsonObject list{{u"apiVersion"_s, u"v1"_s}, {u"kind"_s, u"List"_s}, {u"items"_s, items}};
    plan.preview = toYaml(list);
    plan.previewJson = QString::fromUtf8(QJsonDocument(list).toJson());
    manifests.request = requestFor(manifests, plan.previewJson);
    plan.payload = manifests;
    plan.demand = demandOf(objects);
}

} // namespace gpuperch::k8s
