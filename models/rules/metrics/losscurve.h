#pragma once

#include "models/domain/job.h"
#include "models/rules/metrics/scalars.h"

namespace gpuperch {

/// A job's loss, cut down to what a table cell shows.
struct LossCurve
{
    ScalarKey key;
    ScalarPoints points; ///< Downsampled, and never empty.
    double latestValue = 0;
    qint64 latestStep = 0;
    bool isNan = false;  ///< The latest value is NaN or infinite.
    bool hasNan = false; ///< Some value is NaN or infinite.
    bool isStalled = false;
    bool isStale = false; ///< See ScalarReading::isStale.

    /// `series` must have a point. `now` is in seconds since the epoch.
    [[nodiscard]] static LossCurve of(const Job &job, const ScalarSeries &series, qint64 now);

    [[nodiscard]] QString text() const;
    /// Returns plain text, which includes names that the job chose.
    [[nodiscard]] QString toolTip() const;

    bool operator==(const LossCurve &other) const;
};

} // namespace gpuperch
