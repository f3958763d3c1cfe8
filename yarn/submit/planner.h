#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"
#include "models/domain/planner.h"

namespace gpuperch::yarn {

/// The service specification for a job: made anew, or its origin with what the spec changes. The payload is its JSON.
[[nodiscard]] Plan planService(const JobSpec &spec, const ClusterFacts &facts);

/// A running service as a job whose origin it is.
[[nodiscard]] JobSpec specOfService(const Json &running);

[[nodiscard]] const Planner &yarnPlanner();

} // namespace gpuperch::yarn
