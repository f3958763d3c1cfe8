#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

// Our own pods, which serve TensorBoards and files, must be admitted and start wherever the user's job does.

/// Brings a container's CPU and memory within the namespace's LimitRanges.
void fitToLimitRanges(Json &container, const ClusterFacts &facts);

/// Adapts the template of one of our pods. `lenders` are pods or templates that mount the same volumes.
void adaptHelperPod(Json &pod, const ClusterFacts &facts, const QList<Json> &lenders);

} // namespace gpuperch::k8s
