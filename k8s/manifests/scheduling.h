#pragma once

#include "base/json.h"
#include "base/text.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

// Which scheduler and queue take a job, and on which nodes it may run.

namespace gpuperch::k8s {

inline constexpr auto volcanoQueueKey = "scheduling.volcano.sh/queue-name"_L1;

/// Returns a problem that names each flag whose scheduler the cluster lacks.
[[nodiscard]] Problems checkScheduling(const JobSpec &spec, const ClusterFacts &facts);
/// Returns whether the job goes to a scheduler whose preemptions look like failures.
[[nodiscard]] bool isPreemptedByDeletion(const JobSpec &spec, const ClusterFacts &facts);
void addScheduling(Json &job, const JobSpec &spec, const ClusterFacts &facts);

/// Makes the pod wait for a node that runs a pod with `labels`. The first of the pods that have them goes anywhere.
void requireNeighbour(Json &podSpec, const Json &labels);
/// Makes the pod wait until a pod with `labels` has a node. It may then go to any node.
void requirePredecessor(Json &podSpec, const Json &labels);
void requireNode(Json &podSpec, const QString &node);
void preferNode(Json &podSpec, const QString &node);
/// Keeps the pods of a template off `nodes`, whatever else its affinity allows.
void avoidNodes(Json &pod, const QStringList &nodes);

} // namespace gpuperch::k8s
