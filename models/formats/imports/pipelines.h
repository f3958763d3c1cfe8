#pragma once

#include "base/json.h"
#include "models/formats/imports/importedfile.h"

namespace gpuperch {

/// Reads the TensorBoards that a Kubeflow Pipelines mlpipeline-ui-metadata.json asks for. Other outputs are skipped.
[[nodiscard]] Result<ImportedFile> readPipelineMetadata(const Json &metadata);

} // namespace gpuperch
