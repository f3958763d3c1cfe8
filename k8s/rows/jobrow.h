#pragma once

#include "k8s/rows/cluerules.h"

namespace gpuperch::k8s {

/// Joins a workload with its pods, without I/O. `pods` is null when the user may not read them.
[[nodiscard]] Job jobRow(const JobRecord &job, const Pods *pods, const DiagnosisSources &clues);

[[nodiscard]] BoardState boardStateOf(const JobRecord &job, const Pods &jobPods, const Pods &viewerPods,
                                      const DiagnosisSources &clues);

/// Returns the most recently created pod that satisfies `wanted`, or null.
[[nodiscard]] const PodRecord *newestOf(const Pods &pods, const std::function<bool(const PodRecord &)> &wanted);

/// Returns the pod to connect to, or null: the furthest along and, among those, always the one of the lowest rank.
[[nodiscard]] const PodRecord *bestOf(const Pods &pods);

/// Returns whether `pod` failed, and a newer one of `pods` does its work.
[[nodiscard]] bool isSuperseded(const PodRecord &pod, const Pods &pods);

/// Merges the row of one more role's Job into the row of a distributed job.
void mergeRoleRow(Job &whole, const Job &part, const QString &role);

} // namespace gpuperch::k8s
