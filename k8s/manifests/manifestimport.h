#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch::k8s {

/// Submitter::planManifest() for Kubernetes' YAML and JSON. Pure. The objects stay as they are written, but for their
/// namespace and a Job's owner.
[[nodiscard]] Plan planManifest(const QString &text, const QString &nameSpace, bool isDemanded,
                                const ClusterFacts &facts);

} // namespace gpuperch::k8s
