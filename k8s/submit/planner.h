#pragma once

#include "models/submit/clusterfacts.h"
#include "models/submit/plan.h"

namespace gpuperch::k8s {

/// Pure: with default `facts` it needs no cluster, and warns of what it had to assume.
[[nodiscard]] Plan planJob(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
