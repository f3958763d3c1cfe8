#pragma once

#include "k8s/api/jsonview.h"

namespace gpuperch::k8s {

/// Whether a resource name counts whole accelerators, such as "nvidia.com/gpu".
[[nodiscard]] bool isGpuResource(std::string_view name);

/// The GPUs that the scheduler sets aside for a pod: init containers run one at a time, but sidecars stay.
[[nodiscard]] double gpusOf(const JsonView &podSpec);

} // namespace gpuperch::k8s
