#include "models/feeds/occupancy.h"

#include "base/text.h"
#include "models/rules/capacity/teamaccount.h"
#include "models/rules/capacity/waiters.h"

#include <QDateTime>

namespace gpuperch {

using namespace std::chrono_literals;

Occupancy::Occupancy(std::shared_ptr<Cluster> cluster, QString nameSpace, Estimates estimates)
    : m_cluster(std::move(cluster)), m_namespace(std::move(nameSpace)), m_estimates(estimates)
{
    m_settling.setSingleShot(true);
    m_settling.callOnTimeout([this] {
        if (const FeedStatus &jobs = m_jobs.status();
            m_followsAllJobs && jobs.state == FeedStatus::Unavailable && jobs.error->kind == Error::Forbidden)
            followJobs(m_namespace);
        m_accounts = accountsOf(m_fleet, m_presentJobs);
        m_status = currentStatus();
        if (m_silence && m_status.state == FeedStatus::Live)
            m_status = {FeedStatus::Stale, m_silence};
        emit changed();
    });
    connect(&m_jobs, &JobStore::jobsChanged, this, &Occupancy::noteChanges);
    connect(&m_jobs, &JobStore::cleared, this, [this] {
        m_presentJobs.clear();
        m_evidence = {};
    });
    connect(&m_jobs, &JobStore::statusChanged, this, &Occupancy::settle);

    // Before the fleet, which then takes its pods from the same watch.
    followJobs({});
    m_cluster->capacity()->watchFleet(m_namespace, &m_watches, [this](const FleetView &fleet) {
        m_fleet = fleet;
        settle();
    });
    if (Queues *queues = m_cluster->queues()) {
        queues->watchQueues(m_namespace, &m_watches, [this](const QueueView &view) {
            m_queues = view;
            settle();
        });
    }
}

std::optional<StartEstimate> Occupancy::estimateFor(const QString &jobId) const
{
    const JobPtr job = m_jobs.jobsById().value(jobId);
    const auto isOwn = [&job](const PodLoad &load) {
        return load.nameSpace == job->nameSpace && std::ranges::count(job->replicas, load.name, &Replica::name) > 0;
    };
    // The last of its pods, since the job runs once they all do.
    const auto last =
        job ? std::find_if(m_fleet.waiting.crbegin(), m_fleet.waiting.crend(), isOwn) : m_fleet.waiting.crend();
    if (last == m_fleet.waiting.crend() || !last->needs)
        return std::nullopt;
    if (!m_estimator || m_estimatorExpiry.hasExpired()) {
        m_estimator.emplace(m_fleet, m_evidence, QDateTime::currentSecsSinceEpoch());
        m_estimatorExpiry.setRemainingTime(1s);
    }
    return m_estimator->estimate(*last->needs, {m_fleet.waiting.constData(), &*last});
}

QueueView Occupancy::queuesWithWaiters() const
{
    QueueView view = withTeamAccounts(withWaiters(m_queues, m_fleet, m_jobs.jobsById(), m_namespace), m_accounts,
                                      m_fleet.seesAllLoads, m_namespace);
    for (Queue &queue : view.queues) {
        for (Waiter &waiter : queue.waiting)
            waiter.job = m_cluster->qualified(waiter.job);
    }
    return view;
}

void Occupancy::setSilence(const std::optional<Error> &silence)
{
    if (std::exchange(m_silence, silence) != silence)
        settle();
}

void Occupancy::noteChanges(const std::vector<JobChange> &changes)
{
    for (const auto &[before, after] : changes) {
        if (before) {
            m_evidence.remove(before);
            m_presentJobs.remove(before->id);
        }
        if (!after)
            continue;
        m_evidence.add(after);
        if (mayHoldOrWait(*after))
            m_presentJobs.insert(after->id, after);
    }
    settle();
}

void Occupancy::settle()
{
    m_estimator.reset();
    if (!m_settling.isActive())
        m_settling.start(m_status.isComplete() ? 300ms : 30ms);
}

FeedStatus Occupancy::currentStatus() const
{
    // The fleet is worth showing without the jobs or the queues, but not before their first answer.
    const bool isAwaited = m_jobs.status().state == FeedStatus::Loading
                           || (m_cluster->queues() && m_queues.status.state == FeedStatus::Loading);
    return isAwaited && m_fleet.status.isComplete() && !m_status.isComplete() ? FeedStatus() : m_fleet.status;
}

void Occupancy::followJobs(const QString &nameSpace)
{
    m_followsAllJobs = nameSpace.isEmpty();
    m_jobs.follow(m_cluster->jobs(), {nameSpace, m_estimates == Estimates::Wanted});
}

} // namespace gpuperch
