#pragma once

#include "models/field.h"
#include "models/jobs/job.h"
#include "models/submit/jobspec.h"

namespace gpuperch {

/// For a button. Empty for no remedy.
[[nodiscard]] QString labelOf(const Remedy &remedy);

/// Where the wizard opens with a copy of the job; Field::None if the remedy needs no copy.
[[nodiscard]] Field fieldOf(const Remedy &remedy);

/// The copy, changed as far as that needs no decision of the user's.
[[nodiscard]] JobSpec remedied(JobSpec spec, const Remedy &remedy);

} // namespace gpuperch
