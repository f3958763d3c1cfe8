#pragma once

#include "models/domain/cluster.h"
#include "models/results/run.h"

namespace gpuperch {

/// Removes a run's folder with all that it holds. It refuses while the run's job could still use the folder, and leaves
/// that job as it is.
void removeRunFolder(Cluster &cluster, const Run &run, QObject *owner, const Callback<void> &done);

} // namespace gpuperch
