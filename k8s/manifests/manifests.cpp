#include "k8s/manifests/manifests.h"

#include "base/text.h"
#include "base/yamlwriter.h"
#include "k8s/manifests/demand.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"

#include <QCryptographicHash>

namespace gpuperch::k8s {
namespace {

Json redacted(Json object)
{
    if (kindIn(object) != u"Secret")
        return object;
    for (const char *section : {"data", "stringData"}) {
        for (const QString &key : keysOf(objectAt(object, section)))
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
    const Json job = manifests.firstJob();
    QStringList outline{annotationOf(job, annotation::owner), kindIn(job)};
    std::ranges::transform(manifests.objects, std::back_inserter(outline), nameIn);
    for (const Json &container : objectsAt(mainTemplateOf(job), "spec.containers"))
        outline.append(textAt(container, "image"));
    const QString text = manifests.isImported ? preview : outline.join(u'\n');
    return QString::fromLatin1(QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().first(16));
}

} // namespace

bool isJobRow(const Json &object)
{
    const WorkloadKind *kind = servedKindOf(object).kind;
    const bool needsGpus = kind == &podKind() || (kind && kind->needsGpus);
    return kind && (!needsGpus || asksForGpus(mainTemplateOf(object))) && labelOf(object, label::viewerOf).isEmpty();
}

bool runsPods(const Json &object)
{
    return servedKindOf(object).kind || !podTemplatesOf(object).isEmpty();
}

QList<Json> servicesFor(const Json &object)
{
    const Json service = trainingServiceOf(object);
    return service.empty() ? QList<Json>() : QList{service};
}

bool isViewerService(const Json &object)
{
    return kindIn(object) == u"Service" && labelOf(object, label::type) == label::viewerType;
}

QString missingServiceWarning(const Json &optional)
{
    return Tr::tr("Without the Service %1, TensorBoard stops whenever nobody reads it, and Connect starts it again.")
        .arg(nameIn(optional));
}

Json Manifests::firstJob() const
{
    const auto job = std::ranges::find_if(objects, isJobRow);
    return job == objects.end() ? Json::object() : *job;
}

QList<Json> Manifests::all() const
{
    QList<Json> all = dependentsOf ? objects + dependentsOf(firstJob()) : objects;
    for (const Json &object : isImported ? QList<Json>() : all)
        all += servicesFor(object);
    return all;
}

void completePlan(Plan &plan, Manifests manifests, const ClusterFacts &facts)
{
    const QList<Json> objects = manifests.all();
    JsonArray items;
    std::ranges::transform(objects, std::back_inserter(items), redacted);
    const Json list{{"apiVersion", u"v1"_s}, {"kind", u"List"_s}, {"items", items}};
    plan.preview = toYaml(list);
    plan.previewJson = QString::fromUtf8(jsonBytes(list, JsonLayout::Indented));
    manifests.request = requestFor(manifests, plan.previewJson);
    plan.payload = manifests;
    plan.demand = demandOf(objects, kubeFactsOf(facts));
}

} // namespace gpuperch::k8s
