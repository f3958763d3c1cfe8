#pragma once
#include "base/json.h"

namespace gpuperch {

/// Block-style YAML that YAML 1.1 and 1.2 both read back as `value`: a string such as "on" or "3e-4" is quoted.
[[nodiscard]] QString toYaml(const Json &value);

} // namespace gpuperch
