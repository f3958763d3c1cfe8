#include "models/rules/capacity/clustertotals.h"

#include "base/text.h"

#include <QSet>

namespace gpuperch {

namespace {

bool seesWholeFleet(const ClusterAccounts &cluster)
{
    return cluster.isLive && cluster.fleet.nodes && cluster.fleet.seesAllLoads;
}

QSet<QString> podIdsOf(const FleetView &fleet)
{
    QSet<QString> ids;
    for (const PodLoad &load : fleet.loads + fleet.waiting)
        ids.insert(load.uid);
    return ids;
}

// Two contexts that each see only a namespace of their own have the nodes in common, but each adds its pods.
bool showsAllOf(const FleetView &first, const FleetView &second)
{
    if (first.seesAllLoads && !first.nodeIds.isEmpty() && !second.nodeIds.isEmpty())
        return QSet(first.nodeIds.begin(), first.nodeIds.end())
            .intersects({second.nodeIds.begin(), second.nodeIds.end()});
    return podIdsOf(first).intersects(podIdsOf(second));
}

void addPools(QList<PoolAccount> &sum, const QList<PoolAccount> &pools)
{
    for (const PoolAccount &pool : pools)
        addTo(sum, {unitInTotals(pool.unit), pool.model, pool.tally});
}

// A quota holds on one cluster only, so a share keeps nothing but its two amounts.
void addSharesByName(QList<ShareAccount> &sum, const QList<ShareAccount> &shares)
{
    for (const ShareAccount &share : shares) {
        const Unit unit = unitInTotals(share.unit);
        const auto found = std::ranges::find_if(
            sum, [&](const ShareAccount &each) { return each.name == share.name && each.unit == unit; });
        ShareAccount &total = found == sum.end() ? sum.emplace_back(ShareAccount{share.name, unit}) : *found;
        total.used += share.used;
        total.waiting += share.waiting;
    }
}

} // namespace

ClusterTotals totalsOf(const QList<ClusterAccounts> &clusters)
{
    // Of two contexts on one cluster, the one that sees more stands for it.
    QList<ClusterAccounts> ranked = clusters;
    std::ranges::stable_sort(ranked, std::greater(), [](const ClusterAccounts &each) {
        return std::tuple(seesWholeFleet(each), each.isLive, each.fleet.seesAllLoads);
    });
    ClusterTotals totals;
    QList<const ClusterAccounts *> added;
    for (const ClusterAccounts &cluster : std::as_const(ranked)) {
        const auto twin = std::ranges::find_if(
            added, [&cluster](const ClusterAccounts *other) { return showsAllOf(other->fleet, cluster.fleet); });
        if (twin != added.end()) {
            totals.twins.insert(cluster.context, (*twin)->context);
            continue;
        }
        (seesWholeFleet(cluster) ? totals.counted : totals.lacking).append(cluster.context);
        if (!cluster.isLive)
            continue;
        added.append(&cluster);
        if (seesWholeFleet(cluster)) {
            addPools(totals.accounts.resources, cluster.accounts.resources);
            addPools(totals.accounts.models, cluster.accounts.models);
        }
        addSharesByName(totals.accounts.teams, cluster.accounts.teams);
        addSharesByName(totals.accounts.owners, cluster.accounts.owners);
        totals.accounts.waitingJobs += cluster.accounts.waitingJobs;
    }
    std::ranges::stable_sort(totals.accounts.resources, {}, [](const PoolAccount &pool) {
        return std::tuple(pool.unit.kind, -pool.tally.total.value_or(0));
    });
    return totals;
}

Unit unitInTotals(const Unit &unit)
{
    return unit.resource == u"yarn.io/gpu" ? Unit{u"nvidia.com/gpu"_s} : unit;
}

} // namespace gpuperch
