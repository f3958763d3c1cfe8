#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/nodefit.h"

namespace gpuperch::k8s {

/// What the scheduler sets aside for a pod or a template: init containers run one at a time, but sidecars stay.
[[nodiscard]] Amounts requestsOf(const JsonView &podSpec);
[[nodiscard]] double gpusOf(const JsonView &podSpec);
[[nodiscard]] double gpusIn(const Amounts &amounts);
[[nodiscard]] PodNeeds needsOf(const JsonView &podSpec);

/// A map of quantities, such as a node's allocatable resources.
[[nodiscard]] Amounts amountsOf(const JsonView &quantities);

} // namespace gpuperch::k8s
