#include "k8s/manifests/demand.h"

#include "k8s/manifests/admission.h"
#include "k8s/manifests/manifests.h"
#include "k8s/objects/devicerecords.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/podsets.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

namespace {

bool usesHostPorts(const JsonView &podSpec)
{
    return std::ranges::any_of(podSpec["containers"].items(), [&podSpec](const JsonView &container) {
        return std::ranges::any_of(container["ports"].items(), [&podSpec](const JsonView &port) {
            return port["hostPort"].exists() || podSpec["hostNetwork"].boolean();
        });
    });
}

QString unmodelledIn(const JsonView &podSpec)
{
    constexpr auto required = "requiredDuringSchedulingIgnoredDuringExecution";
    if (podSpec["affinity"]["podAffinity"][required].exists()
        || podSpec["affinity"]["podAntiAffinity"][required].exists())
        return Tr::tr("its affinity to other pods");
    if (podSpec["topologySpreadConstraints"].exists())
        return Tr::tr("the spreading of its pods");
    if (podSpec["runtimeClassName"].exists())
        return Tr::tr("its runtime class");
    if (podSpec["schedulingGates"].exists() || podSpec["nodeName"].exists())
        return Tr::tr("its scheduling gate or fixed node");
    return usesHostPorts(podSpec) ? Tr::tr("a port of the node") : QString();
}

/// Adds what the pods claim through the plan's own templates. Any other claim is not judged.
void addClaims(Demand &demand, const JsonView &podSpec, const QList<Json> &objects)
{
    for (const QString &key : deviceClaimsOf(demand.nameSpace, podSpec)) {
        bool isModelled = false;
        for (const Json &object : objects) {
            const auto claim = kindIn(object) == u"ResourceClaimTemplate"
                                   ? decodeOne<DeviceClaimRecord>(jsonBytes(object))
                                   : DeviceClaimRecord();
            if (claim.key != key)
                continue;
            addTo(demand.sets.last().needs.requests, claim.requests);
            isModelled = claim.isPlain;
        }
        if (!isModelled)
            demand.unmodelled = Tr::tr("its choice of DRA devices");
    }
}

void addLabels(Demand::Pods &pods, const JsonView &pod, const Json &job)
{
    for (const auto &[key, value] : pod["metadata"]["labels"].fields())
        pods.labels.insert(QString::fromUtf8(QByteArrayView(key)), value.string());
    pods.gainsLabels = textAt(job, "apiVersion") != u"batch/v1";
    if (pods.gainsLabels)
        return;
    for (const QString &prefix : {QString(), u"batch.kubernetes.io/"_s}) {
        pods.labels.insert(prefix + "job-name"_L1, nameIn(job));
        // It is a new ID, which no selector can have.
        pods.labels.insert(prefix + "controller-uid"_L1, u"?"_s);
    }
}

void addSet(Demand &demand, const PodSet &set)
{
    const JsonView spec = set.pod["spec"];
    demand.sets.append({needsOf(spec), static_cast<int>(std::clamp(set.count, 0.0, 1e4))});
    demand.claims += claimsOf(spec);
    demand.priorityClass = spec["priorityClassName"].string();
    demand.unmodelled = demand.unmodelled.isEmpty() ? unmodelledIn(spec) : demand.unmodelled;
    demand.hasOtherScheduler |=
        !spec["schedulerName"].utf8().empty() && spec["schedulerName"].utf8() != "default-scheduler";
}

} // namespace

std::shared_ptr<const Demand> demandOf(const QList<Json> &objects, const KubeFacts &facts)
{
    Demand demand;
    QSet<QString> jobs;
    for (Json object : objects) {
        if (!isJobRow(object))
            continue;
        editTemplates(object, [&facts](Json &pod) { applyAdmission(pod, facts.admitted); });
        jobs.insert(labelOf(object, label::group).isEmpty() ? nameIn(object) : labelOf(object, label::group));
        demand.nameSpace = textAt(object, "metadata.namespace");
        demand.queue = labelOf(object, label::kueueQueue);
        if (demand.queue.isEmpty() && facts.hasDefaultQueue())
            demand.queue = u"default"_s;
        JsonParser parser;
        for (const PodSet &set : podSetsOf(parser.parse(jsonBytes(object)), *servedKindOf(object).kind)) {
            addSet(demand, set);
            addLabels(demand.sets.last(), set.pod, object);
            addClaims(demand, set.pod["spec"], objects);
        }
    }
    for (const Json &object : objects) {
        if (kindIn(object) == QLatin1StringView(resource::claims.kind))
            demand.claims.removeAll(nameIn(object));
    }
    // The largest are the hardest to place.
    std::ranges::stable_sort(demand.sets, std::greater(),
                             [](const Demand::Pods &set) { return gpusIn(set.needs.requests); });
    return jobs.size() == 1 && !demand.sets.isEmpty() ? std::make_shared<const Demand>(demand) : nullptr;
}

} // namespace gpuperch::k8s
