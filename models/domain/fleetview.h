#pragma once

#include "models/domain/jobfeed.h"
#include "models/domain/nodefit.h"

namespace gpuperch {

/// One term of a pod's required anti-affinity, which keeps the pods that it selects away from that pod.
struct AntiAffinity
{
    QString topologyKey; ///< It covers the nodes that have the same value for this label as the pod's own node.
    QList<LabelRule> selector;
    QStringList namespaces;
    std::optional<QList<LabelRule>> namespaceSelector; ///< Selects further namespaces by their labels.

    bool operator==(const AntiAffinity &) const = default;
};

/// A pod that has not ended. It holds what it asked for once it has a node.
struct PodLoad
{
    QString uid;
    QString nameSpace;
    QString name;
    QString node;
    QString nominatedNode; ///< Where the scheduler is making room for it.
    QString viewerOf;      ///< The job whose TensorBoard it serves, if any.
    QStringList claims;
    Amounts requests;
    double gpuFraction = 0;   ///< Its share of a GPU that the scheduler's reservation pod holds.
    bool holdsShares = false; ///< It is a reservation pod, which holds a GPU for others to share.
    bool usesDra = false;     ///< It claims devices that could not be counted.
    qint64 createdAt = 0;
    qint64 priority = 0;
    std::optional<PodNeeds> needs; ///< Set while it waits for a node and no queue holds it back.
    QString gpuResource;           ///< What its submitter said that its GPUs are called, if the name does not tell.
    QStringList deviceClaims;      ///< For the back end: what it claims through DRA.
    QList<AntiAffinity> antiAffinities;

    bool operator==(const PodLoad &) const = default;
};

/// The nodes and what runs on them, as far as the user may see.
struct FleetView
{
    std::optional<QList<Node>> nodes; ///< Sorted by name.
    QList<PodLoad> loads;             ///< The pods that have a node.
    QList<PodLoad> waiting;           ///< The pods without a node, in the scheduler's order.
    bool seesAllLoads = false;        ///< If false, the pods are those of one namespace, or none.
    FeedStatus status;                ///< A missing permission is not an error here.
    QMap<QString, QString> aliases;   ///< The plain resource name under which the nodes list a class of DRA devices.
    QStringList nodeIds;              ///< Unlike the nodes' names, these occur in no other cluster.
};

} // namespace gpuperch
