#pragma once
#include "base/json.h"

namespace gpuperch::k8s {

/// Makes in `original` the changes that lead from `before` to `after`, and no other. Those two are plain Jobs as we
/// would write them for the original's spec and for the copy's. Pure.
[[nodiscard]] Json carriedOver(Json original, const Json &before, const Json &after);

} // namespace gpuperch::k8s
