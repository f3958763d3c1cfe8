#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch {

/// Everything wrong with a spec, by field. Pure; the wizard and the command line both end up here.
[[nodiscard]] Problems validate(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch
