#include "k8s/kinds/podsets.h"

#include "k8s/api/objects.h"
#include "k8s/capacity/podrequest.h"
#include "k8s/kinds/discovery.h"
#include "models/text.h"

namespace gpuperch::k8s {

namespace {

void gatherSets(const JsonView &place, double count, std::vector<PodSet> &sets)
{
    const qint64 parallelism = place["parallelism"].integer(1);
    count *= static_cast<double>(place["replicas"].integer(1))
             * static_cast<double>(std::min(parallelism, place["completions"].integer(parallelism)));
    if (place["template"]["spec"]["containers"].exists()) {
        sets.push_back({place["template"], count});
        return;
    }
    for (const auto &[key, value] : place.fields())
        gatherSets(value, count, sets);
    for (const JsonView &item : place.items())
        gatherSets(item, count, sets);
}

QJsonValue withEditedTemplates(const QJsonValue &place, const QString &role, const RoleEdit &edit)
{
    if (place.isArray()) {
        QJsonArray items;
        for (const auto &item : place.toArray())
            items.append(withEditedTemplates(item, role, edit));
        return items;
    }
    if (!place.isObject())
        return place;
    QJsonObject object = place.toObject();
    if (QJsonObject pod = objectAt(object, "template"); valueAt(pod, "spec.containers").isArray()) {
        edit(pod, role);
        object["template"_L1] = pod;
        return object;
    }
    for (const QString &key : object.keys())
        object[key] = withEditedTemplates(object.value(key), key, edit);
    return object;
}

} // namespace

std::vector<PodSet> podSetsOf(const JsonView &workload, const WorkloadKind &kind)
{
    std::vector<PodSet> sets;
    if (&kind == &podKind())
        sets.push_back({workload});
    else if (kind.hasTemplates)
        gatherSets(workload["spec"], 1, sets);
    return sets;
}

JsonView mainPodOf(const std::vector<PodSet> &sets)
{
    if (sets.size() < 2)
        return sets.empty() ? JsonView() : sets.front().pod;
    return std::find_if(sets.begin(), sets.end() - 1, [](const PodSet &set) { return gpusOf(set.pod["spec"]) > 0; })
        ->pod;
}

bool asksForGpus(const QJsonObject &pod)
{
    return gpusOf(JsonParser().parse(QJsonDocument(pod).toJson(QJsonDocument::Compact))["spec"]) > 0;
}

QList<QJsonObject> podTemplatesOf(const QJsonObject &workload)
{
    QList<QJsonObject> pods;
    QJsonObject copy = workload;
    editTemplates(copy, [&pods](const QJsonObject &pod) { pods.append(pod); });
    return pods;
}

QJsonObject mainTemplateOf(const QJsonObject &workload)
{
    const QList<QJsonObject> pods = podTemplatesOf(workload);
    return pods.isEmpty() ? QJsonObject() : *std::find_if(pods.begin(), pods.end() - 1, asksForGpus);
}

void editTemplates(QJsonObject &workload, const std::function<void(QJsonObject &)> &edit)
{
    editRoles(workload, [&edit](QJsonObject &pod, const QString &) { edit(pod); });
}

void editRoles(QJsonObject &workload, const RoleEdit &edit)
{
    const WorkloadKind *kind = servedKindOf(workload).kind;
    if (kind == &podKind())
        edit(workload, {});
    else if (workload.contains("spec"_L1) && (!kind || kind->hasTemplates))
        workload["spec"_L1] = withEditedTemplates(workload.value("spec"_L1), {}, edit);
}

} // namespace gpuperch::k8s
