#pragma once
#include "base/json.h"

namespace gpuperch {

/// Returns block-style YAML that YAML 1.1 and 1.2 both read back as `value`, so strings like "on" or "3e-4" are quoted.
[[nodiscard]] QString toYaml(const Json &value);

} // namespace gpuperch
