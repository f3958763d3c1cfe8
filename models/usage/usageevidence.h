#pragma once

#include "models/usage/ledger.h"
#include "models/usage/prices.h"

namespace gpuperch {

/// What a cluster can tell about a period. With the ledger, it is all that a report is made from.
struct UsageEvidence
{
    QString team; ///< Empty for all teams.
    Period period;
    qint64 now = 0;
    QList<JobPtr> jobs; ///< Those that the cluster still has.
    ClusterIdentity cluster;
    QHash<QString, QString> models; ///< By node.
    PodHistory history;
    GpuPrices prices;
    QStringList notes;   ///< What a reader should know about the sources.
    QList<Error> faults; ///< What should have been read, and could not be.
};

/// Completes `asked`, which gives the team, the period, the time and the jobs. A Prometheus or prices that cannot be
/// used do not fail the call, but are among the faults. `cluster` must outlive `owner`.
void gatherUsage(Cluster &cluster, UsageEvidence asked, QObject *owner, const Callback<UsageEvidence> &done);

} // namespace gpuperch
