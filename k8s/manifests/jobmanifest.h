#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

/// The user that a job runs as where the namespace forbids root and the spec names none.
inline constexpr int fallbackUser = 1000;

/// Returns the Job for a valid JobSpec without roles.
[[nodiscard]] Json jobManifest(const JobSpec &spec, const ClusterFacts &facts);

/// Returns a Job for gpuperch's own use, with `type` as its type label, in no queue and with no viewer.
[[nodiscard]] Json auxiliaryJob(const JobSpec &spec, ClusterFacts facts, QLatin1StringView type);

} // namespace gpuperch::k8s
