#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"
#include "models/domain/planner.h"

namespace gpuperch::k8s {

/// Plans a job's objects without I/O. With default `facts` it needs no cluster, and warns of what it had to assume.
[[nodiscard]] Plan planJob(const JobSpec &spec, const ClusterFacts &facts);

[[nodiscard]] const Planner &kubePlanner();

} // namespace gpuperch::k8s
