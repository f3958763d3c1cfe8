#pragma once

#include "models/formats/flags/projectfile.h"
#include "models/formats/flags/submitflags.h"

namespace gpuperch {

/// Calls withProjectDefaults() with the folder's gpuperch.yaml. It returns nullopt if there is none.
[[nodiscard]] Result<std::optional<RunWords>> readProjectDefaults(const QString &folder, const RunWords &given,
                                                                  bool hasName);

/// Returns what `gpuperch run` would submit in the folder with no flags, or nullopt if it has no such file.
[[nodiscard]] Result<std::optional<SubmitLine>> lineOfProject(const QString &folder);

} // namespace gpuperch
