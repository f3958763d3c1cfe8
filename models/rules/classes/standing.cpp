#include "models/rules/classes/standing.h"

#include "base/csv.h"

#include <QDateTime>
#include <QHash>

namespace gpuperch {

namespace {

bool isUnderWay(const JobPtr &job)
{
    return job->progress.state == JobState::Running || job->progress.state == JobState::Starting;
}

bool isInLine(const JobPtr &job)
{
    return job->progress.state == JobState::Queued || job->progress.state == JobState::Pending;
}

/// Returns whether the job will go on waiting until somebody does something.
bool needsHelp(const JobPtr &job, bool hasRunningJob)
{
    if (!isInLine(job) && job->progress.state != JobState::Starting)
        return false;
    switch (job->progress.reason) {
    case Reason::None:
    case Reason::InsufficientGPUs:
    case Reason::Fragmented:
    case Reason::WaitingInQueue:
        return false;
    case Reason::QuotaExceeded:
        // Without a remedy, the quota was merely full when the cluster last tried, which it does once a minute.
        return !hasRunningJob && job->progress.remedy.action != Remedy::None;
    case Reason::VolumeBusy:
        return !hasRunningJob;
    default:
        return true;
    }
}

std::pair<Standing::State, JobPtr> stateByJobs(const QList<JobPtr> &jobs)
{
    const auto newest = [&jobs](const auto &isWanted) {
        const auto found = std::ranges::find_if(jobs, isWanted);
        return found == jobs.end() ? nullptr : *found;
    };
    if (jobs.isEmpty())
        return {Standing::NotStarted, nullptr};
    const JobPtr running = newest(isUnderWay);
    if (const JobPtr blocked = newest([&running](const JobPtr &job) { return needsHelp(job, running != nullptr); }))
        return {Standing::Stuck, blocked};
    // An earlier failure is one that they have got past.
    if (jobs.first()->progress.state == JobState::Failed)
        return {Standing::Stuck, jobs.first()};
    if (running)
        return {Standing::Running, running};
    if (const JobPtr waiting = newest(isInLine))
        return {Standing::Waiting, waiting};
    return {Standing::Idle, jobs.first()};
}

Standing standingOf(const Seat &seat, QList<JobPtr> jobs, qint64 now)
{
    std::ranges::sort(jobs, std::greater(), [](const JobPtr &job) { return std::tie(job->createdAt, job->name); });
    Standing standing{.seat = seat, .state = Standing::Stuck, .jobs = jobs};
    for (const JobPtr &job : std::as_const(jobs))
        standing.gpus += isUnderWay(job) ? job->gpus : 0;
    if (seat.state == Seat::Ended || seat.state == Seat::Deleting) {
        standing.state = Standing::Ended;
    } else if (seat.state == Seat::Unfinished) {
        standing.message =
            Tr::tr("Adding them, or ending their access, has not finished. If it was interrupted, do it again.");
    } else if (seat.expiresAt <= now) {
        standing.message = Tr::tr("Their kubeconfig has expired. Issue a new one.");
    } else {
        std::tie(standing.state, standing.job) = stateByJobs(jobs);
        if (standing.state == Standing::Stuck || standing.state == Standing::Waiting)
            standing.message = standing.job->progress.message;
    }
    return standing;
}

} // namespace

QString Standing::stateName() const
{
    return QStringList{u"NotStarted"_s, u"Running"_s, u"Waiting"_s, u"Stuck"_s, u"Idle"_s, u"Ended"_s}.at(state);
}

QString Standing::stateTitle() const
{
    return QStringList{Tr::tr("Not started"), Tr::tr("Running"), Tr::tr("Waiting"),
                       Tr::tr("Stuck"),       Tr::tr("Idle"),    Tr::tr("Ended")}
        .at(state);
}

QList<Standing> standingsOf(const QList<Seat> &seats, const QList<JobPtr> &jobs, qint64 now)
{
    QHash<QString, QList<JobPtr>> jobsByNamespace;
    for (const JobPtr &job : jobs)
        jobsByNamespace[job->nameSpace].append(job);
    QList<Standing> standings;
    for (const Seat &seat : seats)
        standings.append(standingOf(seat, jobsByNamespace.value(seat.nameSpace), now));
    return standings;
}

QString standingsSummary(const QList<Standing> &standings)
{
    using enum Standing::State;
    QStringList parts;
    for (const Standing::State state : {Stuck, Running, Waiting, Idle, NotStarted, Ended}) {
        if (const auto count = std::ranges::count(standings, state, &Standing::state); count > 0)
            parts.append(u"%1 %2"_s.arg(count).arg(Standing{.state = state}.stateTitle().toLower()));
    }
    return parts.isEmpty() ? Tr::tr("No students.")
                           : Tr::tr("%1: %2.").arg(studentCountText(standings.size()), parts.join(u", "));
}

QByteArray standingsCsv(const QList<Standing> &standings)
{
    QByteArray csv = csvByteOrderMark.toByteArray() + "id,name,namespace,state,jobs,gpus,job,message,expiresAt\r\n";
    for (const Standing &each : standings) {
        const Seat &seat = each.seat;
        csv += csvLine({csvCell(seat.student.id), csvCell(seat.student.name), csvCell(seat.nameSpace), each.stateName(),
                        QString::number(each.jobs.size()), QString::number(each.gpus),
                        csvCell(each.job ? each.job->name : QString()), csvCell(each.message),
                        seat.expiresAt == 0
                            ? QString()
                            : QDateTime::fromSecsSinceEpoch(seat.expiresAt, Qt::UTC).toString(Qt::ISODate)});
    }
    return csv;
}

QString studentCountText(qsizetype count)
{
    return count == 1 ? Tr::tr("1 student") : Tr::tr("%1 students").arg(count);
}

} // namespace gpuperch
