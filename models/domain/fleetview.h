#pragma once

#include "models/domain/jobfeed.h"
#include "models/domain/nodefit.h"

namespace gpuperch {

/// A pod that has not ended. It holds what it asked for once it has a node.
struct Load
{
    QString uid;
    QString nameSpace;
    QString name;
    QString node;
    QString nominatedNode; ///< Where the scheduler is making room for it.
    QString viewerOf;      ///< The job whose TensorBoard it serves, if so.
    QStringList claims;
    Amounts requests;
    double gpuFraction = 0;   ///< Of a GPU that a pod of the scheduler's own holds for it.
    bool holdsShares = false; ///< It is such a pod.
    bool usesDra = false;
    qint64 createdAt = 0;
    qint64 priority = 0;
    std::optional<PodNeeds> needs; ///< While it waits for a node and no queue holds it back.

    bool operator==(const Load &) const = default;
};

/// The nodes and what runs on them, as far as the user may see.
struct FleetView
{
    std::optional<QList<Node>> nodes; ///< By name.
    QList<Load> loads;                ///< Those with a node.
    QList<Load> waiting;              ///< The others, in the scheduler's order.
    bool seesAllLoads = false;        ///< Otherwise they are those of one namespace, or none.
    FeedStatus status;                ///< A missing right is no error here.
};

} // namespace gpuperch
