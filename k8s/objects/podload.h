#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/fleetview.h"

namespace gpuperch::k8s {

/// Returns what a pod holds on its node, or will hold once it has one.
[[nodiscard]] PodLoad podLoadOf(const JsonView &pod);

} // namespace gpuperch::k8s
