#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

/// Makes the claim for runs' folders, unless another client has just done so, and reports the facts afterwards. It
/// fails, and leaves no claim, if the cluster would never give it storage.
void provideRunClaim(Cluster &cluster, const QString &nameSpace, const Volume &claim, QObject *owner,
                     const Callback<ClusterFacts> &done);

} // namespace gpuperch
