#include "k8s/submit/scheduling.h"

#include "k8s/api/objects.h"
#include "k8s/submit/facts.h"
#include "models/quantity.h"
#include "models/submit/optionlist.h"

#include <Qt>

namespace gpuperch::k8s {
namespace {

enum class Scheduler { Plain, RunAi, Kai };

constexpr auto requiredPods = "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
constexpr auto preferredPods = "affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution";
constexpr auto requiredNodes = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
constexpr auto preferredNodes = "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution";

struct Need
{
    Field field;
    QString flag;
    bool isMetByKai = true;
};

QList<Need> needsOf(const JobSpec &spec)
{
    QList<Need> needs;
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
    const QStringList groups = particularsOf(facts).apiGroups;
    if (!facts.consulted || groups.contains(u"run.ai"))
        return Scheduler::RunAi;
    return groups.contains(u"scheduling.run.ai") ? Scheduler::Kai : Scheduler::Plain;
}

bool goesToKueue(const JobSpec &spec, const ClusterFacts &facts)
{
    const bool isKaisQueue = installedScheduler(facts) == Scheduler::Kai && !needsOf(spec).isEmpty();
    return !spec.extras.queue.isEmpty() && !isKaisQueue
           && (!facts.consulted || particularsOf(facts).apiGroups.contains(u"kueue.x-k8s.io"));
}

// In a project, the default scheduler would take GPUs past the project's quota.
Scheduler schedulerFor(const JobSpec &spec, const ClusterFacts &facts)
{
    const bool needsQueue = !spec.extras.queue.isEmpty() && !goesToKueue(spec, facts);
    const bool isWanted = needsQueue || !needsOf(spec).isEmpty() || !particularsOf(facts).project.isEmpty();
    return isWanted ? installedScheduler(facts) : Scheduler::Plain;
}

QJsonObject podTerm(const QJsonObject &labels, const QString &topologyKey)
{
    return {{u"labelSelector"_s, QJsonObject{{u"matchLabels"_s, labels}}}, {u"topologyKey"_s, topologyKey}};
}

QJsonObject nodeTerm(const QString &node)
{
    const QJsonObject match{{u"key"_s, u"metadata.name"_s}, {u"operator"_s, u"In"_s}, {u"values"_s, QJsonArray{node}}};
    return {{u"matchFields"_s, QJsonArray{match}}};
}

void addNodeChoice(QJsonObject &pod, const JobSpec &spec)
{
    const Extras &extras = spec.extras;
    mergeAt(pod, "nodeSelector", compact({{u"run.ai/type"_s, extras.nodeType}}));
    for (const QString &text : extras.tolerations) {
        const Toleration toleration = parseToleration(text).value_or(Toleration());
        appendAt(pod, "tolerations",
                 {compact({{u"key"_s, toleration.key},
                           {u"operator"_s, toleration.needsEqualValue ? u"Equal"_s : u"Exists"_s},
                           {u"value"_s, toleration.value},
                           {u"effect"_s, toleration.effect},
                           {u"tolerationSeconds"_s,
                            onlyIf(toleration.seconds.has_value(), toleration.seconds.value_or(0))}})});
    }
    // Run:ai tries the terms in order. Its default pool is the nodes that have no pool.
    for (const QString &pool : QString(extras.nodePools).replace(u',', u' ').split(u' ', Qt::SkipEmptyParts)) {
        const bool isDefault = pool == u"default";
        const QJsonObject match = compact({{u"key"_s, u"runai/node-pool"_s},
                                           {u"operator"_s, isDefault ? u"DoesNotExist"_s : u"In"_s},
                                           {u"values"_s, onlyIf(!isDefault, QJsonArray{pool})}});
        appendAt(pod, requiredNodes, {QJsonObject{{u"matchExpressions"_s, QJsonArray{match}}}});
    }
    const QJsonObject ownPods{{u"app.kubernetes.io/name"_s, spec.name}};
    if (!extras.requiredTopologyKey.isEmpty())
        appendAt(pod, requiredPods, {podTerm(ownPods, extras.requiredTopologyKey)});
    if (!extras.preferredTopologyKey.isEmpty())
        appendAt(
            pod, preferredPods,
            {QJsonObject{{u"weight"_s, 100}, {u"podAffinityTerm"_s, podTerm(ownPods, extras.preferredTopologyKey)}}});
}

QJsonObject schedulerLabels(const JobSpec &spec, const ClusterFacts &facts, Scheduler scheduler)
{
    const bool isInteractive = spec.type == JobType::Interactive;
    const QString preemptible = scheduler == Scheduler::Kai ? u"build-preemptible"_s : u"interactive-preemptible"_s;
    const QString queue =
        spec.extras.queue.isEmpty() || goesToKueue(spec, facts) ? particularsOf(facts).project : spec.extras.queue;
    return compact(
        {{u"priorityClassName"_s, onlyIf(isInteractive, spec.extras.isPreemptible ? preemptible : u"build"_s)},
         {u"kai.scheduler/queue"_s, onlyIf(scheduler == Scheduler::Kai, queue)}});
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
    const std::optional<QStringList> priorities = particularsOf(facts).podPriorities;
    if (!spec.extras.priority.isEmpty() && spec.extras.queue.isEmpty() && priorities
        && !priorities->contains(spec.extras.priority))
        problems.append(
            {Field::Extras,
             Tr::tr("--priority: this cluster has no PriorityClass %1. “gpuperch queues” lists the priorities.")
                 .arg(spec.extras.priority),
             Problem::Refused});
    if (!spec.extras.queue.isEmpty() && !facts.consulted)
        problems.append({Field::Extras, Tr::tr("Assumed Kueue, for --queue."), Problem::Warning});
    else if (!spec.extras.queue.isEmpty() && !goesToKueue(spec, facts) && scheduler != Scheduler::Kai)
        problems.append({Field::Extras,
                         Tr::tr("--queue needs Kueue or KAI, which this cluster does not have. Leave it out."),
                         Problem::Refused});
    return problems;
}

void addScheduling(QJsonObject &job, const JobSpec &spec, const ClusterFacts &facts)
{
    QJsonObject pod = objectAt(job, "spec.template.spec");
    addNodeChoice(pod, spec);
    if (const Scheduler scheduler = schedulerFor(spec, facts); scheduler != Scheduler::Plain) {
        const bool isKai = scheduler == Scheduler::Kai;
        pod["schedulerName"_L1] = isKai ? u"kai-scheduler"_s : u"runai-scheduler"_s;
        // KAI counts GPU memory in MiB, and Run:ai in MB.
        const double memory =
            Quantity::parse(spec.extras.gpuMemory).value_or(Quantity()).toDouble() / (isKai ? 1024 * 1024 : 1e6);
        mergeAt(job, "spec.template.metadata.annotations",
                compact({{u"gpu-fraction"_s, onlyIf(spec.gpuFraction() > 0, QString::number(spec.gpuFraction()))},
                         {u"gpu-memory"_s, onlyIf(memory > 0, QString::number(qRound64(memory)))}}));
        for (const char *labels : {"metadata.labels", "spec.template.metadata.labels"})
            mergeAt(job, labels, schedulerLabels(spec, facts, scheduler));
    }
    // Kueue honours a pod's priority too, and has classes of its own besides.
    const QString &priority = spec.extras.priority;
    const bool isKueuesPriority =
        goesToKueue(spec, facts) && !particularsOf(facts).podPriorities.value_or(QStringList()).contains(priority);
    mergeAt(job, "metadata.labels",
            compact({{u"kueue.x-k8s.io/priority-class"_s, onlyIf(isKueuesPriority, priority)}}));
    overlay(pod, compact({{u"priorityClassName"_s, onlyIf(!isKueuesPriority, priority)}}));
    if (goesToKueue(spec, facts)) {
        mergeAt(job, "metadata.labels", {{u"kueue.x-k8s.io/queue-name"_s, spec.extras.queue}});
        setAt(job, "spec.suspend", true);
    }
    setAt(job, "spec.template.spec", pod);
}

void requireNeighbour(QJsonObject &podSpec, const QJsonObject &labels)
{
    appendAt(podSpec, requiredPods, {podTerm(labels, u"kubernetes.io/hostname"_s)});
}

void requirePredecessor(QJsonObject &podSpec, const QJsonObject &labels)
{
    const QJsonObject term = podTerm(labels, u"kubernetes.io/os"_s);
    if (!objectsAt(podSpec, requiredPods).contains(term))
        appendAt(podSpec, requiredPods, {term});
}

void requireNode(QJsonObject &podSpec, const QString &node)
{
    setAt(podSpec, requiredNodes, QJsonArray{nodeTerm(node)});
}

void preferNode(QJsonObject &podSpec, const QString &node)
{
    appendAt(podSpec, preferredNodes, {QJsonObject{{u"weight"_s, 100}, {u"preference"_s, nodeTerm(node)}}});
}

} // namespace gpuperch::k8s
