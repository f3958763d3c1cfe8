#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch::k8s {

/// Implements Submitter::planManifest() for Kubernetes' YAML and JSON, without I/O. The objects stay as they are
/// written, except for their namespace and a Job's owner.
[[nodiscard]] Plan planManifest(const QString &text, const QString &nameSpace, bool isDemanded,
                                const ClusterFacts &facts);

} // namespace gpuperch::k8s
