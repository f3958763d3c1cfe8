#include "k8s/objects/podsets.h"

#include "base/text.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podrequest.h"

namespace gpuperch::k8s {

namespace {

// A group of Ray's workers has bounds, and each of its replicas may be several hosts.
double replicasOf(const JsonView &place)
{
    if (!place["groupName"].exists())
        return static_cast<double>(place["replicas"].integer(1));
    const qint64 replicas = std::min(std::max(place["replicas"].integer(), place["minReplicas"].integer()),
                                     place["maxReplicas"].integer(INT_MAX));
    return place["suspend"].boolean()
               ? 0
               : static_cast<double>(replicas) * static_cast<double>(place["numOfHosts"].integer(1));
}

void gatherSets(const JsonView &place, double count, std::vector<PodSet> &sets)
{
    const qint64 parallelism = place["parallelism"].integer(1);
    count *= replicasOf(place) * static_cast<double>(std::min(parallelism, place["completions"].integer(parallelism)));
    if (place["template"]["spec"]["containers"].exists()) {
        sets.push_back({place["template"], count});
        return;
    }
    for (const auto &[key, value] : place.fields())
        gatherSets(value, count, sets);
    for (const JsonView &item : place.items())
        gatherSets(item, count, sets);
}

void editTemplatesBelow(Json &place, const QString &role, const RoleEdit &edit)
{
    if (place.is_object() && valueAt(place, "template.spec.containers").is_array()) {
        edit(place["template"], role);
    } else if (place.is_structured()) {
        for (auto part = place.begin(); part != place.end(); ++part)
            editTemplatesBelow(*part, place.is_object() ? textFromUtf8(part.key()) : role, edit);
    }
}

} // namespace

std::vector<PodSet> podSetsOf(const JsonView &workload, const WorkloadKind &kind)
{
    std::vector<PodSet> sets;
    if (&kind == &podKind())
        sets.push_back({workload});
    else if (kind.hasTemplates)
        gatherSets(workload["spec"], 1, sets);
    // These two operators take a missing count for none, where all the others take it for one.
    const JsonView spec = workload["spec"];
    std::vector<JsonView> counted = spec["tasks"].items();
    if (workload["apiVersion"].utf8() == "kubeflow.org/v2beta1")
        counted.push_back(spec["mpiReplicaSpecs"]["Worker"]);
    for (const JsonView &place : counted) {
        if (!place["replicas"].exists())
            std::erase_if(sets, [&place](const PodSet &set) { return set.pod == place["template"]; });
    }
    return sets;
}

JsonView mainPodOf(const std::vector<PodSet> &sets)
{
    if (sets.size() < 2)
        return sets.empty() ? JsonView() : sets.front().pod;
    return std::find_if(sets.begin(), sets.end() - 1, [](const PodSet &set) { return mayUseGpus(set.pod); })->pod;
}

bool asksForGpus(const Json &pod)
{
    return mayUseGpus(JsonParser().parse(jsonBytes(pod)));
}

QList<Json> podTemplatesOf(const Json &workload)
{
    QList<Json> pods;
    Json copy = workload;
    editTemplates(copy, [&pods](const Json &pod) { pods.append(pod); });
    return pods;
}

Json mainTemplateOf(const Json &workload)
{
    const QList<Json> pods = podTemplatesOf(workload);
    return pods.isEmpty() ? Json::object() : *std::find_if(pods.begin(), pods.end() - 1, asksForGpus);
}

void editTemplates(Json &workload, const std::function<void(Json &)> &edit)
{
    editRoles(workload, [&edit](Json &pod, const QString &) { edit(pod); });
}

void editRoles(Json &workload, const RoleEdit &edit)
{
    const WorkloadKind *kind = servedKindOf(workload).kind;
    if (kind == &podKind())
        edit(workload, {});
    else if (hasMember(workload, "spec") && (!kind || kind->hasTemplates))
        editTemplatesBelow(workload["spec"], {}, edit);
}

} // namespace gpuperch::k8s
