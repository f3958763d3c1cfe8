#pragma once
#include "base/json.h"

namespace gpuperch::k8s {

/// Our volumes are named by their position, which an original's are not. This gives those of the pod templates
/// `before` and `after` the names that they have in `original`, so that the three can be compared. A mount that has
/// only moved is moved in all three, and so keeps its subPath.
void alignVolumes(Json &original, Json &before, Json &after);

} // namespace gpuperch::k8s
