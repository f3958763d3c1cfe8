#pragma once

#include "models/rules/output/ownoutput.h"

namespace gpuperch::yarn {

/// Applies withOwnOutput(), also to the commands and variables that only the original's service specification has.
[[nodiscard]] OwnOutput withOwnServiceOutput(const JobSpec &spec);

} // namespace gpuperch::yarn
