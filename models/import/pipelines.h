#pragma once

#include "models/import/importedfile.h"

namespace gpuperch {

/// The TensorBoards that a Kubeflow Pipelines mlpipeline-ui-metadata.json asks for. Other outputs are skipped.
[[nodiscard]] Result<ImportedFile> readPipelineMetadata(const QJsonObject &metadata);

} // namespace gpuperch
