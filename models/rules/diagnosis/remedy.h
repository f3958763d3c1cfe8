#pragma once

#include "base/field.h"
#include "models/domain/job.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

/// For a button. Empty for no remedy.
[[nodiscard]] QString labelOf(const Remedy &remedy);

/// Where the wizard opens with a copy of the job; Field::None if the remedy needs no copy.
[[nodiscard]] Field fieldOf(const Remedy &remedy);

/// The copy, changed as far as that needs no decision of the user's.
[[nodiscard]] JobSpec remedied(JobSpec spec, const Remedy &remedy);

} // namespace gpuperch
