#include "models/rules/capacity/usagereport.h"

#include "base/csv.h"
#include "base/text.h"

#include <QMap>

namespace gpuperch {

namespace {

UsageLine usageOfJob(const Job &job, qint64 since, qint64 now)
{
    const auto hoursOf = [=](const GpuInterval &interval) {
        return interval.gpus
               * static_cast<double>(std::max<qint64>(std::min(interval.to, now) - std::max(interval.from, since), 0))
               / 3600;
    };
    UsageLine line;
    double unrecorded = hoursOf({job.createdAt, job.past.unrecordedTo, job.gpus});
    qint64 knownTo = std::max(job.createdAt, job.past.startedAt);
    for (const GpuInterval &interval : spellsOf(job, now)) {
        line.gpuHours += hoursOf(interval);
        unrecorded -= hoursOf({interval.from, std::min(interval.to, job.past.unrecordedTo), interval.gpus});
        knownTo = std::max(knownTo, interval.to);
    }
    line.unknownHoursAtMost = std::max(unrecorded, 0.0);

    // A time limit takes the last pods away, whether or not they had a node. Earlier attempts may stay.
    constexpr qint64 longestVerdictDelay = 60;
    const bool hitLimit = job.progress.reason == Reason::DeadlineExceeded;
    const bool lacksPods = job.replicas.isEmpty() || (hitLimit && job.finishedAt - knownTo > longestVerdictDelay);
    if (lacksPods && job.past.placement != PastUse::Placement::NeverHadNode) {
        const bool isSure = !hitLimit || job.past.placement == PastUse::Placement::HadNode;
        (isSure ? line.estimatedHours : line.unknownHoursAtMost) += hoursOf({knownTo, job.finishedAt, job.gpus});
    }
    line.gpuHours += line.estimatedHours;
    return line;
}

} // namespace

QList<GpuInterval> spellsOf(const Job &job, qint64 now)
{
    GpuInterval recorded;
    for (const GpuInterval &interval : job.past.intervals)
        recorded = {std::max(recorded.from, interval.from), std::max(recorded.to, interval.to)};
    QList<GpuInterval> intervals = job.past.intervals;
    for (const Replica &replica : job.replicas) {
        // Starts are by the cluster's clock, so they tell a pod that was recorded even if the recorder's clock was
        // wrong.
        const qint64 from = replica.startedAt <= recorded.from ? recorded.to : replica.startedAt;
        const qint64 to = replica.endedAt != 0 ? replica.endedAt : job.finishedAt != 0 ? job.finishedAt : now;
        if (replica.startedAt != 0 && replica.gpus > 0 && from < to)
            intervals.append({from, to, replica.gpus});
    }
    return intervals;
}

QList<UsageLine> usageOf(const QList<JobPtr> &jobs, qint64 since, qint64 now)
{
    QMap<std::pair<QString, QString>, UsageLine> lines;
    for (const JobPtr &job : jobs) {
        const UsageLine own = usageOfJob(*job, since, now);
        if (own.gpuHours + own.unknownHoursAtMost <= 0)
            continue;
        UsageLine &line = lines[{job->team(), job->owner}];
        line = {job->team(),
                job->owner,
                line.jobs + 1,
                line.gpuHours + own.gpuHours,
                line.estimatedHours + own.estimatedHours,
                line.unknownJobs + (own.unknownHoursAtMost > 0 ? 1 : 0),
                line.unknownHoursAtMost + own.unknownHoursAtMost};
    }
    return lines.values();
}

QByteArray usageCsv(const QList<UsageLine> &lines)
{
    QByteArray csv = csvByteOrderMark.toByteArray()
                     + "team,owner,jobs,gpu_hours,of_which_estimated,jobs_with_unknown_hours,unknown_hours_at_most\r\n";
    for (const UsageLine &line : lines)
        csv += csvLine({csvCell(line.team), csvCell(line.owner), QString::number(line.jobs),
                        QString::number(line.gpuHours, 'f', 2), QString::number(line.estimatedHours, 'f', 2),
                        QString::number(line.unknownJobs), QString::number(line.unknownHoursAtMost, 'f', 2)});
    return csv;
}

} // namespace gpuperch
