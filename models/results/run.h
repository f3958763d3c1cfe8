#pragma once

#include "models/curves/curvecache.h"
#include "models/curves/curvesource.h"
#include "models/domain/filesession.h"
#include "models/formats/runs/runrecord.h"

namespace gpuperch {

/// One row of results: a run's folder, with its job while that exists, or any other job that has a logs directory.
struct Run
{
    JobPtr job; ///< Null once it has been deleted.
    /// From its folder or, if it has none yet, as far as its job tells.
    RunRecord record;
    QString folder; ///< As `place` sees it. Empty for a job that is no run.
    FilePlace place;
    bool hasFolder = false; ///< The folder has been seen.
    RunTimes times;
    std::optional<qint64> bytes; ///< What its folder occupies.

    std::optional<CurveSource> curves;
    TimeWindow window;
    QMap<QString, QString> params;        ///< See paramsOf().
    QMap<QString, ScalarSummary> metrics; ///< See metricsFrom().
    QString trouble;                      ///< Why some of this may be missing or out of date.

    [[nodiscard]] const QString &name() const { return job ? job->name : record.name; }
    [[nodiscard]] QString stamp() const { return folder.section(u'/', -1); }
    /// Returns a text that no other run of its namespace has, and that stays the same when its job is deleted.
    [[nodiscard]] QString id() const { return folder.isEmpty() ? job->id : name() + u'/' + stamp(); }
    [[nodiscard]] qint64 createdAt() const { return job ? job->createdAt : times.startedAt; }
    /// Returns its job's state. Without a job, that is how it ended or, if it did not, "Deleted".
    [[nodiscard]] QString stateName() const;
    /// Returns whether a loss of it has been NaN or infinite.
    [[nodiscard]] bool hasDiverged() const;
    /// Returns the metric with this name, which may also be "SUB-RUN/TAG" where the tag alone would do; or null.
    [[nodiscard]] const ScalarSummary *metric(const QString &name) const;
};

/// Returns the variables, and the values of the command's options: "lr" for `--lr 0.1`, `--lr=0.1` or `lr=0.1`.
[[nodiscard]] QMap<QString, QString> paramsOf(const QStringList &command, const QMap<QString, QString> &variables);

/// Names each curve by its tag or, where several sub-runs have that, as "SUB-RUN/TAG". Sub-runs whose names differ only
/// in digits, such as version_0 and version_1, also count together under the tag.
[[nodiscard]] QMap<QString, ScalarSummary> metricsFrom(const QList<ScalarSummary> &summaries);

/// Returns whether the name is that of a loss or an error, and not of something like an accuracy.
[[nodiscard]] bool isLowerBetter(const QString &metric);
[[nodiscard]] double bestOf(const ScalarSummary &summary);

} // namespace gpuperch
