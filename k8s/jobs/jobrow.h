#pragma once

#include "k8s/jobs/records.h"

#include <functional>

namespace gpuperch::k8s {

using Pods = std::vector<const PodRecord *>;
using Events = std::vector<const EventRecord *>;
/// The events about the object with a given uid.
using EventLookup = std::function<Events(const QString &)>;

/// A pod's progress, with the obstacle that only its events name.
[[nodiscard]] Progress progressOf(const PodRecord &pod, const EventLookup &eventsAbout);

/// Joins a Job with its own pods and events. Pure. `pods` is null when the user may not read them.
[[nodiscard]] Job jobRow(const JobRecord &job, const Pods *pods, const EventLookup &eventsAbout);

/// The most recently created pod that satisfies `wanted`, or null.
[[nodiscard]] const PodRecord *newestOf(const Pods &pods, const std::function<bool(const PodRecord &)> &wanted);

/// A lookup in a short list.
[[nodiscard]] EventLookup lookupIn(Events events);

/// Takes the row of one more role's Job into that of a distributed job.
void absorb(Job &whole, const Job &part, const QString &role);

/// Parameter servers never exit, so somebody must remove them once the job is over.
[[nodiscard]] bool isIdleServer(const JobRecord &part, const Job &whole);

} // namespace gpuperch::k8s
