#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"
#include "models/domain/planner.h"

namespace gpuperch::yarn {

/// Plans a job's service specification: a new one, or its origin with the spec's changes. The payload is its JSON.
[[nodiscard]] Plan planService(const JobSpec &spec, const ClusterFacts &facts);

/// Returns a JobSpec for a running service, with that service as its origin.
[[nodiscard]] JobSpec specOfService(const Json &running);

[[nodiscard]] const Planner &yarnPlanner();

} // namespace gpuperch::yarn
