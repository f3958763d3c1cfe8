#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch {

/// At most one problem for each volume: the first that its user should mend.
[[nodiscard]] Problems checkVolumes(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch
