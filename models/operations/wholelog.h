#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// Opens a job's log as Logs::open() does, adding what the cluster has lost: from a run's folder, or else from the
/// lines in `keptFolder`. `cluster` may be null. `job` needs its replicas only if it is a run.
[[nodiscard]] LogStream *openWholeLog(Cluster *cluster, const Job &job, const LogQuery &query,
                                      const QString &keptFolder, QObject *owner);

} // namespace gpuperch
