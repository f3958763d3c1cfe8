#pragma once

#include "base/json.h"
#include "k8s/manifests/facts.h"
#include "models/rules/capacity/forecast.h"

namespace gpuperch::k8s {

/// Returns the Demand of the objects that a plan would create, or null unless they make one job and describe its pods.
[[nodiscard]] std::shared_ptr<const Demand> demandOf(const QList<Json> &objects, const KubeFacts &facts);

} // namespace gpuperch::k8s
