#pragma once

#include "base/json.h"
#include "models/formats/imports/importedfile.h"

namespace gpuperch {

/// Returns whether a JSON text is a YARN service specification.
[[nodiscard]] bool isServiceSpecification(const QString &text);

/// Returns a job that has the specification's name and queue, and keeps all else in its origin.
[[nodiscard]] ImportedFile readServiceSpecification(const Json &service);

} // namespace gpuperch
