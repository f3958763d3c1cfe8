#pragma once

#include "models/submit/clusterfacts.h"
#include "models/submit/plan.h"

#include <QJsonObject>

// Which scheduler and queue take a job, and on which nodes it may run.

namespace gpuperch::k8s {

/// Refuses by name each flag whose scheduler the cluster lacks.
[[nodiscard]] Problems checkScheduling(const JobSpec &spec, const ClusterFacts &facts);
void addScheduling(QJsonObject &job, const JobSpec &spec, const ClusterFacts &facts);

/// Has the pod wait for a node that runs a pod with `labels`. The first of the pods that have them goes anywhere.
void requireNeighbour(QJsonObject &podSpec, const QJsonObject &labels);
/// Has the pod wait until a pod with `labels` has a node, and then go to any.
void requirePredecessor(QJsonObject &podSpec, const QJsonObject &labels);
void requireNode(QJsonObject &podSpec, const QString &node);
void preferNode(QJsonObject &podSpec, const QString &node);

} // namespace gpuperch::k8s
