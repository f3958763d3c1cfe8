#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// Opens a log as Logs::open() does, adding the lines in `keptFolder` that the cluster has lost. `logs` may be null.
[[nodiscard]] LogStream *openWholeLog(Logs *logs, const JobRef &job, const LogQuery &query, const QString &keptFolder,
                                      QObject *owner);

} // namespace gpuperch
