#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// Submits a plan from planRuns(), as Submitter::submit() does for one job. Every run is checked before any is created.
/// If one then fails, those before it are deleted, with the claims that were made for them.
Submitter::Cancel submitRuns(Cluster &cluster, const Plan &plan, Submitter::Mode mode, QObject *owner,
                             const Callback<SubmitResult> &done);

} // namespace gpuperch
