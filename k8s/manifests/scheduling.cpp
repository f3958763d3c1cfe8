#include "k8s/manifests/scheduling.h"

#include "base/quantity.h"
#include "k8s/manifests/facts.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/domain/optionlist.h"

#include <Qt>

namespace gpuperch::k8s {
namespace {

enum class Scheduler { Plain, RunAi, Kai, Volcano };

constexpr auto requiredPods = "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
constexpr auto preferredPods = "affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution";
constexpr auto requiredNodes = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
constexpr auto preferredNodes = "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution";

struct SchedulerFeature
{
    Field field;
    QString flag;
    bool isMetByKai = true;
};

QList<SchedulerFeature> needsOf(const JobSpec &spec)
{
    QList<SchedulerFeature> needs;
    if (spec.gpuFraction() > 0)
        needs.append({Field::Gpus, "-g "_L1 + spec.gpus});
    if (!spec.extras.gpuMemory.isEmpty())
        needs.append({Field::Extras, u"--gpu-memory"_s});
    if (spec.extras.isPreemptible)
        needs.append({Field::Extras, u"--preemptible"_s});
    if (!spec.extras.nodePools.isEmpty())
        needs.append({Field::Extras, u"--node-pools"_s, false});
    return needs;
}

// Without the cluster's word, whatever the job needs is assumed to be there.
Scheduler installedScheduler(const ClusterFacts &facts)
{
    const QStringList groups = kubeFactsOf(facts).apiGroups;
    if (!facts.consulted || groups.contains(u"run.ai"))
        return Scheduler::RunAi;
    return groups.contains(u"scheduling.run.ai") ? Scheduler::Kai : Scheduler::Plain;
}

bool goesToVolcano(const JobSpec &spec, const ClusterFacts &facts)
{
    const KubeFacts kube = kubeFactsOf(facts);
    const bool mayBeKueues = kube.apiGroups.contains(u"kueue.x-k8s.io")
                             && (!kube.kueueQueues || kube.kueueQueues->contains(spec.extras.queue));
    return !spec.extras.queue.isEmpty() && kube.apiGroups.contains(volcanoGroup) && !mayBeKueues
           && installedScheduler(facts) == Scheduler::Plain;
}

bool goesToKueue(const JobSpec &spec, const ClusterFacts &facts)
{
    const bool isKaisQueue = installedScheduler(facts) == Scheduler::Kai && !needsOf(spec).isEmpty();
    return !spec.extras.queue.isEmpty() && !isKaisQueue && !goesToVolcano(spec, facts)
           && (!facts.consulted || kubeFactsOf(facts).apiGroups.contains(u"kueue.x-k8s.io"));
}

/// Returns the queue for a job that names none. It is empty for KAI's own default, and nullopt if that has been
/// removed.
std::optional<QString> usualKaiQueue(const JobSpec &spec, const ClusterFacts &facts)
{
    const KubeFacts kube = kubeFactsOf(facts);
    if (const QString &queue = facts.site.kaiQueue; kube.project.isEmpty() && !queue.isEmpty())
        return queue == u"none" ? std::nullopt : std::optional(queue);
    if (!kube.project.isEmpty() || !kube.kaiQueues)
        return kube.project;
    if (kube.kaiQueues->contains(spec.nameSpace))
        return spec.nameSpace;
    return kube.kaiQueues->contains(u"default-queue") ? std::optional(QString()) : std::nullopt;
}

// The default scheduler would take GPUs past the quotas of a project or a KAI queue.
Scheduler schedulerFor(const JobSpec &spec, const ClusterFacts &facts)
{
    if (goesToVolcano(spec, facts))
        return Scheduler::Volcano;
    const KubeFacts kube = kubeFactsOf(facts);
    const bool needsQueue = !spec.extras.queue.isEmpty() && !goesToKueue(spec, facts);
    const bool takesKaisGpus = installedScheduler(facts) == Scheduler::Kai && usualKaiQueue(spec, facts)
                               && (spec.gpuCount() > 0 || !spec.extras.migProfile.isEmpty());
    const bool isWanted = needsQueue || takesKaisGpus || !needsOf(spec).isEmpty() || !kube.project.isEmpty();
    return isWanted ? installedScheduler(facts) : Scheduler::Plain;
}

Json podTerm(const Json &labels, const QString &topologyKey)
{
    return {{u"labelSelector"_s, Json{{"matchLabels", labels}}}, {u"topologyKey"_s, topologyKey}};
}

Json nodeTerm(const QString &node)
{
    const Json match{{"key", u"metadata.name"_s}, {"operator", u"In"_s}, {"values", JsonArray{node}}};
    return {{u"matchFields"_s, JsonArray{match}}};
}

void addNodeChoice(Json &pod, const JobSpec &spec)
{
    const Extras &extras = spec.extras;
    mergeAt(pod, "nodeSelector", compact({{"run.ai/type", extras.nodeType}}));
    for (const QString &text : extras.tolerations) {
        const Toleration toleration = parseToleration(text).value_or(Toleration());
        appendAt(
            pod, "tolerations",
            {compact({{"key", toleration.key},
                      {"operator", toleration.needsEqualValue ? u"Equal"_s : u"Exists"_s},
                      {"value", toleration.value},
                      {"effect", toleration.effect},
                      {"tolerationSeconds", onlyIf(toleration.seconds.has_value(), toleration.seconds.value_or(0))}})});
    }
    // Run:ai tries the terms in order. Its default pool is the nodes that have no pool.
    for (const QString &pool : QString(extras.nodePools).replace(u',', u' ').split(u' ', Qt::SkipEmptyParts)) {
        const bool isDefault = pool == u"default";
        const Json match = compact({{"key", u"runai/node-pool"_s},
                                    {"operator", isDefault ? u"DoesNotExist"_s : u"In"_s},
                                    {"values", onlyIf(!isDefault, JsonArray{pool})}});
        appendAt(pod, requiredNodes, {Json{{"matchExpressions", JsonArray{match}}}});
    }
    const Json ownPods{{"app.kubernetes.io/name", spec.name}};
    if (!extras.requiredTopologyKey.isEmpty())
        appendAt(pod, requiredPods, {podTerm(ownPods, extras.requiredTopologyKey)});
    if (!extras.preferredTopologyKey.isEmpty())
        appendAt(pod, preferredPods,
                 {Json{{"weight", 100}, {"podAffinityTerm", podTerm(ownPods, extras.preferredTopologyKey)}}});
}

// Run:ai takes a plain Job for a workspace, which is never preempted and so never goes beyond its quota.
QString priorityLabelOf(const JobSpec &spec, const KubeFacts &kube, Scheduler scheduler)
{
    if (spec.type == JobType::Interactive)
        return !spec.extras.isPreemptible    ? u"build"_s
               : scheduler == Scheduler::Kai ? u"build-preemptible"_s
                                             : u"interactive-preemptible"_s;
    if (scheduler == Scheduler::Kai || !spec.extras.priority.isEmpty())
        return {};
    return !kube.podPriorities || kube.podPriorities->contains(u"low") ? u"low"_s : u"train"_s;
}

Json schedulerLabels(const JobSpec &spec, const ClusterFacts &facts, Scheduler scheduler)
{
    const KubeFacts kube = kubeFactsOf(facts);
    const QString queue = spec.extras.queue.isEmpty() || goesToKueue(spec, facts)
                              ? usualKaiQueue(spec, facts).value_or(QString())
                              : spec.extras.queue;
    return compact({{"priorityClassName", priorityLabelOf(spec, kube, scheduler)},
                    {"kai.scheduler/preemptibility",
                     onlyIf(spec.type == JobType::Training && spec.extras.priority.isEmpty(), "preemptible")},
                    {"kai.scheduler/queue", onlyIf(scheduler == Scheduler::Kai, queue)}});
}

} // namespace

Problems checkScheduling(const JobSpec &spec, const ClusterFacts &facts)
{
    Problems problems;
    const Scheduler scheduler = installedScheduler(facts);
    for (const auto &[field, flag, isMetByKai] : needsOf(spec)) {
        if (!facts.consulted) {
            problems.append({field, Tr::tr("Assumed Run:ai's scheduler, for %1.").arg(flag), Problem::Warning});
        } else if (scheduler == Scheduler::Plain || (scheduler == Scheduler::Kai && !isMetByKai)) {
            const QString whose = isMetByKai ? Tr::tr("Run:ai's or KAI's") : Tr::tr("Run:ai's");
            const QString fix = field == Field::Gpus ? Tr::tr("Ask for a whole GPU.") : Tr::tr("Leave it out.");
            problems.append(
                {field, Tr::tr("%1 needs %2 scheduler, which this cluster does not have. %3").arg(flag, whose, fix),
                 Problem::Refused});
            if (field == Field::Gpus)
                problems.last().fixes = {{Tr::tr("Use 1 GPU"), [](JobSpec &fixed) { fixed.gpus = u"1"_s; }}};
        }
    }
    const std::optional<QStringList> priorities = kubeFactsOf(facts).podPriorities;
    if (!spec.extras.priority.isEmpty() && spec.extras.queue.isEmpty() && priorities
        && !priorities->contains(spec.extras.priority))
        problems.append(
            {Field::Extras,
             Tr::tr("--priority: this cluster has no PriorityClass %1. “gpuperch queues” lists the priorities.")
                 .arg(spec.extras.priority),
             Problem::Refused});
    if (!spec.extras.queue.isEmpty() && !facts.consulted)
        problems.append({Field::Extras, Tr::tr("Assumed Kueue, for --queue."), Problem::Warning});
    else if (!spec.extras.queue.isEmpty() && !goesToKueue(spec, facts) && !goesToVolcano(spec, facts)
             && scheduler != Scheduler::Kai)
        problems.append({Field::Extras,
                         Tr::tr("--queue needs Kueue, KAI or Volcano, which this cluster does not have. Leave it out."),
                         Problem::Refused});
    return problems;
}

bool isPreemptedByDeletion(const JobSpec &spec, const ClusterFacts &facts)
{
    const Scheduler scheduler = schedulerFor(spec, facts);
    return spec.type == JobType::Training && (scheduler == Scheduler::Kai || scheduler == Scheduler::RunAi);
}

void addScheduling(Json &job, const JobSpec &spec, const ClusterFacts &facts)
{
    Json pod = objectAt(job, "spec.template.spec");
    addNodeChoice(pod, spec);
    if (const Scheduler scheduler = schedulerFor(spec, facts); scheduler == Scheduler::Volcano) {
        pod["schedulerName"] = "volcano";
        mergeAt(job, "spec.template.metadata.annotations", {{volcanoQueueKey, spec.extras.queue}});
    } else if (scheduler != Scheduler::Plain) {
        const bool isKai = scheduler == Scheduler::Kai;
        pod["schedulerName"] = isKai ? u"kai-scheduler"_s : u"runai-scheduler"_s;
        // Both count GPU memory in MiB.
        const double memory = Quantity::parse(spec.extras.gpuMemory).value_or(Quantity()).toDouble() / (1024 * 1024);
        mergeAt(job, "spec.template.metadata.annotations",
                compact({{"gpu-fraction", onlyIf(spec.gpuFraction() > 0, QString::number(spec.gpuFraction()))},
                         {"gpu-memory", onlyIf(memory > 0, QString::number(qRound64(memory)))}}));
        for (const char *labels : {"metadata.labels", "spec.template.metadata.labels"})
            mergeAt(job, labels, schedulerLabels(spec, facts, scheduler));
    }
    // Kueue honours a pod's priority too, and has classes of its own besides.
    const QString &priority = spec.extras.priority;
    const bool isKueuesPriority =
        goesToKueue(spec, facts) && !kubeFactsOf(facts).podPriorities.value_or(QStringList()).contains(priority);
    mergeAt(job, "metadata.labels", compact({{"kueue.x-k8s.io/priority-class", onlyIf(isKueuesPriority, priority)}}));
    overlay(pod, compact({{"priorityClassName", onlyIf(!isKueuesPriority, priority)}}));
    if (goesToKueue(spec, facts)) {
        mergeAt(job, "metadata.labels", {{label::kueueQueue, spec.extras.queue}});
        setAt(job, "spec.suspend", true);
    }
    setAt(job, "spec.template.spec", pod);
}

void requireNeighbour(Json &podSpec, const Json &labels)
{
    appendAt(podSpec, requiredPods, {podTerm(labels, u"kubernetes.io/hostname"_s)});
}

void requirePredecessor(Json &podSpec, const Json &labels)
{
    const Json term = podTerm(labels, u"kubernetes.io/os"_s);
    if (!objectsAt(podSpec, requiredPods).contains(term))
        appendAt(podSpec, requiredPods, {term});
}

void requireNode(Json &podSpec, const QString &node)
{
    setAt(podSpec, requiredNodes, JsonArray{nodeTerm(node)});
}

void avoidNodes(Json &pod, const QStringList &nodes)
{
    if (nodes.isEmpty())
        return;
    // The terms are alternatives, so each has to exclude the nodes. A rule about a field takes only one value.
    Json podSpec = objectAt(pod, "spec");
    QList<Json> terms = objectsAt(podSpec, requiredNodes);
    if (terms.isEmpty())
        terms.append(Json::object());
    for (Json &term : terms) {
        for (const QString &node : nodes) {
            const Json rule{{"key", u"metadata.name"_s}, {"operator", u"NotIn"_s}, {"values", JsonArray{node}}};
            if (!objectsAt(term, "matchFields").contains(rule))
                appendAt(term, "matchFields", {rule});
        }
    }
    setAt(podSpec, requiredNodes, JsonArray(terms.begin(), terms.end()));
    pod["spec"] = podSpec;
}

void preferNode(Json &podSpec, const QString &node)
{
    appendAt(podSpec, preferredNodes, {Json{{"weight", 100}, {"preference", nodeTerm(node)}}});
}

} // namespace gpuperch::k8s
