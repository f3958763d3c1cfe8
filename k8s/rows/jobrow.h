#pragma once

#include "k8s/rows/cluerules.h"

namespace gpuperch::k8s {

/// Joins a workload with its pods. Pure. `pods` is null when the user may not read them.
[[nodiscard]] Job jobRow(const JobRecord &job, const Pods *pods, const Clues &clues);

[[nodiscard]] BoardState boardStateOf(const JobRecord &job, const Pods &jobPods, const Pods &viewerPods,
                                      const Clues &clues);

/// The most recently created pod that satisfies `wanted`, or null.
[[nodiscard]] const PodRecord *newestOf(const Pods &pods, const std::function<bool(const PodRecord &)> &wanted);

/// The one to connect to: the furthest along, and among those always the same, which is the lowest rank. May be null.
[[nodiscard]] const PodRecord *bestOf(const Pods &pods);

/// Whether it failed, and a newer one of `pods` does its work.
[[nodiscard]] bool isSuperseded(const PodRecord &pod, const Pods &pods);

/// Takes the row of one more role's Job into that of a distributed job.
void absorb(Job &whole, const Job &part, const QString &role);

} // namespace gpuperch::k8s
