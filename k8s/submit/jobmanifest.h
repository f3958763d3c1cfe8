#pragma once

#include "models/submit/clusterfacts.h"

#include <QJsonObject>

// A valid JobSpec as Kubernetes objects.

namespace gpuperch::k8s {

/// The user that a job runs as where the namespace forbids root and the spec names none.
inline constexpr int fallbackUser = 1000;

/// `sidecar` is TensorBoard's container, for the one case in which it cannot have a pod of its own.
[[nodiscard]] QJsonObject jobManifest(const JobSpec &spec, const ClusterFacts &facts, const QJsonObject &sidecar = {});
[[nodiscard]] QJsonObject claimManifest(const JobSpec &spec, qsizetype volumeIndex);

[[nodiscard]] QString accessModeName(AccessMode mode);

} // namespace gpuperch::k8s
