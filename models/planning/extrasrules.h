#pragma once

#include "models/domain/plan.h"

namespace gpuperch {

/// Returns what is wrong with a spec's Extras on any cluster. Each message starts with its flag.
[[nodiscard]] Problems checkExtras(const JobSpec &spec);

} // namespace gpuperch
