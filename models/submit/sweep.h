#pragma once

#include "models/cluster.h"

namespace gpuperch {

inline constexpr qsizetype maxSweepRuns = 64;

/// One job for each combination of the values in `spec.sweep`, with a name of its own. Planning gives each its own
/// output: see withOwnOutput().
[[nodiscard]] Result<QList<JobSpec>> runsOf(const JobSpec &spec);

/// The name of a sweep like `spec` that was cut short, and that is named by numberedName(); empty if there is none.
[[nodiscard]] QString interruptedSweepLike(JobSpec spec, const QString &prefix, const ClusterFacts &facts);

/// What `planOne` makes of a job or, for a sweep, of all its runs together. Runs that the same sweep has created
/// before are left out, so that submitting it again completes it.
[[nodiscard]] Plan planRuns(const JobSpec &spec, const ClusterFacts &facts,
                            const std::function<Plan(const JobSpec &)> &planOne);
/// Submitter::submit() for such a plan. Every run is checked before any is created, and if one then fails, those
/// before it are deleted, with the claims that were made for them.
Submitter::Cancel submitRuns(Cluster &cluster, const Plan &plan, Submitter::Mode mode, QObject *owner,
                             const Callback<Receipt> &done);

} // namespace gpuperch
