#include "models/alerts/statealerts.h"

#include "base/duration.h"
#include "models/domain/cluster.h"

#include <QTimer>

namespace gpuperch {
namespace {

std::optional<AlertEvent> eventOfState(const Job &job)
{
    switch (job.progress.state) {
    case JobState::Running:
        return AlertEvent::JobStarted;
    case JobState::Succeeded:
        return AlertEvent::JobSucceeded;
    case JobState::Failed:
        return AlertEvent::JobFailed;
    default:
        return std::nullopt;
    }
}

// A row reads Failed as soon as its last pod has, and its controller's time follows a little later. The answer must be
// the same on both sides of that. It is 0 for a job that has not ended.
qint64 timeOfEnd(const Job &job)
{
    constexpr qint64 longestVerdictDelay = 60;
    qint64 ofPods = 0;
    for (const Replica &replica : job.replicas)
        ofPods = std::max(ofPods, replica.endedAt);
    const bool goesByPods = ofPods != 0 && job.finishedAt - ofPods <= longestVerdictDelay;
    return !hasEnded(job.progress.state) ? 0 : goesByPods ? ofPods : std::max(job.finishedAt, job.createdAt);
}

Alert stateAlertOf(const Job &job, qint64 now)
{
    const bool isTimed = job.progress.message.isEmpty() && job.finishedAt > job.createdAt && job.createdAt != 0;
    const QString age = durationText(std::chrono::seconds(job.finishedAt - job.createdAt));
    return Alert::about(job, eventOfState(job).value_or(AlertEvent::JobFailed),
                        job.finishedAt != 0 ? timeOfEnd(job) : now,
                        isTimed ? Tr::tr("It ended %1 after it was submitted.").arg(age) : job.progress.message);
}

} // namespace

StateAlerts::StateAlerts(const AlertScope &scope) : AlertSource(scope)
{
    connect(&scope.jobs, &JobStore::jobsChanged, this, &StateAlerts::takeChanges);
    connect(&scope.jobs, &JobStore::statusChanged, this, &StateAlerts::catchUp);
    connect(&scope.jobs, &JobStore::cleared, this, [this] { m_hasWholeList = false; });
    catchUp();
}

// What the log's file could not take is still in the queue.
void StateAlerts::check(const QList<JobPtr> &)
{
    work();
}

void StateAlerts::takeChanges(const std::vector<JobChange> &changes)
{
    if (!m_hasWholeList)
        return;
    for (const auto &[before, after] : changes) {
        // A row that appears later than its list, as when a right is granted, may have ended long ago.
        if (after
            && (before ? before->progress.state != after->progress.state
                       : !hasEnded(after->progress.state) || timeOfEnd(*after) >= oldestNews()))
            enqueue(after);
    }
    work();
}

void StateAlerts::catchUp()
{
    if (!scope().jobs.status().isComplete() || std::exchange(m_hasWholeList, true))
        return;
    const AlertRules &rules = scope().rules;
    // The cluster's clock may be ahead of ours, and what has ended before the first look is no news.
    qint64 present = scope().now();
    // One pass, which keeps only what may be news, since the list may be long.
    QList<JobPtr> missed;
    const qint64 longAgo = scope().now() - std::chrono::seconds(AlertLog::catchUpTime).count();
    for (const JobPtr &job : scope().jobs.jobsById()) {
        if (const qint64 end = timeOfEnd(*job); end > longAgo) {
            present = std::max(present, end);
            missed.append(job);
        }
    }
    QStringList watched{scope().cluster->context(), scope().nameSpace, rules.owner};
    for (const AlertEvent event : {AlertEvent::JobSucceeded, AlertEvent::JobFailed})
        watched.append(rules.events.contains(event) ? nameOf(event) : QString());
    m_since = scope().log.watchedSince(watched.join(u'\n'), present - rules.lookBack.count());
    missed.removeIf([oldest = oldestNews()](const JobPtr &job) { return timeOfEnd(*job) <= oldest; });
    std::ranges::sort(missed, {}, [](const JobPtr &job) { return timeOfEnd(*job); });
    for (const JobPtr &job : std::as_const(missed))
        enqueue(job);
    work();
}

qint64 StateAlerts::oldestNews() const
{
    return std::max(m_since, scope().now() - std::chrono::seconds(AlertLog::catchUpTime).count());
}

void StateAlerts::enqueue(const JobPtr &job)
{
    const std::optional<AlertEvent> event = eventOfState(*job);
    if (event && scope().rules.events.contains(*event) && scope().rules.covers(*job))
        m_news.push_back(job);
}

// One job in each turn of the event loop, and one diagnosis at a time, however many end at once.
void StateAlerts::work()
{
    if (m_news.empty() || std::exchange(m_isWorking, true))
        return;
    QTimer::singleShot(0, this, [this] {
        const JobPtr job = m_news.front();
        if (job->progress.state != JobState::Failed || scope().log.knows(Alert::keyOf(*job, AlertEvent::JobFailed))) {
            announce(*job);
            return;
        }
        // A list does not read the log, where the cause of most failures is.
        scope().cluster->jobs().diagnose(job->ref(), this, [this, job](const Result<Job> &diagnosed) {
            announce(diagnosed && diagnosed->progress.state == JobState::Failed ? *diagnosed : *job);
        });
    });
}

void StateAlerts::announce(const Job &job)
{
    const bool isRecorded = scope().log.raise(stateAlertOf(job, scope().now()));
    m_isWorking = false;
    if (!isRecorded)
        return;
    m_news.pop_front();
    work();
}

} // namespace gpuperch
