#pragma once

#include "models/domain/remoteshell.h"
#include "models/results/run.h"

namespace gpuperch {

/// What the folder `runs` of one volume holds.
struct RunScan
{
    QList<Run> runs;                  ///< With only their folders, records, times and sizes.
    std::optional<qint64> storeBytes; ///< What the code and the packages that they share occupy.
};

/// Reads the folders of one namespace's runs, in one round trip. It blocks.
[[nodiscard]] Result<RunScan> scanRuns(RemoteShell &shell, const QString &runsFolder, const QString &nameSpace,
                                       bool measuresSizes);

} // namespace gpuperch
