#pragma once

#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

/// Returns `spec` with what a job needs on this cluster, wherever its user has not chosen. A copy keeps what its
/// original has.
[[nodiscard]] JobSpec withClusterDefaults(JobSpec spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
