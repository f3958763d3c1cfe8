#pragma once

#include "models/domain/job.h"
#include "models/rules/metrics/scalars.h"

namespace gpuperch {

/// Returns at most `limit` points; `limit` must be at least 5. It keeps the first, the last, and from each stretch
/// between them the lowest, the highest and one that is NaN or infinite, so no spike is lost.
[[nodiscard]] ScalarPoints downsampled(const ScalarPoints &points, qsizetype limit);

/// Returns a moving average in which each point counts `weight` times as much as the one after it. NaN and infinities
/// stay in place.
[[nodiscard]] ScalarPoints smoothed(ScalarPoints points, double weight);

/// Returns the index of the point whose step is nearest, the later one in a tie; -1 if there is none.
[[nodiscard]] qsizetype nearestToStep(const ScalarPoints &points, double step);

/// Returns whether the job is running, yet has written nothing for five times its usual gap and at least five minutes.
/// `now` is in seconds since the epoch.
[[nodiscard]] bool hasStoppedWriting(const Job &job, const ScalarPoints &points, qint64 now);

/// Returns a text such as "0.231", "1234", "3.2e-05", "NaN" or "−∞".
[[nodiscard]] QString scalarText(double value, int digits = 3);

} // namespace gpuperch
