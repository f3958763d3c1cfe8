#include "models/alerts/waitingalerts.h"

#include "base/duration.h"

#include <QSet>

namespace gpuperch {
namespace {

// Only a job that has never run tells how long it has waited. For any other, the wait counts from when it is seen.
qint64 startOfWait(const Job &job, qint64 now)
{
    const bool hasRun = job.past.wasInterrupted || std::ranges::any_of(job.replicas, [](const Replica &replica) {
                            return replica.endedAt != 0 || replica.containers.value(0).restarts > 0;
                        });
    // A Deployment, for one, replaces its pods without a trace.
    const bool mayHaveHadPods = !job.canBeSuspended && job.progress.state != JobState::Queued;
    return hasRun || mayHaveHadPods || job.createdAt == 0 ? now : std::max(job.createdAt, job.past.startedAt);
}

QString waitingKeyOf(const Job &job)
{
    return job.sweep.isEmpty()
               ? Alert::keyOf(job, AlertEvent::JobWaiting)
               : QStringList{nameOf(AlertEvent::JobWaiting), job.context, job.nameSpace, job.sweep}.join(u'/');
}

} // namespace

void WaitingAlerts::check(const QList<JobPtr> &activeJobs)
{
    const qint64 now = scope().now();
    const QHash<QString, qint64> before = std::exchange(m_waitingSince, {});
    QSet<QString> waitingKeys;
    for (const JobPtr &job : activeJobs) {
        qint64 &since = m_waitingSince[job->id];
        if (job->progress.state >= JobState::Running)
            continue;
        const auto known = before.constFind(job->id);
        since = known == before.cend() ? startOfWait(*job, now) : *known != 0 ? *known : now;
        const QString key = *waitingKeys.insert(waitingKeyOf(*job));
        const std::chrono::seconds waited(now - since);
        if (waited < scope().rules.waitingAfter || m_standing.has(key))
            continue;
        const QString story = job->sweep.isEmpty()
                                  ? Tr::tr("It has waited for %1.").arg(durationText(waited))
                                  : Tr::tr("Its run %1 has waited for %2.").arg(job->name, durationText(waited));
        Alert alert = Alert::about(*job, AlertEvent::JobWaiting, now, story + u' ' + job->progress.message);
        alert.key = key;
        if (!job->sweep.isEmpty())
            alert.name = "sweep/"_L1 + job->sweep;
        m_standing.raise(alert);
    }
    m_standing.settleIf([&](const Alert &alert) { return scope().sees(alert) && !waitingKeys.contains(alert.key); });
}

} // namespace gpuperch
