#pragma once

#include "models/domain/fleetview.h"
#include "models/domain/queue.h"

#include <QHash>

namespace gpuperch {

/// Returns `view` with the waiters that no queue's own object lists: the jobs that a quota refuses, the jobs behind a
/// KAI queue's pods and, as a last queue, the jobs that wait for a node. It has no side effects. `jobs` is keyed by id,
/// and covers at least `nameSpace`.
[[nodiscard]] QueueView withWaiters(QueueView view, const FleetView &fleet, const QHash<QString, JobPtr> &jobs,
                                    const QString &nameSpace);

/// A waiter and its queue. It points into a QueueView, which must outlive it.
struct QueuedJob
{
    const Queue *queue = nullptr;
    const Waiter *waiter = nullptr;
};

/// Returns each waiter once, nearest to starting first. Kueue's are in their cluster queue's order, but name their
/// local queue.
[[nodiscard]] QList<QueuedJob> everyoneWaitingIn(const QueueView &view);

} // namespace gpuperch
