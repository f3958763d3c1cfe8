#pragma once

#include "models/import/importedfile.h"
#include "models/submit/clusterfacts.h"

namespace gpuperch {

/// An Apache Submarine experiment as a job with roles, and a TensorBoard over /logs.
[[nodiscard]] Result<ImportedFile> readExperiment(const QJsonObject &experiment);

/// `spec` with the claim NAME-logs at /logs, unless its logs have a place already. The claim of an earlier run is
/// reused.
[[nodiscard]] JobSpec withLogsVolume(JobSpec spec, const ClusterFacts &facts);

} // namespace gpuperch
