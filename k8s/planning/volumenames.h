#pragma once
#include "base/json.h"

namespace gpuperch::k8s {

/// Renames the volumes of the pod templates `before` and `after` as they are named in `original`, so that the three can
/// be compared. gpuperch names volumes by their position, and an original does not. A mount that has only moved is
/// moved in all three, and so keeps its subPath.
void alignVolumes(Json &original, Json &before, Json &after);

} // namespace gpuperch::k8s
