#pragma once

#include "models/curves/curvecache.h"
#include "models/domain/remoteshell.h"

namespace gpuperch {

/// Brings the cache up to date with the event files of some sources, which `shell` must all have. It reads each file
/// from where the last reading stopped, with two round trips for all of them, and blocks.
///
/// It returns an outcome for each source. One that has more than `maxBytes` to read is left as it is, with
/// Error::Incompatible. After an error about a damaged file, the cache has all that could be read.
[[nodiscard]] Result<QList<Result<void>>> syncCurves(RemoteShell &shell, CurveCache &cache,
                                                     const QList<CurveSource> &sources,
                                                     qint64 maxBytes = std::numeric_limits<qint64>::max());

} // namespace gpuperch
