#pragma once

#include <QtGlobal>

namespace gpuperch {

// Limits on the contents of one YAML or JSON file (docs/security.md).
inline constexpr int maxNestingLevels = 64;
inline constexpr qsizetype maxValuesInFile = 150'000;

} // namespace gpuperch
