#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch {

/// Returns everything wrong with a spec, by field. It has no side effects; the wizard and the command line both use it.
[[nodiscard]] Problems validate(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch
