#pragma once

#include "models/domain/job.h"
#include "models/rules/metrics/scalars.h"

namespace gpuperch {

/// At most `limit` of the points, which is at least 5: the first, the last, and from each stretch between them the
/// lowest, the highest and one that is NaN or infinite. So no spike is lost.
[[nodiscard]] ScalarPoints downsampled(const ScalarPoints &points, qsizetype limit);

/// A moving average that gives each older point `weight` times the say of the next. NaN and infinities stay in place.
[[nodiscard]] ScalarPoints smoothed(ScalarPoints points, double weight);

/// The position of the point whose step is nearest, the later of equals; -1 if there is none.
[[nodiscard]] qsizetype nearestToStep(const ScalarPoints &points, double step);

/// Whether the job runs, yet has been silent for five times its usual gap, and for five minutes at least.
/// `now` is in seconds since the epoch.
[[nodiscard]] bool hasStoppedWriting(const Job &job, const ScalarPoints &points, qint64 now);

/// "0.231", "1234", "3.2e-05", "NaN", "−∞".
[[nodiscard]] QString scalarText(double value, int digits = 3);

} // namespace gpuperch
