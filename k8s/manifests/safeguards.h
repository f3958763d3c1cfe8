#pragma once

#include "base/json.h"
#include "models/domain/jobspec.h"

namespace gpuperch::k8s {

/// Adds what keeps one of a job's workloads from losing work or running for ever. It is the last step of planning, so
/// that a copy of a job from before any of this gets it too.
void addSafeguards(Json &workload, const JobSpec &spec);

} // namespace gpuperch::k8s
