#pragma once

#include "models/domain/job.h"

namespace gpuperch::k8s {

/// Explains why a pod that asks for `gpus` waits, from the scheduler's message alone.
[[nodiscard]] Progress readSchedulerMessage(const QString &said, double gpus);

/// Explains a warning about a problem that shows in no status, such as a mount that keeps failing or a pod that a quota
/// refuses. The returned message is empty for any other warning.
[[nodiscard]] Progress readWarning(const QString &reason, const QString &said);

/// Explains why the kubelet or a controller stopped a pod, from its message.
[[nodiscard]] Progress readEviction(const QString &said);

/// Explains why a controller cannot create a pod.
[[nodiscard]] Progress readPodRefusal(const QString &said);

/// Explains which Secret, ConfigMap or key the kubelet cannot find, or else repeats the kubelet's message.
[[nodiscard]] Progress readConfigFault(const QString &said);

/// Reads an autoscaler's event about a pod. The message is empty if no node will come; nullopt is for any other event.
[[nodiscard]] std::optional<Progress> readScaling(const QString &reason, const QString &said);

/// Returns a sentence if the event says that KAI or Run:ai has preempted a workload, and otherwise an empty string.
[[nodiscard]] QString readPreemption(const QString &reason, const QString &said);

/// Returns what readSchedulerMessage() says of a pod that waits for the rest of its gang.
[[nodiscard]] QString gangSentence();

} // namespace gpuperch::k8s
