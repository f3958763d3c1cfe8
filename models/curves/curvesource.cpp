#include "models/curves/curvesource.h"

#include "base/text.h"
#include "models/rules/input/logdir.h"

namespace gpuperch {

TimeWindow TimeWindow::of(const Job &job)
{
    // In seconds. A node's clock that runs ahead of the cluster's must not cost a job its last points.
    constexpr double clockTolerance = 60;
    if (isWithin(job.logDir, job.runDir) || std::ranges::any_of(job.logDir.split(u'/'), isStamp))
        return {};
    return {static_cast<double>(job.createdAt),
            job.finishedAt > 0 ? static_cast<double>(job.finishedAt) + clockTolerance : TimeWindow().to};
}

std::optional<CurveSource> CurveSource::of(const Job &job)
{
    if (!job.logDir.startsWith(u'/'))
        return std::nullopt;
    if (!job.runDir.isEmpty())
        return ofRun(job.context, job.runDir, job.logDir);
    return CurveSource{QStringList{job.context, job.id, job.logDir}.join(u'\n'), job.logDir};
}

CurveSource CurveSource::ofRun(const QString &context, const QString &runDir, const QString &logDir)
{
    const bool isDefault = logDir.isEmpty() || logDir == runDir + "/logs"_L1;
    // Its name and its stamp are the same wherever the volume is mounted, and after the job has gone.
    return {QStringList{context, runDir.section(u'/', -2), isDefault ? QString() : logDir}.join(u'\n'),
            isDefault ? runDir : logDir, isDefault};
}

} // namespace gpuperch
