#include "models/alerts/alertwatch.h"

#include "models/alerts/idlealerts.h"
#include "models/alerts/lossalerts.h"
#include "models/alerts/nodealerts.h"
#include "models/alerts/statealerts.h"
#include "models/alerts/waitingalerts.h"

namespace gpuperch {

namespace {

constexpr std::chrono::seconds alertCheckInterval(5);
// In seconds. After the computer has slept, a dead watch passes for a live one until its silence is noticed.
constexpr qint64 shortestSleep = 60;
constexpr qint64 pauseAfterSleep = 90;

} // namespace

AlertWatch::AlertWatch(AlertScope scope) : m_scope(std::move(scope)), m_timer(m_scope.log.clock(), [this] { check(); })
{
    const QList<AlertEvent> &events = m_scope.rules.events;
    if (!std::ranges::all_of(events, isStanding))
        add(std::make_unique<StateAlerts>(m_scope));
    if (events.contains(AlertEvent::JobWaiting))
        add(std::make_unique<WaitingAlerts>(m_scope));
    if (events.contains(AlertEvent::GPUsIdle))
        add(std::make_unique<IdleAlerts>(m_scope));
    if (events.contains(AlertEvent::LossNaN))
        add(std::make_unique<LossAlerts>(m_scope));
    if (events.contains(AlertEvent::NodeUnhealthy) && m_scope.cluster->nodes())
        add(std::make_unique<NodeAlerts>(m_scope));

    for (const JobPtr &job : m_scope.jobs.jobsById())
        track(job);
    connect(&m_scope.jobs, &JobStore::cleared, this, [this] { m_activeJobs.clear(); });
    connect(&m_scope.jobs, &JobStore::jobsChanged, this, [this](const std::vector<JobChange> &changes) {
        for (const auto &[before, after] : changes) {
            m_activeJobs.remove(after ? after->id : before->id);
            if (after)
                track(after);
        }
    });
    connect(&m_scope.jobs, &JobStore::statusChanged, this, [this] { m_timer.start({}); });
    m_timer.start({});
}

void AlertWatch::add(std::unique_ptr<AlertSource> source)
{
    connect(source.get(), &AlertSource::warned, this, &AlertWatch::warned);
    m_sources.push_back(std::move(source));
}

void AlertWatch::track(const JobPtr &job)
{
    if (job->progress.state < JobState::Succeeded && m_scope.rules.covers(*job))
        m_activeJobs.insert(job->id, job);
}

// While the list is stale, a job that seems to wait may have started, and one that seems idle may be another by now.
void AlertWatch::check()
{
    const bool isLive = m_scope.jobs.status().state == FeedStatus::Live;
    const qint64 now = m_scope.now();
    const qint64 before = std::exchange(m_checkedAt, isLive ? now : 0);
    if (!isLive)
        return;
    m_timer.start(alertCheckInterval);
    if (before != 0 && now - before > shortestSleep)
        m_doubtsUntil = now + pauseAfterSleep;
    if (now < m_doubtsUntil)
        return;
    const QList<JobPtr> jobs = m_activeJobs.values();
    for (const std::unique_ptr<AlertSource> &source : m_sources)
        source->check(jobs);
}

} // namespace gpuperch
