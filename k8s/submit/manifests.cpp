#include "k8s/submit/manifests.h"

#include "k8s/api/objects.h"
#include "k8s/api/yamlwriter.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/submit/demand.h"
#include "models/text.h"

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

} // namespace

bool isJobRow(const QJsonObject &object)
{
    const WorkloadKind *kind = servedKindOf(object).kind;
    return kind && (kind != &podKind() || asksForGpus(object));
}

QJsonObject Manifests::firstJob() const
{
    const auto job = std::ranges::find_if(objects, isJobRow);
    return job == objects.end() ? QJsonObject() : *job;
}

QList<QJsonObject> Manifests::all() const
{
    return dependentsOf ? objects + dependentsOf(firstJob()) : objects;
}

void completePlan(Plan &plan, const Manifests &manifests)
{
    const QList<QJsonObject> objects = manifests.all();
    QJsonArray items;
    std::ranges::transform(objects, std::back_inserter(items), redacted);
    const QJsonObject list{{u"apiVersion"_s, u"v1"_s}, {u"kind"_s, u"List"_s}, {u"items"_s, items}};
    plan.preview = toYaml(list);
    plan.previewJson = QString::fromUtf8(QJsonDocument(list).toJson());
    plan.payload = manifests;
    plan.demand = demandOf(objects);
}

} // namespace gpuperch::k8s
