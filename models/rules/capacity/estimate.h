#pragma once

#include "models/rules/capacity/jobevidence.h"

#include <span>

namespace gpuperch {

/// When a waiting job is expected to start, in seconds from now.
struct StartEstimate
{
    qint64 earliest = 0;
    qint64 latest = 0;
    QString basis; ///< The evidence, in words.

    /// Returns a text such as "in 10 m to 40 m" or "within 40 m".
    [[nodiscard]] QString text() const;
};

/// Estimates when nodes will have room, from the time limits of their jobs and from how long similar jobs took. It has
/// no side effects. `fleet` must outlive it, and must not change meanwhile.
class StartEstimator
{
public:
    StartEstimator(const FleetView &fleet, const JobEvidence &jobs, qint64 now);

    /// Returns when a node will have room for a pod and those `ahead` of it, or nullopt if no node's jobs give enough
    /// evidence.
    [[nodiscard]] std::optional<StartEstimate> estimate(const PodNeeds &needs,
                                                        std::span<const PodLoad> ahead = {}) const;

private:
    const FleetView &m_fleet;
    QHash<QString, QList<Departure>> m_departuresByNode;
};

/// Returns whether a pod waits that some node could take later, and so whether there is any start to estimate.
[[nodiscard]] bool hasStartToEstimate(const FleetView &fleet);

} // namespace gpuperch
