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
    QList<Run> missing;   ///< Never empty.
    QStringList existing; ///< The runs that an earlier attempt created.
};

/// One job for each combination of the values in `spec.sweep`, with a name of its own. Planning gives each its own
/// output: see withOwnOutput().
[[nodiscard]] Result<QList<JobSpec>> runsOf(const JobSpec &spec);

/// The name of a sweep like `spec` that was cut short, and that is named by numberedName(); empty if there is none.
[[nodiscard]] QString interruptedSweepLike(JobSpec spec, const QString &prefix, const ClusterFacts &facts);

/// What `planOne` makes of a job or, for a sweep, of all its runs together. Runs that the same sweep has created
/// before are left out, so that submitting it again completes it.
[[nodiscard]] Plan planRuns(const JobSpec &spec, const ClusterFacts &facts,
                            const std::function<Plan(const JobSpec &)> &planOne);
[[nodiscard]] QString wholeSweepMessage(const QString &name);

} // namespace gpuperch
