#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

// A job with roles as a PyTorchJob or TFJob, whose operator makes the pods and tells them of each other.
namespace gpuperch::k8s {

[[nodiscard]] bool usesOperator(const JobSpec &spec, const ClusterFacts &facts);
[[nodiscard]] Problems checkOperator(const JobSpec &spec, const ClusterFacts &facts);
[[nodiscard]] Json operatorJobOf(const JobSpec &spec, const ClusterFacts &facts);

/// Returns the labels of the pods that the others follow, and that a Service selects.
[[nodiscard]] Json leadingPodLabels(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
