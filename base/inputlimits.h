#pragma once

#include <QtGlobal>

namespace gpuperch {

// What one YAML or JSON file may hold (docs/security.md).
inline constexpr int maxNestingLevels = 64;
inline constexpr qsizetype maxValuesInFile = 150'000;

} // namespace gpuperch
