#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

// Which scheduler and queue take a job, and on which nodes it may run.

namespace gpuperch::k8s {

/// Refuses by name each flag whose scheduler the cluster lacks.
[[nodiscard]] Problems checkScheduling(const JobSpec &spec, const ClusterFacts &facts);
void addScheduling(Json &job, const JobSpec &spec, const ClusterFacts &facts);

/// Has the pod wait for a node that runs a pod with `labels`. The first of the pods that have them goes anywhere.
void requireNeighbour(Json &podSpec, const Json &labels);
/// Has the pod wait until a pod with `labels` has a node, and then go to any.
void requirePredecessor(Json &podSpec, const Json &labels);
void requireNode(Json &podSpec, const QString &node);
void preferNode(Json &podSpec, const QString &node);

} // namespace gpuperch::k8s
