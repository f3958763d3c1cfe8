#pragma once

#include "models/domain/nodes.h"
#include "models/domain/utilisation.h"

#include <QHash>
#include <QSet>

namespace gpuperch {

/// How long a failure or an Xid counts as recent, in seconds.
inline constexpr qint64 recentTroubleSeconds = qint64(24) * 3600;

/// One thing that is wrong with a node.
struct NodeProblem
{
    enum Kind { NotReady, Condition, MissingGpus, Xid, RowRemapFailure, Heat, FailedJobs };

    Kind kind = Condition;
    /// Tells apart a node's problems of one kind: a condition's type, or a GPU's index. It stays the same for as long
    /// as the problem lasts.
    QString subject;
    bool isUnhealthy = false; ///< The node should get no more jobs. Otherwise this is only a notice.
    QString title;            ///< A few words, for a table.
    QString message;          ///< Plain sentences, which name neither the node nor a time.
    QString evidence;         ///< The cluster's own words, if any.
    qint64 since = 0;         ///< In seconds since the epoch; 0 if that is unknown. Of failures, the latest.
    bool mayBeOlder = false;  ///< It was already there at `since`, and nobody saw it begin.

    /// Returns the kind for scripts, such as "MissingGPUs". These names never change.
    [[nodiscard]] QString kindName() const;
    /// Returns a text such as "12 m ago" or "age unknown", or an empty one for a state that is simply the present.
    [[nodiscard]] QString ageText(qint64 now) const;
    bool operator==(const NodeProblem &) const = default;
};

/// A job that had a pod fail on a node.
struct NodeFailure
{
    JobPtr job;
    qint64 at = 0;
    QString message;
    bool blamesNode = false; ///< The failure itself points at the node.

    bool operator==(const NodeFailure &) const = default;
};

struct NodeHealth
{
    Node node;
    QString model;               ///< Such as "A100 80 GB"; empty if no label says.
    QList<NodeProblem> problems; ///< Those that make it unhealthy come first.
    QList<NodeFailure> failures; ///< The recent ones, newest first, and one for each job.
    std::optional<int> hottest;  ///< The temperature of its hottest GPU, in degrees Celsius.

    [[nodiscard]] bool isUnhealthy() const { return !problems.isEmpty() && problems.first().isUnhealthy; }
    bool operator==(const NodeHealth &) const = default;
};

/// All that is known about the nodes. Only `nodes` and `now` are needed.
struct NodeEvidence
{
    QList<NodeState> nodes;
    QList<GpuReading> readings;
    QHash<QString, JobPtr> jobs;
    QSet<QString> otherGpuNodes; ///< Nodes whose own objects do not show their GPUs, as under DRA.
    qint64 now = 0;
};

/// Judges each node that has, or should have, GPUs. The unhealthy ones come first, then those with notices, then the
/// other cordoned ones. Otherwise they keep the order of NodeEvidence::nodes.
[[nodiscard]] QList<NodeHealth> healthOfNodes(const NodeEvidence &evidence);

} // namespace gpuperch
