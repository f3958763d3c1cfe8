#pragma once

#include "models/rules/capacity/accounts.h"
#include "models/rules/capacity/nodehealth.h"

// What the Nodes page and `gpuperch nodes` say about a node beside its problems.

namespace gpuperch {

/// A node's accelerators, as the GPU page counts them. The figures are those of its first unit.
struct NodeGpus
{
    QString model;
    Unit unit;
    qint64 total = 0;
    std::optional<qint64> used;
    QString text;                  ///< Such as "5 of 8", with all of its units.
    QList<GpuAllocation> holdings; ///< Of all its units.
};

/// Returns an entry for each of `nodes`.
[[nodiscard]] QList<NodeGpus> gpusOnNodes(const QList<NodeHealth> &nodes, const Accounts &accounts);
[[nodiscard]] QSet<QString> gpuNodesIn(const Accounts &accounts);

/// Returns a text such as "Healthy" or "Unhealthy, cordoned".
[[nodiscard]] QString stateTextOf(const NodeHealth &health);
/// Returns a text such as "71 °C", or an empty one if the temperature is unknown.
[[nodiscard]] QString hottestTextOf(const NodeHealth &health);
/// Returns a sentence for each kind of evidence that is missing.
[[nodiscard]] QStringList caveatsOnNodes(const FeedStatus &readings, bool seesAllLoads);

} // namespace gpuperch
