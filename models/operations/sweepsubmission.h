#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// Submitter::submit() for a plan from planRuns(). Every run is checked before any is created, and if one then fails,
/// those before it are deleted, with the claims that were made for them.
Submitter::Cancel submitRuns(Cluster &cluster, const Plan &plan, Submitter::Mode mode, QObject *owner,
                             const Callback<SubmitResult> &done);

} // namespace gpuperch
