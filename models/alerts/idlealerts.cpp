#include "models/alerts/idlealerts.h"

#include "base/duration.h"

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

// Somebody who works in a notebook pauses many times a day, and should not hear of each pause.
constexpr auto quietAfterIdling = 6h;
constexpr std::chrono::seconds pauseBetweenSuspensions = 10min;

} // namespace

void UtilisationSource::check(const QList<JobPtr> &activeJobs)
{
    QList<JobPtr> jobs = activeJobs;
    jobs.removeIf([this](const JobPtr &job) { return !caresAbout(*job); });
    Telemetry *telemetry = scope().cluster->telemetry();
    if (jobs.isEmpty() || !telemetry) {
        m_watch.reset();
        m_utilisation = {};
    } else if (!m_watch) {
        m_watch = std::make_unique<QObject>();
        telemetry->watchUtilisation(scope().homeNamespace(), m_watch.get(), [this](const Utilisation &utilisation) {
            m_utilisation = utilisation;
            setObstacle(m_withoutReadings, utilisation.source == Utilisation::None ? utilisation.origin : QString());
        });
    }
    // The same readings would give the same verdicts.
    const bool isNew = std::exchange(m_judgedReadAt, m_utilisation.readAt) != m_utilisation.readAt;
    judge(isNew ? jobs : QList<JobPtr>(), IdlenessIndex(isNew ? m_utilisation : Utilisation(), scope().now()));
}

IdleAlerts::IdleAlerts(const AlertScope &scope)
    : UtilisationSource(scope, Tr::tr("Idle GPUs cannot be noticed without readings.")),
      m_standing(scope, AlertEvent::GPUsIdle, quietAfterIdling)
{
}

void IdleAlerts::judge(const QList<JobPtr> &jobs, const IdlenessIndex &readings)
{
    for (const JobPtr &job : jobs) {
        const JobIdleness idleness = readings.of(*job);
        const int count = idleness.countIdleFor(scope().rules.idleAfter);
        if (count == 0)
            continue;
        const QString time = durationText(std::chrono::seconds(idleness.idleSeconds[count - 1]));
        const QString story = idleness.held == 1 ? Tr::tr("Its GPU has done no work for %1.").arg(time)
                                                 : Tr::tr("%1 of its %2 GPUs did no work in the last %3.")
                                                       .arg(count)
                                                       .arg(std::max(idleness.held, count))
                                                       .arg(time);
        m_standing.raise(Alert::about(*job, AlertEvent::GPUsIdle, scope().now(), story));
    }
    m_standing.settleIf([&](const Alert &alert) {
        const JobPtr job = scope().jobs.jobsById().value(alert.jobId);
        if (!job || !runsOnGpus(*job))
            return scope().sees(alert);
        const JobIdleness idleness = readings.of(*job);
        return idleness.busy > 0 && idleness.idleSeconds.isEmpty();
    });
}

IdleSuspender::IdleSuspender(const AlertScope &scope, std::chrono::seconds after, JobController &controller)
    : UtilisationSource(scope, Tr::tr("No job is suspended while there are no readings of the GPUs.")),
      m_after(after),
      m_controller(controller)
{
}

bool IdleSuspender::caresAbout(const Job &job) const
{
    return runsOnGpus(job) && job.type == JobType::Interactive && job.canBeSuspended;
}

void IdleSuspender::judge(const QList<JobPtr> &jobs, const IdlenessIndex &readings)
{
    const qint64 now = scope().now();
    m_triedAt.removeIf([now](const auto &tried) { return now - tried.value() >= pauseBetweenSuspensions.count(); });
    for (const JobPtr &job : jobs) {
        if (const JobIdleness idleness = readings.of(*job);
            idleness.isAllIdleFor(m_after) && !m_triedAt.contains(job->id))
            suspend(job, std::chrono::seconds(idleness.idleSeconds.last()));
    }
}

void IdleSuspender::suspend(const JobPtr &job, std::chrono::seconds idleTime)
{
    m_triedAt.insert(job->id, scope().now());
    const QString reason =
        Tr::tr("gpuperch monitor suspended it, because its GPUs had done no work for %1. Resume it to go on.")
            .arg(durationText(idleTime));
    const auto conclude = [this, job, reason](const JobRef &, const Result<void> &outcome) {
        if (!outcome) {
            emit warned(Tr::tr("%1 is idle, but cannot be suspended. %2").arg(job->name, outcome.error().message));
            return;
        }
        m_triedAt.remove(job->id);
        // It may be resumed and suspended many times, but each time with other pods.
        Alert alert = Alert::about(*job, AlertEvent::JobSuspended, scope().now(), reason);
        alert.key += u'/' + QString::number(std::ranges::max(job->replicas, {}, &Replica::startedAt).startedAt);
        if (scope().rules.events.contains(alert.event))
            scope().log.raise(alert);
    };
    m_controller.run({.cluster = scope().cluster, .action = JobController::Action::Suspend, .reason = reason},
                     {job->ref()}, this, conclude, [](const Result<void> &) {});
}

} // namespace gpuperch
