#include "k8s/queues/kueueline.h"

#include <QHash>

namespace gpuperch::k8s {

namespace {

// Kueue takes the jobs of a held local queue out of the cluster queue's line.
bool isInLine(const KueuePlace &place)
{
    return place.workload->stage == WorkloadRecord::Pending && place.localQueue && !place.localQueue->isHeld;
}

QString sentenceFor(const KueuePlace &place, const Queue *clusterQueue, bool seesLocalQueues)
{
    const WorkloadRecord &workload = *place.workload;
    const QString &queue = workload.localQueue;
    if (workload.stage == WorkloadRecord::Deactivated)
        return Tr::tr("Taken out of the queue %1 until its Workload is made active again.").arg(queue);
    if (workload.stage == WorkloadRecord::BeingChecked)
        return Tr::tr("The queue %1 has room for it, but its admission checks have not passed yet.").arg(queue);
    if (!place.localQueue && seesLocalQueues)
        return Tr::tr("There is no queue %1 in %2. Submit it to another.").arg(queue, workload.waiter.job.nameSpace);
    if (workload.neverFits)
        return Tr::tr("Asks for more than the queue %1 can ever give.").arg(queue);

    QString sentence = place.position ? Tr::tr("%1 in the queue %2.").arg(ordinalText(*place.position), queue)
                                      : Tr::tr("Waiting in the queue %1.").arg(queue);
    if ((place.localQueue && place.localQueue->isHeld) || (clusterQueue && clusterQueue->isHeld))
        return sentence + u' ' + Tr::tr("The queue is held.");
    if (place.localQueue && !place.localQueue->note.isEmpty())
        return sentence + u' ' + Tr::tr("The queue lets no job start at present.");
    return sentence;
}

} // namespace

bool standsAhead(const Waiter &one, const Waiter &other)
{
    return std::tie(other.priority, one.since, one.job.name, one.id)
           < std::tie(one.priority, other.since, other.job.name, other.id);
}

QList<KueuePlace> kueuePlacesIn(const QueueRecords &records)
{
    QHash<std::pair<QString, QString>, const Queue *> localQueues;
    for (const KueueRecord *record : records.localQueues.records)
        localQueues.insert({record->queue.nameSpace, record->queue.name}, &record->queue);
    QHash<QString, const Queue *> clusterQueues;
    for (const KueueRecord *record : records.clusterQueues.records)
        clusterQueues.insert(record->queue.name, &record->queue);

    QList<KueuePlace> places;
    for (const WorkloadRecord *workload : records.workloads.records) {
        if (workload->stage < WorkloadRecord::Admitted)
            places.append({workload, localQueues.value({workload->waiter.job.nameSpace, workload->localQueue})});
    }
    std::ranges::sort(places, standsAhead,
                      [](const KueuePlace &place) -> const Waiter & { return place.workload->waiter; });

    QHash<QString, int> lengths;
    for (KueuePlace &place : places) {
        if (isInLine(place))
            place.position = ++lengths[place.localQueue->parent];
    }
    const bool seesAll = records.workloads.isWhole() && records.localQueues.isWhole();
    const bool seesLocalQueues = records.localQueues.reach <= records.workloads.reach;
    for (KueuePlace &place : places) {
        const Queue *clusterQueue = place.localQueue ? clusterQueues.value(place.localQueue->parent) : nullptr;
        // The cluster queue's own count can prove that nobody waits unseen.
        if (!seesAll && (!clusterQueue || clusterQueue->pending != lengths.value(clusterQueue->name)))
            place.position.reset();
        place.progress = {JobState::Queued, Reason::WaitingInQueue, sentenceFor(place, clusterQueue, seesLocalQueues),
                          place.workload->verdict};
        if (place.workload->neverFits && place.workload->jobResource == u"batch/jobs")
            place.progress.remedy = {Remedy::EditResources};
    }
    return places;
}

} // namespace gpuperch::k8s
