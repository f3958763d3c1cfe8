#include "models/rules/capacity/waiters.h"

#include "base/quantity.h"

namespace gpuperch {

namespace {

using PodName = std::pair<QString, QString>;

/// Makes one waiter of all the pods of a job, in the place of its first.
class PodGrouping
{
public:
    explicit PodGrouping(const QHash<QString, JobPtr> &jobs)
    {
        for (const JobPtr &job : jobs) {
            if (hasEnded(job->progress.state))
                continue;
            for (const Replica &replica : job->replicas)
                m_jobs.insert({job->nameSpace, replica.name}, job);
        }
    }

    [[nodiscard]] QList<Waiter> jobsOf(const QList<Waiter> &pods) const
    {
        QList<Waiter> waiters;
        QHash<QString, qsizetype> places;
        for (Waiter pod : pods) {
            if (const JobPtr job = m_jobs.value({pod.job.nameSpace, pod.job.name})) {
                pod.id = job->id;
                pod.job = job->ref();
                pod.message = job->progress.message;
            } else if (pod.gpus == 0 && std::ranges::none_of(pod.requests.keys(), isAcceleratorResource)) {
                continue;
            }
            if (const auto place = places.constFind(pod.id); place != places.cend()) {
                addTo(waiters[*place].requests, pod.requests);
                waiters[*place].gpus += pod.gpus;
            } else {
                places.insert(pod.id, waiters.size());
                waiters.append(pod);
            }
        }
        return waiters;
    }

private:
    QHash<PodName, JobPtr> m_jobs;
};

Waiter waiterFor(const PodLoad &load)
{
    Waiter waiter{.id = load.uid,
                  .job = {load.nameSpace, load.name, load.uid, u"Pod"_s},
                  .requests = load.requests,
                  .since = load.createdAt,
                  .priority = load.priority,
                  .gpus = load.gpuFraction};
    for (const auto [resource, amount] : load.requests.asKeyValueRange())
        waiter.gpus += isGpuResource(resource) ? Quantity{amount}.toDouble() : 0;
    return waiter;
}

// A quota has no order: whichever job tries next, and fits, starts.
void addRefusedJobs(QList<Queue> &queues, const QHash<QString, JobPtr> &jobs)
{
    QList<JobPtr> refused;
    std::ranges::copy_if(jobs, std::back_inserter(refused),
                         [](const JobPtr &job) { return job->progress.reason == Reason::QuotaExceeded; });
    std::ranges::sort(refused, {}, [](const JobPtr &job) { return std::tie(job->createdAt, job->name); });
    for (const JobPtr &job : std::as_const(refused)) {
        const auto isHere = [&job](const Queue &queue) {
            return queue.kind == Queue::Quota && queue.nameSpace == job->nameSpace;
        };
        auto quota = std::ranges::find_if(queues, [&](const Queue &queue) {
            return isHere(queue) && job->progress.evidence.contains(u' ' + queue.name + u',');
        });
        if (quota == queues.end())
            quota = std::ranges::find_if(queues, isHere);
        Queue &queue =
            quota != queues.end()
                ? *quota
                : queues.emplace_back(Queue{.nameSpace = job->nameSpace, .note = Tr::tr("Its limits cannot be seen.")});
        queue.waiting.append({.id = job->id,
                              .job = job->ref(),
                              .since = job->createdAt,
                              .message = job->progress.message,
                              .gpus = job->gpus});
    }
}

// A PodGroup reads as waiting also while its job is suspended or has failed, and need not say what the job asks for.
void keepWaitingJobs(Queue &queue, const QHash<QString, JobPtr> &jobs)
{
    queue.waiting.removeIf([&jobs](const Waiter &waiter) {
        return jobs.contains(waiter.id) && jobs[waiter.id]->progress.state >= JobState::Suspended;
    });
    for (Waiter &waiter : queue.waiting)
        waiter.gpus = jobs.contains(waiter.id) ? jobs[waiter.id]->gpus : waiter.gpus;
    if (queue.pending)
        queue.pending = static_cast<int>(queue.waiting.size());
}

} // namespace

QueueView withWaiters(QueueView view, const FleetView &fleet, const QHash<QString, JobPtr> &jobs,
                      const QString &nameSpace)
{
    if (view.status.error) {
        const QString caveat = view.status.isComplete() ? Tr::tr("The quotas and queues may be out of date. %1")
                                                        : Tr::tr("The quotas and queues cannot be read. %1");
        view.caveats.append(caveat.arg(view.status.error->message));
    }
    const PodGrouping grouping(jobs);
    addRefusedJobs(view.queues, jobs);
    QSet<QString> podsOfKai;
    for (Queue &queue : view.queues) {
        if (queue.kind == Queue::Quota && (fleet.seesAllLoads || queue.nameSpace == nameSpace))
            queue.pending = static_cast<int>(queue.waiting.size());
        if (queue.kind == Queue::Volcano)
            keepWaitingJobs(queue, jobs);
        if (queue.kind != Queue::Kai)
            continue;
        for (const Waiter &pod : std::as_const(queue.waiting))
            podsOfKai.insert(pod.id);
        queue.waiting = grouping.jobsOf(queue.waiting);
    }

    QList<Waiter> pods;
    for (const PodLoad &load : fleet.waiting) {
        if (load.needs && !podsOfKai.contains(load.uid))
            pods.append(waiterFor(load));
    }
    Queue scheduler{.kind = Queue::Scheduler, .name = u"scheduler"_s, .waiting = grouping.jobsOf(pods)};
    int place = 0;
    for (Waiter &waiter : scheduler.waiting) {
        waiter.isAdmitted = view.admittedJobs.contains(waiter.id);
        if (fleet.seesAllLoads)
            waiter.position = ++place;
    }
    if (fleet.seesAllLoads)
        scheduler.pending = place;
    else
        view.caveats.append(
            Tr::tr("Other namespaces' pods cannot be seen, so each job's place in the line for nodes is unknown."));
    // Capacity queues are their scheduler's only line.
    if (std::ranges::find(view.queues, Queue::Capacity, &Queue::kind) == view.queues.end())
        view.queues.append(scheduler);
    return view;
}

QList<QueuedJob> everyoneWaitingIn(const QueueView &view)
{
    QList<QueuedJob> all;
    QHash<QString, qsizetype> places;
    for (const Queue::Kind kind : {Queue::Volcano, Queue::Scheduler, Queue::Kai, Queue::Capacity, Queue::KueueCluster,
                                   Queue::KueueLocal, Queue::Quota}) {
        for (const Queue &queue : view.queues) {
            if (queue.kind != kind)
                continue;
            for (const Waiter &waiter : queue.waiting) {
                if (!places.contains(waiter.id)) {
                    places.insert(waiter.id, all.size());
                    all.append({&queue, &waiter});
                } else if (kind == Queue::KueueLocal) {
                    all[places.value(waiter.id)] = {&queue, &waiter};
                }
            }
        }
    }
    return all;
}

} // namespace gpuperch
