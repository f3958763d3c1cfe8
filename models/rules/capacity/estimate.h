#pragma once

#include "models/domain/fleetview.h"

#include <QHash>

namespace gpuperch {

/// In seconds from now.
struct StartEstimate
{
    qint64 earliest = 0;
    qint64 latest = 0;
    QString basis; ///< The evidence, in words.

    /// "in 10 m to 40 m", or "within 40 m".
    [[nodiscard]] QString text() const;
};

/// When a node will have room for a pod and for those `ahead` of it, going by the time limits of the jobs on it and
/// by how long similar jobs took. Pure. Nothing if no node's jobs give evidence enough.
[[nodiscard]] std::optional<StartEstimate> estimateStart(const PodNeeds &needs, const QList<Load> &ahead,
                                                         const FleetView &fleet, const QHash<QString, JobPtr> &jobs,
                                                         qint64 now);

} // namespace gpuperch
