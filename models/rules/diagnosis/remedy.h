#pragma once

#include "base/field.h"
#include "models/domain/job.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

/// Returns the text of the remedy's button; empty for Remedy::None.
[[nodiscard]] QString labelOf(const Remedy &remedy);

/// Returns the field at which the wizard opens with a copy of the job; Field::None if the remedy needs no copy.
[[nodiscard]] Field fieldOf(const Remedy &remedy);

/// Returns `spec` with the remedy applied, as far as that needs no decision from the user.
[[nodiscard]] JobSpec remedied(JobSpec spec, const Remedy &remedy);

/// Returns the nodes that a copy of a failed job should keep off: the one that its failure blames, or else all those on
/// which a pod of it failed. It is empty if the job has not failed, or if its pods are gone.
[[nodiscard]] QStringList nodesWhereItFailed(const Job &job);

} // namespace gpuperch
