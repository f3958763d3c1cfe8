#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/formats/imports/importedfile.h"

namespace gpuperch {

/// Reads an Apache Submarine experiment as a job with roles, and a TensorBoard over /logs.
[[nodiscard]] Result<ImportedFile> readExperiment(const Json &experiment);

/// Returns `spec` with the claim NAME-logs at /logs, unless its logs have a place already. The claim of an earlier run
/// is reused.
[[nodiscard]] JobSpec withLogsVolume(JobSpec spec, const ClusterFacts &facts);

} // namespace gpuperch
