#pragma once

#include "models/rules/capacity/accounts.h"

namespace gpuperch {

/// What one context shows of its cluster's GPUs.
struct ClusterAccounts
{
    QString context;
    bool isLive = false; ///< If it is false, the rest is empty or out of date.
    FleetView fleet;
    Accounts accounts;
};

/// The GPUs of several clusters together.
struct ClusterTotals
{
    /// The pools are those of the `counted` clusters. The teams, the owners and the waiting jobs are those that any
    /// live cluster shows. There are no nodes and no caveats.
    Accounts accounts;
    QStringList counted;
    QStringList lacking; ///< The contexts that are not live, or that may not see all nodes and pods.
    /// The contexts that add nothing, each with the one that shows the same cluster.
    QMap<QString, QString> twins;
};

/// Sums up the clusters. One that several contexts reach counts once, whatever address each of them has for it.
[[nodiscard]] ClusterTotals totalsOf(const QList<ClusterAccounts> &clusters);
/// Returns the unit under which the totals count `unit`. Each back end has its own name for a whole NVIDIA card.
[[nodiscard]] Unit unitInTotals(const Unit &unit);

} // namespace gpuperch
