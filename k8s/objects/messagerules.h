#pragma once

#include "models/domain/job.h"

namespace gpuperch::k8s {

/// From the scheduler's words alone, for a pod that asks for `gpus`.
[[nodiscard]] Progress readSchedulerMessage(const QString &said, double gpus);

/// What a warning says about an obstacle that shows in no status, such as a mount that keeps failing or a pod that a
/// quota refuses. The message is empty for any other warning.
[[nodiscard]] Progress readWarning(const QString &reason, const QString &said);

/// From the kubelet's or a controller's words on a pod that it stopped.
[[nodiscard]] Progress readEviction(const QString &said);

/// Why a controller cannot create a pod.
[[nodiscard]] Progress readPodRefusal(const QString &said);

/// For a Secret, ConfigMap or key that the kubelet cannot find, or else in the kubelet's own words.
[[nodiscard]] Progress readConfigFault(const QString &said);

} // namespace gpuperch::k8s
