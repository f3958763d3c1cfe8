#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch::k8s {

/// Does what validate() does, for a spec with an origin. It allows what the cluster accepted in the original, and
/// refuses a change that the original's kind has no field for.
[[nodiscard]] Problems validateCopy(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
