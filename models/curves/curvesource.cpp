#include "models/curves/curvesource.h"

#include "base/text.h"
#include "models/rules/input/logdir.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

// In seconds. A node's clock that runs ahead of the cluster's must not cost a job its last points.
constexpr double clockTolerance = 60;

} // namespace

TimeWindow TimeWindow::of(const Job &job)
{
    return isWithin(job.logDir, job.runDir) ? TimeWindow() : of(job.name, job.logDir, job.createdAt, job.finishedAt);
}

TimeWindow TimeWindow::of(const QString &jobName, const QString &logDir, qint64 from, qint64 to)
{
    if (std::ranges::any_of(logDir.split(u'/'), isStamp))
        return {};
    return {static_cast<double>(from), to > 0 ? static_cast<double>(to) + clockTolerance : TimeWindow().to, jobName};
}

bool TimeWindow::isNamedForJob(const QByteArray &eventFile) const
{
    // A pod's host name is its job's, with a role, an index or five random letters after it.
    static const QRegularExpression afterJob(
        uR"(\A(-(worker|chief|master|evaluator|launcher))?-(\d+|[a-z0-9]{5})(-[a-z0-9]{5})?\z)"_s);
    const QString name = QString::fromLatin1(eventFile);
    const QString host = name.mid(name.lastIndexOf("tfevents."_L1)).section(u'.', 2, 2);
    return !jobName.isEmpty() && host.startsWith(jobName) && host.sliced(jobName.size()).contains(afterJob);
}

bool TimeWindow::mayBeOwnFile(double startedAt) const
{
    return startedAt <= to - clockTolerance + 2;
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
