#pragma once

#include "models/domain/nodes.h"

namespace gpuperch {

/// Why the user may not act on nodes. A text is empty if the action is allowed.
struct NodeDenials
{
    QString cordon;
    QString drain;
};

/// Changes nodes. It follows the rules of the interfaces in cluster.h.
class NodeControl
{
public:
    virtual ~NodeControl() = default;

    virtual void fetchDenials(QObject *owner, Callback<NodeDenials> done) = 0;
    /// A cordoned node gets no new pods, and keeps those that it has.
    virtual void setCordoned(const QString &node, bool isCordoned, QObject *owner, Callback<void> done) = 0;
    /// Asks the cluster to stop this very pod. It reports an empty text if the pod is leaving or gone, and a sentence
    /// if a disruption budget forbids that for now.
    virtual void evict(const NodePod &pod, QObject *owner, Callback<QString> done) = 0;
};

} // namespace gpuperch
