#pragma once

#include "models/domain/fleetview.h"

#include <QHash>

namespace gpuperch {

/// The unit in which accelerators are counted. Amounts of different units are never added.
struct Unit
{
    enum Kind { Whole, Slice, Share, Fraction, Dra };

    QString resource; ///< Such as "nvidia.com/gpu".
    Kind kind = Whole;

    /// Returns a text such as "GPUs", "1g.10gb slices", "time-sliced shares" or "TPUs".
    [[nodiscard]] QString title() const;
    /// Returns the kind for scripts: "whole", "slice", "share", "fraction" or "dra".
    [[nodiscard]] QString kindName() const;
    bool operator==(const Unit &) const = default;
};

/// The counts of one Unit. If all are known, total = used + free + unavailable.
struct Tally
{
    std::optional<qint64> total;
    std::optional<qint64> unavailable; ///< Unhealthy, or unused on a node that takes no pods.
    std::optional<qint64> used;
    std::optional<qint64> free;
    std::optional<qint64> largestFree; ///< On any one node.
};

/// The accelerators that one pod holds on a node.
struct GpuAllocation
{
    QString nameSpace;
    QString pod;
    JobPtr job; ///< Null if it is no job's, or the job may not be read.
    qint64 count = 0;
};

/// The counts and holders of one Unit on one node.
struct NodeAccount
{
    QString node;
    Unit unit;
    QString model;     ///< Such as "A100 80 GB"; empty if no label says.
    QString condition; ///< "cordoned", "not ready" or empty.
    bool isReserved = false;
    qint64 unhealthy = 0;
    Tally tally;
    QList<GpuAllocation> holdings; ///< The visible holdings, oldest first.
};

/// The counts of one Unit, or one GPU model, over all nodes.
struct PoolAccount
{
    Unit unit;
    QString model; ///< Empty in Accounts::resources.
    Tally tally;
};

/// What a team, which is a namespace, or an owner uses and waits for.
struct ShareAccount
{
    QString name; ///< Empty for an unknown owner.
    Unit unit;
    double used = 0;
    double waiting = 0;
};

/// The cluster's accelerators, summed by resource, model, node, team and owner.
struct Accounts
{
    QList<PoolAccount> resources; ///< The largest first.
    QList<PoolAccount> models;
    QList<NodeAccount> nodes; ///< By unit, model and name.
    QList<ShareAccount> teams;
    QList<ShareAccount> owners;
    QList<JobPtr> waitingJobs; ///< The jobs that wait for GPUs or for a queue.
    QStringList caveats;       ///< What is not known, and why.
};

/// Sums up the fleet, without side effects. `jobs` is keyed by id.
[[nodiscard]] Accounts accountsOf(const FleetView &fleet, const QHash<QString, JobPtr> &jobs);

/// Adds the figures of `more` to those of `sum` with the same names and units.
void addTo(QList<PoolAccount> &sum, const PoolAccount &more);

/// Returns the label that names a node's GPU model, as KEY=VALUE; empty if it has none.
[[nodiscard]] QString modelLabelOf(const Node &node);
[[nodiscard]] QString modelOf(const Node &node);
[[nodiscard]] Unit unitOn(const Node &node, const QString &resource);

/// Returns false for a job that has no bearing on the accounts.
[[nodiscard]] bool mayHoldOrWait(const Job &job);

} // namespace gpuperch
