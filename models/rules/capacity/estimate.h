#pragma once

#include "models/domain/fleetview.h"

#include <QHash>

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

/// Estimates when a node will have room for a pod and those `ahead` of it, from the time limits of its jobs and from
/// how long similar jobs took. It has no side effects. Returns nullopt if no node's jobs give enough evidence.
[[nodiscard]] std::optional<StartEstimate> estimateStart(const PodNeeds &needs, const QList<PodLoad> &ahead,
                                                         const FleetView &fleet, const QHash<QString, JobPtr> &jobs,
                                                         qint64 now);

} // namespace gpuperch
