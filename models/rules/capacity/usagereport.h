#pragma once

#include "models/domain/job.h"

namespace gpuperch {

/// The most that are written on a job. It keeps the annotation near 10 KiB, of the 256 that an object may have.
inline constexpr qsizetype maxRecordedIntervals = 300;

struct UsageLine
{
    QString team;
    QString owner;
    int jobs = 0;
    double gpuHours = 0;
    double estimatedHours = 0;     ///< The part of `gpuHours` for jobs that ran, but whose pods are gone.
    int unknownJobs = 0;           ///< Jobs that may have had more time on a node than is known.
    double unknownHoursAtMost = 0; ///< The most hours that `unknownJobs` could add.
};

/// Returns the intervals in which the job is known to have held GPUs until `now`, counting each second once.
[[nodiscard]] QList<GpuInterval> spellsOf(const Job &job, qint64 now);

/// Returns the GPU-hours between `since` and `now` of the jobs that the cluster still has, by team and owner.
[[nodiscard]] QList<UsageLine> usageOf(const QList<JobPtr> &jobs, qint64 since, qint64 now);

/// Returns CSV in UTF-8, with no cell that a spreadsheet would take for a formula.
[[nodiscard]] QByteArray usageCsv(const QList<UsageLine> &lines);

} // namespace gpuperch
