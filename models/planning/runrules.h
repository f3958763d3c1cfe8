#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch {

/// A run with all that it was not given filled in.
struct SettledRun
{
    JobSpec spec;
    ClusterFacts facts;             ///< As they will be once `newClaim` exists.
    std::optional<Volume> newClaim; ///< See Plan::newRunClaim.
    Problems problems;
};

/// Gives a run the site's image and volumes where it has none, and else a claim of the user's own for its folder.
[[nodiscard]] SettledRun settledRun(JobSpec spec, const ClusterFacts &facts);

/// Returns specs that have the volumes on which runs are kept by default: the site's, and the user's own claim if that
/// exists.
[[nodiscard]] QList<JobSpec> usualRunVolumes(const QString &nameSpace, const ClusterFacts &facts);

/// Returns what is wrong with a job's code and requirements.
[[nodiscard]] Problems checkCode(const JobSpec &spec);

} // namespace gpuperch
