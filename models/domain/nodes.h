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

/// A pod that runs on a node or is leaving it, and what would become of it if it were evicted.
struct NodePod
{
    enum Fate {
        Stays,    ///< It belongs to the node, as a DaemonSet's pod does, so a drain leaves it alone.
        Restarts, ///< Another pod takes its place.
        MayFail,  ///< That depends on its operator, or on how its fellow workers take the loss.
        Fails,    ///< Its job has no attempt left.
        Lost,     ///< Nothing owns it.
    };

    QString uid;
    QString nameSpace;
    QString name;
    QString controller; ///< The uid of what made it, if anything did.
    Fate fate = Lost;
    QStringList scratchFolders; ///< Where it has volumes that end with it.
    bool isInteractive = false; ///< Somebody may be working in it.
    bool isLeaving = false;
    double gpus = 0;
    PodNeeds needs;

    /// Returns whether evicting it loses more than the work since its last checkpoint.
    [[nodiscard]] bool needsConsent() const;
    /// Returns the fate for scripts, such as "Restarts". These names never change.
    [[nodiscard]] QString fateName() const;
};

/// Pods of a job that are alike.
struct PodGroupNeeds
{
    PodNeeds needs;
    qint64 count = 1;
};

[[nodiscard]] Error noSuchNode(const QString &name);

/// Reads the nodes. It follows the rules of the interfaces in cluster.h.
class Nodes
{
public:
    virtual ~Nodes() = default;

    /// Reports all nodes by name whenever one changes, and keeps trying through any fault. It watches no pods, so
    /// Node::used is unknown.
    virtual void watchNodes(QObject *owner, std::function<void(const Listing<NodeState> &)> show) = 0;
    /// Lists the pods of all namespaces that are on a node now. With `readsVolumes`, which takes more requests, their
    /// needs include the nodes that their volumes are tied to.
    virtual void listPods(const QString &node, bool readsVolumes, QObject *owner, Callback<QList<NodePod>> done) = 0;
    /// Reads what a job's pods ask of nodes, whether or not those pods exist yet.
    virtual void fetchNeeds(const JobRef &job, QObject *owner, Callback<QList<PodGroupNeeds>> done) = 0;
};

} // namespace gpuperch
