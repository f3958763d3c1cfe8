#pragma once

#include "models/domain/job.h"

namespace gpuperch {

/// Tells a job's own points in a logs directory that other jobs may share: by the host in an event file's name or,
/// where none is the job's, by the times between which it ran.
struct TimeWindow
{
    double from = 0;
    double to = std::numeric_limits<double>::infinity();
    QString jobName;

    [[nodiscard]] static TimeWindow of(const Job &job);
    /// `to` is 0 for a job that has not ended.
    [[nodiscard]] static TimeWindow of(const QString &jobName, const QString &logDir, qint64 from, qint64 to);
    [[nodiscard]] bool isNamedForJob(const QByteArray &eventFile) const;
    [[nodiscard]] bool mayBeOwnFile(double startedAt) const;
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
