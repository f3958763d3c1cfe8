#pragma once

#include "models/domain/clusterfacts.h"
#include "models/operations/setupreport.h"

namespace gpuperch::k8s {

/// Names what has been added to the cluster, and how new jobs make use of it.
[[nodiscard]] CheckResult featureCheckResult(const ClusterFacts &facts);

} // namespace gpuperch::k8s
