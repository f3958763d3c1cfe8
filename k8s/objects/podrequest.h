#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/nodefit.h"

namespace gpuperch::k8s {

/// Returns what the scheduler reserves for a pod or template. Init containers run one at a time, but sidecars stay.
[[nodiscard]] Amounts requestsOf(const JsonView &podSpec);
[[nodiscard]] double gpusOf(const JsonView &podSpec);
[[nodiscard]] double gpusIn(const Amounts &amounts);
[[nodiscard]] PodNeeds needsOf(const JsonView &podSpec);

/// Parses a map of quantities, such as a node's allocatable resources.
[[nodiscard]] Amounts amountsOf(const JsonView &quantities);

} // namespace gpuperch::k8s
