#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

// A run's container starts scripts/run.sh, with the user's command as its arguments. The job's own Secret brings the
// code, or what the volume lacks of it, so nothing has to run on this computer when the pod starts.

inline constexpr QLatin1StringView runCodeVolume("gpuperch-run");
/// The key of Code::patch in a job's own Secret.
inline constexpr QLatin1StringView runCodeKey("code");
inline constexpr QLatin1StringView runDescriptionKey("run.json");

/// Makes a finished workload into a run, if `spec` is one.
void wireRun(Json &workload, const JobSpec &spec, const ClusterFacts &facts);
/// Undoes wireRun(), but leaves the annotations that codeOf() reads.
void unwireRun(Json &workload);
/// Returns the code of a run, for a copy that keeps it. It is empty for any other job.
[[nodiscard]] Code codeOf(const Json &workload);

} // namespace gpuperch::k8s
