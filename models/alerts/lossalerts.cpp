#include "models/alerts/lossalerts.h"

#include "models/feeds/lossfeed.h"

#include <cmath>

namespace gpuperch {
namespace {

// In seconds. Most losses that diverge do so early, so a young job is visited more often.
constexpr qint64 soonestRevisit = 15;
constexpr qint64 latestRevisit = 300;
constexpr qint64 longestVisit = 60;
constexpr qint64 pauseAfterForbiddenVisit = 3600;
// Mixed precision overflows now and then, and goes on.
constexpr std::chrono::hours quietAfterFiniteLoss(6);

} // namespace

LossAlerts::LossAlerts(const AlertScope &scope)
    : AlertSource(scope),
      m_standing(scope, AlertEvent::LossNaN, quietAfterFiniteLoss),
      m_poller(chooseOwnLoss, ScalarPoller::Span::OwnPoints, {.delay = {}, .clock = &scope.log.clock()})
{
    connect(&m_poller, &ScalarPoller::read, this, &LossAlerts::take);
}

void LossAlerts::check(const QList<JobPtr> &activeJobs)
{
    m_standing.settleIf([this](const Alert &alert) {
        const JobPtr job = scope().jobs.jobsById().value(alert.jobId);
        return job ? hasEnded(job->progress.state) : scope().sees(alert);
    });
    const qint64 now = scope().now();
    if (m_visitBeganAt && now - *m_visitBeganAt < longestVisit)
        return;
    endVisit();

    const QHash<QString, qint64> before = std::exchange(m_dueAt, {});
    JobPtr next;
    for (const JobPtr &job : activeJobs) {
        if (job->progress.state != JobState::Running || !ScalarPoller::canRead(*scope().cluster, *job))
            continue;
        const qint64 due = *m_dueAt.insert(job->id, before.value(job->id, now));
        if (due <= now && (!next || due < m_dueAt.value(next->id)))
            next = job;
    }
    if (!next)
        return;
    m_dueAt.insert(next->id, now + std::clamp((now - next->createdAt) / 10, soonestRevisit, latestRevisit));
    m_visitBeganAt = now;
    m_poller.follow(scope().cluster, {next}, FilePlace::Glancing);
}

void LossAlerts::take(const JobPtr &job, const ScalarReading &reading)
{
    endVisit();
    if (reading.error && reading.error->kind == Error::Forbidden) {
        m_dueAt.insert(job->id, scope().now() + pauseAfterForbiddenVisit);
        setObstacle(Tr::tr("A loss that is not a number may go unnoticed."),
                    Tr::tr("You may not read the files in some jobs' pods."));
    }
    const std::optional<ScalarSeries> loss = reading.error ? std::nullopt : ownLossIn(reading, *job);
    if (!loss)
        return;
    const ScalarPoint &latest = loss->points.last();
    if (std::isfinite(latest.value)) {
        m_standing.settleIf([&job](const Alert &alert) { return alert.jobId == job->id; });
        return;
    }
    const QString story = Tr::tr("%1 is %2 at step %3, and the job went on running.")
                              .arg(oneLine(loss->key.tag, 100), scalarText(latest.value), QString::number(latest.step));
    m_standing.raise(Alert::about(*job, AlertEvent::LossNaN, scope().now(), story));
}

void LossAlerts::endVisit()
{
    m_visitBeganAt.reset();
    m_poller.follow(scope().cluster, {}, FilePlace::Glancing);
}

} // namespace gpuperch
