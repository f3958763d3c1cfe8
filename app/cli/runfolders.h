#pragma once

#include "app/cli/invocation.h"
#include "models/domain/plan.h"
#include "models/results/run.h"

namespace gpuperch::cli {

/// Returns the fields that `results` and `list runs` share.
[[nodiscard]] Json runJson(const Run &run);
[[nodiscard]] Result<void> printRunFolders(Invocation &invocation, const Connection &connection);
/// Removes the folder of the run that is called NAME or NAME/STAMP.
[[nodiscard]] Result<CreatedObject> removeRunNamed(Invocation &invocation, const Connection &connection,
                                                   const QString &name);

} // namespace gpuperch::cli
