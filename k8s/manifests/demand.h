#pragma once

#include "base/json.h"
#include "models/rules/capacity/forecast.h"

namespace gpuperch::k8s {

/// Of the objects that a plan would create. Null unless they make one job whose pods are described in them.
[[nodiscard]] std::shared_ptr<const Demand> demandOf(const QList<Json> &objects);

} // namespace gpuperch::k8s
