#pragma once

#include "k8s/objects/records.h"
#include "models/domain/fleetview.h"
#include "models/rules/diagnosis/logrules.h"

namespace gpuperch::k8s {

using Pods = std::vector<const PodRecord *>;
using Events = std::vector<const EventRecord *>;
/// The events with a given EventRecord::subject.
using EventLookup = std::function<Events(const QString &)>;

/// What lies beyond a pod's own status. The last two may be absent, and are called only when they would matter, so
/// that their sources can start on demand.
struct Clues
{
    EventLookup eventsAbout;
    std::function<const FleetView &()> fleet;
    std::function<LogFinding(const PodRecord &)> logOf;
};

/// A lookup in a short list.
[[nodiscard]] EventLookup lookupIn(Events events);

[[nodiscard]] Progress progressOf(const PodRecord &pod, const Clues &clues);

/// The newest obstacle that warnings name, of those since a moment.
[[nodiscard]] std::optional<Progress> latestObstacle(const Events &events, qint64 since = 0);

/// Adds the TensorBoard that uses up a quota, if one does.
[[nodiscard]] Progress blamingViewer(Progress refusal, const Job &job, const Clues &clues);

} // namespace gpuperch::k8s
