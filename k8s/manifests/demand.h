#pragma once

#include "base/json.h"
#include "models/rules/capacity/forecast.h"

namespace gpuperch::k8s {

/// Returns the Demand of the objects that a plan would create, or null unless they make one job and describe its pods.
[[nodiscard]] std::shared_ptr<const Demand> demandOf(const QList<Json> &objects);

} // namespace gpuperch::k8s
