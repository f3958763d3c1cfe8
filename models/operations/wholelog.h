#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// As Logs::open(), but with the lines in `keptFolder` that the cluster no longer has. `logs` may be null.
[[nodiscard]] LogStream *openWholeLog(Logs *logs, const JobRef &job, const LogQuery &query, const QString &keptFolder,
                                      QObject *owner);

} // namespace gpuperch
