#pragma once

#include "base/inputlimits.h"
#include "base/json.h"
#include "base/result.h"

namespace gpuperch {

/// The library has no limits, and a small text can take gigabytes to hold. So call this before parseJson() where the
/// text is not ours. Keys count as values.
[[nodiscard]] Result<void> checkJsonLimits(const QByteArray &bytes, qsizetype maxValues,
                                           int maxLevels = maxNestingLevels);

} // namespace gpuperch
