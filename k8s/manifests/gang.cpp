#include "k8s/manifests/gang.h"

#include "base/duration.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/podscript.h"
#include "k8s/manifests/roles.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "models/domain/nodefit.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto kaiMembersKey = "kai.scheduler/batch-min-member"_L1;
constexpr auto volcanoGroupKey = "scheduling.k8s.io/group-name"_L1;
constexpr auto coschedulingKey = "scheduling.x-k8s.io/pod-group"_L1;
constexpr auto peersScript = "watch-peers"_L1;

// Parameter servers follow the workers, and training goes on without an evaluator.
bool isInGang(const QString &role)
{
    return role.compare(u"ps", Qt::CaseInsensitive) != 0 && role.compare(u"evaluator", Qt::CaseInsensitive) != 0;
}

int gangSizeOf(const Json &workload, const JobSpec &spec)
{
    int size = 0;
    for (const Role &role : kindIn(workload) == u"Job" ? spec.roles : QList<Role>())
        size += isInGang(role.name) ? role.replicas : 0;
    // The spec of a copy knows only an operator's workers.
    for (const char *path : {"spec.pytorchReplicaSpecs", "spec.tfReplicaSpecs"}) {
        const Json &roles = objectAt(workload, path);
        for (const QString &role : keysOf(roles))
            size += isInGang(role) ? asInt(valueAt(memberOf(roles, role), "replicas"), 1) : 0;
    }
    return size;
}

QString gangName(const JobSpec &spec)
{
    return serviceName(spec.name + "-gang"_L1);
}

// Plain Jobs have a Service already, which serves if it has no other pods.
bool needsOwnService(const Json &workload, const JobSpec &spec)
{
    return kindIn(workload) != u"Job" || gangSizeOf(workload, spec) != spec.podCount();
}

void addPeerProbe(Json &pod, const QString &service, int size, const SiteDefaults &site)
{
    const std::chrono::seconds patience =
        parseDuration(site.workerWait).value_or(*parseDuration(SiteDefaults().workerWait));
    Json container = mainContainerIn(pod);
    // Pods on the node's network share its address, and so cannot be counted.
    if (site.workerWait == u"never" || hasMember(container, "livenessProbe")
        || asBool(valueAt(pod, "spec.hostNetwork")))
        return;
    QStringList words = podScript({"addresses"_L1, peersScript});
    words.last() = peersScript;
    words << service << QString::number(size) << QString::number(patience.count());
    container["livenessProbe"] = {
        {"exec", Json{{"command", containerWords(words)}}},
        {"periodSeconds", qint64{std::clamp<std::chrono::seconds>(patience / 10, 2s, 30s).count()}},
        {"timeoutSeconds", 300},
        {"terminationGracePeriodSeconds", 2}};
    setMainContainer(pod, container);
    mergeAt(pod, "metadata.labels", {{label::gang, service}});
}

bool goesToKai(const Json &pod)
{
    return valueAt(pod, "spec.schedulerName") == "kai-scheduler"
           || valueAt(pod, "spec.schedulerName") == "runai-scheduler";
}

} // namespace

void wireGang(Json &workload, const JobSpec &spec, const ClusterFacts &facts)
{
    const int size = gangSizeOf(workload, spec);
    const bool usesGpus = std::ranges::any_of(spec.roles, [&spec](const Role &role) {
        return spec.forRole(role).gpuCount() > 0 || spec.forRole(role).gpuFraction() > 0;
    });
    if (size < 2 || !usesGpus || !isMadeByGpuperch(workload) || !isInGang(labelOf(workload, label::role)))
        return;
    // KAI groups pods by their top owner, and knows the size of an operator's job itself. But it would let a parameter
    // server's pod make up the number.
    const bool isKais = goesToKai(mainTemplateOf(workload));
    if (isKais && kindIn(workload) == u"Job")
        mergeAt(workload, "metadata.annotations", {{kaiMembersKey, QString::number(size)}});
    if (isKais && (kindIn(workload) != u"Job" || size == spec.podCount()))
        return;
    const QStringList apis = isKais ? QStringList() : kubeFactsOf(facts).podGroupApis;
    // Volcano leaves DRA off by default.
    const bool usesVolcano = apis.contains(volcanoGroup) && !spec.gpuResourceName().startsWith(draPrefix);
    const QString service = needsOwnService(workload, spec) ? gangName(spec) : peersName(spec);
    editRoles(workload, [&](Json &pod, const QString &role) {
        if (!isInGang(role))
            return;
        if (usesVolcano) {
            setAt(pod, "spec.schedulerName", "volcano");
            mergeAt(pod, "metadata.annotations", {{volcanoGroupKey, gangName(spec)}});
            return;
        }
        // The kind may be installed although the default scheduler lacks the plugin, so the probe is needed too.
        if (apis.contains(coschedulingGroup))
            mergeAt(pod, "metadata.labels", {{coschedulingKey, gangName(spec)}});
        // Somebody may be at work in an interactive pod that looks idle.
        if (spec.type == JobType::Training)
            addPeerProbe(pod, service, size, facts.site);
    });
}

void unwireGang(Json &workload)
{
    if (!isMadeByGpuperch(workload))
        return;
    const auto take = [](Json &object, const char *section, QLatin1StringView key) {
        return hasMember(memberOf(objectAt(object, "metadata"), section), key)
               && !takeMember(object["metadata"][section], key).is_null();
    };
    take(workload, "annotations", kaiMembersKey);
    editTemplates(workload, [&take](Json &pod) {
        if (take(pod, "annotations", volcanoGroupKey) && annotationOf(pod, volcanoQueueKey).isEmpty())
            removeAt(pod, "spec.schedulerName");
        take(pod, "labels", coschedulingKey);
        if (take(pod, "labels", label::gang)) {
            Json container = mainContainerIn(pod);
            takeMember(container, "livenessProbe");
            setMainContainer(pod, container);
        }
    });
}

QList<Json> gangObjectsFor(const Json &lead, const JobSpec &spec, const ClusterFacts &facts)
{
    const Json pod = mainTemplateOf(lead);
    const QString name = gangName(spec);
    const auto podGroupIn = [&](QLatin1StringView group) {
        return Json{{"apiVersion", kubeFactsOf(facts).apiVersions.value(group)},
                    {"kind", "PodGroup"},
                    {"metadata", dependentMetadata(lead, name)},
                    {"spec", Json{{"minMember", gangSizeOf(lead, spec)}}}};
    };
    QList<Json> objects;
    if (annotationOf(pod, volcanoGroupKey) == name) {
        // With minResources, Volcano would keep the GPUs reserved while the job is suspended, or after it has failed.
        objects.append(podGroupIn(volcanoGroup));
        mergeAt(objects.last(), "spec",
                compact({{"queue", annotationOf(pod, volcanoQueueKey)},
                         {"priorityClassName", textAt(pod, "spec.priorityClassName")}}));
    }
    if (labelOf(pod, coschedulingKey) == name)
        objects.append(podGroupIn(coschedulingGroup));
    if (labelOf(pod, label::gang) == name)
        objects.append(headlessServiceFor(lead, name, {{label::gang, name}}, Members::All));
    return objects;
}

} // namespace gpuperch::k8s
