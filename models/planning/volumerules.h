#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch {

/// Returns at most one problem for each volume: the first that the user should fix.
[[nodiscard]] Problems checkVolumes(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch
