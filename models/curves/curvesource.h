#pragma once

#include "models/domain/job.h"

namespace gpuperch {

/// The times between which a job wrote, for a logs directory that earlier and later jobs may share.
struct TimeWindow
{
    double from = 0;
    double to = std::numeric_limits<double>::infinity();

    [[nodiscard]] static TimeWindow of(const Job &job);
    [[nodiscard]] bool holds(double time) const { return time >= from && time <= to; }
};

/// Where one job's event files are.
struct CurveSource
{
    QString key;    ///< Its name in the CurveCache.
    QString folder; ///< As the job sees it.
    /// `folder` is a run's. Its event files are those in logs/ or, if there are none, those anywhere in it.
    bool isRunDir = false;

    /// Returns nullopt unless the job has a logs directory that is a full path.
    [[nodiscard]] static std::optional<CurveSource> of(const Job &job);
    /// `logDir` may be empty for the default.
    [[nodiscard]] static CurveSource ofRun(const QString &context, const QString &runDir, const QString &logDir);
};

} // namespace gpuperch
