#pragma once

#include "models/code/snapshot.h"
#include "models/domain/cluster.h"

namespace gpuperch {

/// What it takes to get a snapshot to the runs of one submission.
struct Delivery
{
    SnapshotPtr snapshot;
    JobSpec run; ///< As it was planned, with its volumes.
    QString claimId;
    qsizetype runCount = 1;
};

/// Reports the code with a patch that is small enough to travel in each run's Secret, or nullopt if there is none. With
/// `trustsMemory`, the patch may build on what an earlier delivery has left on the volume.
void packCode(const Cluster &cluster, const Delivery &delivery, bool trustsMemory, QObject *owner,
              const Callback<std::optional<Code>> &done);

/// Sends what the volume lacks through a helper pod, and reports the code with that as its base.
void uploadCode(Cluster &cluster, const Delivery &delivery, QObject *owner, const WaitHandler &onProgress,
                const Callback<Code> &done);

} // namespace gpuperch
