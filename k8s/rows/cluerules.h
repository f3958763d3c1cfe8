#pragma once

#include "k8s/objects/records.h"
#include "k8s/rows/devicecount.h"
#include "models/domain/fleetview.h"
#include "models/rules/diagnosis/logrules.h"

namespace gpuperch::k8s {

using Pods = std::vector<const PodRecord *>;
using Events = std::vector<const EventRecord *>;
/// Returns the events with a given EventRecord::subject.
using EventLookup = std::function<Events(const QString &)>;

/// Evidence about a pod beyond its own status. All but the first may be null, and are called only when they would
/// matter, so that their sources can start on demand.
struct DiagnosisSources
{
    EventLookup eventsAbout;
    std::function<const FleetView &()> fleet;
    std::function<LogFinding(const PodRecord &)> logOf;
    std::function<const DeviceClaims &()> devices;
};

/// Returns an EventLookup that searches `events`, which should be a short list.
[[nodiscard]] EventLookup lookupIn(Events events);

[[nodiscard]] Progress progressOf(const PodRecord &pod, const DiagnosisSources &clues);

/// Returns the problem in the newest warning that names one, among those last seen at or after `since`.
[[nodiscard]] std::optional<Progress> latestObstacle(const Events &events, qint64 since = 0);

/// Returns `refusal`, adding which other job's TensorBoard counts toward the exceeded quota, if one does.
[[nodiscard]] Progress withViewerQuotaHint(Progress refusal, const Job &job, const DiagnosisSources &clues);

} // namespace gpuperch::k8s
