#pragma once

#include "base/inputlimits.h"
#include "base/json.h"
#include "base/result.h"

namespace gpuperch {

/// Fails if the JSON has too many values or levels; keys count as values. Call it before parseJson() on text that is
/// not ours, because the library has no limits and a small text can take gigabytes of memory.
[[nodiscard]] Result<void> checkJsonLimits(const QByteArray &bytes, qsizetype maxValues,
                                           int maxLevels = maxNestingLevels);

} // namespace gpuperch
