#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch::k8s {

/// validate() for a spec with an origin. It lets pass what the cluster has accepted in the original, and refuses a
/// change that the original's kind has no place for.
[[nodiscard]] Problems validateCopy(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
