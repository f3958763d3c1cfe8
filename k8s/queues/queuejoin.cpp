#include "k8s/queues/queuejoin.h"

#include "k8s/queues/kueueline.h"

#include <QHash>

namespace gpuperch::k8s {

namespace {

template <typename Record>
QList<Queue> sortedQueues(const VisibleRecords<Record> &seen)
{
    QList<Queue> queues;
    std::ranges::transform(seen.records, std::back_inserter(queues), &Record::queue);
    std::ranges::sort(queues, {}, [](const Queue &queue) { return std::tie(queue.nameSpace, queue.name); });
    return queues;
}

QString obstacleToNewPriority(const WorkloadRecord &workload, const QueueRecords &records, const MayPatch &mayPatch)
{
    if (workload.jobResource.isEmpty())
        return Tr::tr("gpuperch cannot change a job of this kind.");
    if (workload.stage == WorkloadRecord::BeingChecked)
        return Tr::tr("The queue has already reserved room for it.");
    if (!mayPatch(workload.jobResource, workload.waiter.job.nameSpace, {}))
        return Tr::tr("You may not patch %1 in %2.")
            .arg(workload.jobResource.section(u'/', 1), workload.waiter.job.nameSpace);
    if (workload.takesPodPriority)
        return Tr::tr("It takes its priority from its pods, which cannot change.");
    if (records.queuePriorities.records.empty())
        return records.queuePriorities.isWhole() ? Tr::tr("The cluster has no WorkloadPriorityClass.")
                                                 : Tr::tr("You may not list Kueue's priorities.");
    return {};
}

QList<Queue> kueueQueuesIn(const QueueRecords &records, const MayPatch &mayPatch)
{
    QList<Queue> queues = sortedQueues(records.clusterQueues) + sortedQueues(records.localQueues);
    QHash<std::pair<QString, QString>, qsizetype> indexes;
    for (qsizetype index = 0; index < queues.size(); ++index) {
        Queue &queue = queues[index];
        queue.mayHold = mayPatch(kueueGroup + u'/' + queue.kindName() + u's', queue.nameSpace,
                                 queue.kind == Queue::KueueCluster ? queue.name : QString());
        indexes.insert({queue.nameSpace, queue.name}, index);
    }

    for (const KueuePlace &place : kueuePlacesIn(records)) {
        Waiter waiter = place.workload->waiter;
        waiter.position = place.position;
        waiter.message = place.progress.message;
        waiter.whyPriorityIsFixed = obstacleToNewPriority(*place.workload, records, mayPatch);
        waiter.mayChangePriority = waiter.whyPriorityIsFixed.isEmpty();
        const std::pair local(waiter.job.nameSpace, place.workload->localQueue);
        if (!indexes.contains(local)) {
            indexes.insert(local, queues.size());
            queues.append({.kind = Queue::KueueLocal,
                           .name = local.second,
                           .nameSpace = local.first,
                           .note = Tr::tr("It does not exist, or you may not see it.")});
        }
        queues[indexes.value(local)].waiting.append(waiter);
        if (const qsizetype index = place.localQueue ? indexes.value({{}, place.localQueue->parent}, -1) : -1;
            index >= 0)
            queues[index].waiting.append(waiter);
    }
    // Kueue counts nobody in a held local queue.
    for (Queue &queue : queues) {
        if (queue.kind == Queue::KueueLocal && queue.waiting.size() > queue.pending.value_or(0))
            queue.pending = static_cast<int>(queue.waiting.size());
    }
    return queues;
}

// Their order depends on each queue's fair share, so they have no position.
QList<Queue> kaiQueuesIn(const QueueRecords &records)
{
    QHash<QString, QList<Waiter>> pods;
    for (const KaiPodRecord *pod : records.kaiPods.records)
        pods[pod->queue].append(pod->waiter);
    QList<Queue> queues = sortedQueues(records.kaiQueues);
    for (Queue &queue : queues) {
        queue.waiting = pods.value(queue.name);
        std::ranges::sort(queue.waiting, standsAhead);
    }
    return queues;
}

QList<Queue> volcanoQueuesIn(const QueueRecords &records)
{
    QList<Queue> queues = sortedQueues(records.volcanoQueues);
    for (Queue &queue : queues) {
        int running = 0;
        for (const PodGroupRecord *group : records.podGroups.records) {
            running += group->queue == queue.name && group->runs ? 1 : 0;
            if (group->queue == queue.name && group->waits)
                queue.waiting.append(group->waiter);
        }
        std::ranges::sort(queue.waiting, standsAhead);
        if (records.podGroups.isWhole()) {
            queue.admitted = running;
            queue.pending = static_cast<int>(queue.waiting.size());
        }
    }
    return queues;
}

QList<Priority> prioritiesIn(const QueueRecords &records)
{
    QList<Priority> priorities;
    for (const VisibleRecords<PriorityRecord> *seen : {&records.podPriorities, &records.queuePriorities}) {
        for (const PriorityRecord *record : seen->records) {
            if (record->priority.isOfQueues || !record->priority.name.startsWith("system-"_L1))
                priorities.append(record->priority);
        }
    }
    std::ranges::sort(priorities, [](const Priority &one, const Priority &other) {
        return std::tie(other.value, one.name, one.isOfQueues) < std::tie(one.value, other.name, other.isOfQueues);
    });
    return priorities;
}

QStringList caveatsOf(const QueueRecords &records)
{
    const std::initializer_list<std::pair<Reach, QString>> kinds{
        {records.quotas.reach, Tr::tr("quotas")},
        {records.clusterQueues.reach, Tr::tr("Kueue's cluster queues")},
        {records.localQueues.reach, Tr::tr("Kueue's local queues")},
        {records.workloads.reach, Tr::tr("Kueue's workloads")},
        {records.kaiQueues.reach, Tr::tr("KAI's queues")},
        {records.volcanoQueues.reach, Tr::tr("Volcano's queues")}};
    QMap<Reach, QStringList> names;
    for (const auto &[reach, name] : kinds)
        names[reach].append(name);
    QStringList caveats;
    if (names.contains(Reach::OwnNamespace))
        caveats.append(
            Tr::tr("You may see these only in your own namespace: %1.").arg(names[Reach::OwnNamespace].join(u", ")));
    if (names.contains(Reach::Nowhere))
        caveats.append(
            Tr::tr("You may not list these, so they are unknown: %1.").arg(names[Reach::Nowhere].join(u", ")));
    return caveats;
}

} // namespace

QueueView queueViewOf(const QueueRecords &records, const MayPatch &mayPatch)
{
    QueueView view{.queues = kueueQueuesIn(records, mayPatch) + kaiQueuesIn(records) + volcanoQueuesIn(records)
                             + sortedQueues(records.quotas),
                   .priorities = prioritiesIn(records),
                   .knowsQuotas = records.quotas.reach != Reach::Nowhere,
                   .caveats = caveatsOf(records)};
    for (const WorkloadRecord *workload : records.workloads.records) {
        if (workload->stage == WorkloadRecord::Admitted)
            view.admittedJobs.insert(workload->waiter.job.id, workload->localQueue);
    }
    return view;
}

} // namespace gpuperch::k8s
