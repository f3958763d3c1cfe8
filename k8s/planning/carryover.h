#pragma once
#include "base/json.h"

namespace gpuperch::k8s {

/// Returns `original` with the changes that lead from `before` to `after`, and no others. Those two are the plain Jobs
/// that gpuperch would write for the original's spec and for the copy's. It does no I/O.
[[nodiscard]] Json carriedOver(Json original, const Json &before, const Json &after);

} // namespace gpuperch::k8s
