#pragma once

#include "models/domain/job.h"

namespace gpuperch {

/// The most that are written on a job. It keeps the annotation near 10 KiB, of the 256 that an object may have.
inline constexpr qsizetype maxRecordedIntervals = 300;

/// Returns the intervals in which the job is known to have held GPUs until `now`, counting each second once.
[[nodiscard]] QList<GpuInterval> spellsOf(const Job &job, qint64 now);

} // namespace gpuperch
