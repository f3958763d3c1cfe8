#pragma once

#include "models/domain/fleetview.h"
#include "models/domain/queue.h"

#include <QHash>

namespace gpuperch {

/// Adds those whom no queue's own object lists: the jobs that a quota refuses, the jobs behind a KAI queue's pods and,
/// as a last queue, the jobs that wait for a node. Pure. `jobs` are by id, and cover `nameSpace` at least.
[[nodiscard]] QueueView withWaiters(QueueView view, const FleetView &fleet, const QHash<QString, JobPtr> &jobs,
                                    const QString &nameSpace);

/// Points into a QueueView.
struct QueuedJob
{
    const Queue *queue = nullptr;
    const Waiter *waiter = nullptr;
};

/// Each waiter once, nearest to starting first. Kueue's are in their cluster queue's order, but name their local queue.
[[nodiscard]] QList<QueuedJob> everyoneWaitingIn(const QueueView &view);

} // namespace gpuperch
