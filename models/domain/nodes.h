#pragma once

#include "models/domain/jobfeed.h"
#include "models/domain/nodefit.h"

namespace gpuperch {

/// One thing that a node, or a program that checks it, says about the node's state.
struct NodeCondition
{
    QString type;   ///< Such as "Ready" or "KernelDeadlock".
    QString status; ///< "True", "False" or "Unknown".
    QString message;
    qint64 since = 0;

    bool operator==(const NodeCondition &) const = default;
};

/// A node, with what it says about its health.
struct NodeState
{
    Node node;
    QList<NodeCondition> conditions;
    qint64 createdAt = 0;

    bool operator==(const NodeState &) const = default;
};

/// Reads the nodes. It follows the rules of the interfaces in cluster.h.
class Nodes
{
public:
    virtual ~Nodes() = default;

    /// Reports all nodes by name whenever one changes, and keeps trying through any fault. It watches no pods, so
    /// Node::used is unknown.
    virtual void watchNodes(QObject *owner, std::function<void(const Listing<NodeState> &)> show) = 0;
};

} // namespace gpuperch
