#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

inline constexpr qsizetype maxSweepRuns = 64;

/// The payload of a sweep's Plan.
struct SweepPlan
{
    struct Run
    {
        JobRef job;
        Plan plan;
    };

    QString name;
    QString mark;         ///< See JobSpec::sweepMark.
    QList<Run> missing;   ///< The runs still to create. Never empty.
    QStringList existing; ///< The runs that an earlier attempt created.
};

/// Returns one job for each combination of the values in `spec.sweep`, with a name of its own. Planning gives each its
/// own output: see withOwnOutput().
[[nodiscard]] Result<QList<JobSpec>> runsOf(const JobSpec &spec);

/// Returns the name of an interrupted sweep like `spec` that numberedName() named; empty if there is none.
[[nodiscard]] QString interruptedSweepLike(JobSpec spec, const QString &prefix, const ClusterFacts &facts);

/// Plans a job with `planOne` or, for a sweep, all its runs together. Runs that the same sweep has created before are
/// left out, so that submitting it again completes it.
[[nodiscard]] Plan planRuns(const JobSpec &spec, const ClusterFacts &facts,
                            const std::function<Plan(const JobSpec &)> &planOne);
[[nodiscard]] QString wholeSweepMessage(const QString &name);

} // namespace gpuperch
