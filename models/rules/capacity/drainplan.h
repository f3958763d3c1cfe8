#pragma once

#include "models/domain/fleetview.h"
#include "models/domain/nodes.h"

#include <QHash>
#include <QSet>

namespace gpuperch {

/// What a drain does to one pod.
struct DrainEffect
{
    NodePod pod;
    QString job;   ///< As NAMESPACE/NAME: its job's name, or its own if it belongs to none that is known.
    QString owner; ///< Empty if unknown.
    QString title; ///< A few words, for a table.
    QString message;
};

/// What draining a node would do.
struct DrainPlan
{
    QString node;
    QList<DrainEffect> effects; ///< Those that lose something come first, then those with GPUs.
    int stayingCount = 0;       ///< The pods that belong to the node itself, and are left alone.

    /// Returns the uids of the pods that must not be evicted without the admin's consent.
    [[nodiscard]] QSet<QString> losses() const;
};

/// Says whom a drain of `node`, which has `pods`, affects and how. `jobs` is keyed by id.
[[nodiscard]] DrainPlan planDrain(const QString &node, const QList<NodePod> &pods, const FleetView &fleet,
                                  const QHash<QString, JobPtr> &jobs);

} // namespace gpuperch
