#include "models/rules/capacity/clustertotals.h"

#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// Every cluster calls its one node by the same name, and has one pod on it.
ClusterAccounts clusterWith(const QString &context, const QString &identity, qint64 gpus, qint64 used,
                            const QString &resource = "nvidia.com/gpu")
{
    const Amounts held{{resource, used * 1000}};
    const FleetView fleet{.nodes = QList{Node{.name = "gpu-1", .allocatable = {{resource, gpus * 1000}}, .used = held}},
                          .loads = {{.uid = identity + "-pod", .nameSpace = "lab", .node = "gpu-1", .requests = held}},
                          .seesAllLoads = true,
                          .status = {FeedStatus::Live},
                          .nodeIds = {identity}};
    return {context, true, fleet, accountsOf(fleet, {})};
}

ClusterAccounts withoutWideRights(ClusterAccounts cluster)
{
    cluster.fleet.nodes.reset();
    cluster.fleet.nodeIds.clear();
    cluster.fleet.seesAllLoads = false;
    cluster.accounts = accountsOf(cluster.fleet, {});
    return cluster;
}

} // namespace

class ClusterTotalsTest : public QObject
{
    Q_OBJECT

private slots:
    void yarnsCardsAreAddedToKubernetes()
    {
        const ClusterTotals totals =
            totalsOf({clusterWith("east", "a", 8, 3), clusterWith("hadoop", "b", 4, 1, "yarn.io/gpu")});
        QCOMPARE(totals.accounts.resources.size(), 1);
        const Tally tally = totals.accounts.resources.first().tally;
        QCOMPARE(tally.total, 12);
        QCOMPARE(tally.free, 8);
        QCOMPARE(tally.largestFree, 5);
        QCOMPARE(totals.accounts.teams.first().used, 4);
    }

    void aClusterThatIsPartlyHiddenAddsItsTeamsButNoPool()
    {
        const ClusterTotals totals =
            totalsOf({withoutWideRights(clusterWith("west", "b", 4, 1)), clusterWith("east", "a", 8, 3)});
        QCOMPARE(totals.lacking, QStringList{"west"});
        QCOMPARE(totals.accounts.resources.first().tally.total, 8);
        QCOMPARE(totals.accounts.teams.first().used, 4);
    }

    void noChoiceOfContextsCountsAClusterTwice()
    {
        forSeeds(300, [](Random &random) {
            QList<ClusterAccounts> contexts;
            QSet<int> whollySeen;
            QSet<int> seen;
            for (int count = 1 + random.below(6); count > 0; --count) {
                const int real = random.below(3);
                // Each cluster's figures are another power of ten, so a sum shows how often each was added.
                const qint64 size = QList<qint64>{1, 10, 100}.at(real);
                const ClusterAccounts whole = clusterWith(QString::number(count), QString::number(real), size, size);
                const int sight = random.below(4);
                contexts.append(sight == 0 ? withoutWideRights(whole) : whole);
                contexts.last().isLive = sight != 1;
                if (sight != 1)
                    seen.insert(static_cast<int>(size));
                if (sight > 1)
                    whollySeen.insert(static_cast<int>(size));
            }
            const ClusterTotals totals = totalsOf(contexts);
            QCOMPARE(totals.accounts.resources.value(0).tally.total.value_or(0),
                     std::accumulate(whollySeen.begin(), whollySeen.end(), 0));
            QCOMPARE(totals.accounts.teams.value(0).used, std::accumulate(seen.begin(), seen.end(), 0.0));
            QCOMPARE(totals.counted.size() + totals.lacking.size() + totals.twins.size(), contexts.size());
        });
    }
};

REGISTER_SUITE(ClusterTotalsTest);
#include "clustertotalstest.moc"
