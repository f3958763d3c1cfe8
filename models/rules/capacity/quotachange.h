#pragma once

#include "models/domain/fleetview.h"
#include "models/domain/nodes.h"
#include "models/domain/quotacontrol.h"

#include <QHash>

namespace gpuperch {

/// The number of GPUs that a team is to have.
struct QuotaRequest
{
    QString team;
    qint64 gpus = 0;
    // Each of these is found out if it is empty.
    QString resource;
    QString queue; ///< The name of the quota or queue to change, or its qualifiedNameOf().
    QString flavor;
};

/// What a change of quota means for one waiting job.
struct WaiterOutlook
{
    enum Outcome {
        Starts,
        GetsQuota, ///< Whether a node has room is unknown.
        WaitsForNode,
        StillWaits,
        NeverFits, ///< It asks for more than the whole quota.
    };

    Waiter waiter;
    Outcome outcome = StillWaits;
    bool needsRetry = false; ///< A ResourceQuota has refused it, and would now let it pass.

    [[nodiscard]] QString title() const;
    /// Returns the outcome for scripts, such as "Starts". These names never change.
    [[nodiscard]] QString outcomeName() const;
};

struct QuotaChange
{
    QuotaRequest request;
    QList<GpuLimit> limits;        ///< Each of these is to become `request.gpus`, which it may be already.
    QList<WaiterOutlook> outlooks; ///< In the order in which they would be let in.
    QStringList notes;             ///< Who else is affected, what lowering does, and what else limits the team.

    /// Returns a sentence for each limit, such as "The quota a/gpus goes from 2 to 4 GPUs."
    [[nodiscard]] QStringList sentences() const;
};

/// The pods of waiting jobs, by JobRef::id.
using NeedsByJob = QHash<QString, QList<PodGroupNeeds>>;

/// Returns a name such as "quota/gpus", which tells a quota from a queue of the same name.
[[nodiscard]] QString qualifiedNameOf(const GpuLimit &limit);

/// Reads a number of GPUs as a user typed it.
[[nodiscard]] Result<qint64> parseQuotaGpus(const QString &text);

/// Returns the resource that "GPUs" means for a team.
[[nodiscard]] QString gpuResourceOf(const QString &team, const QList<Queue> &queues, const FleetView &fleet);

/// Finds what has to change for the request to hold, and what follows from that. `view` has been through withWaiters().
/// A job that `needs` lacks is judged by its GPUs alone.
[[nodiscard]] Result<QuotaChange> planQuotaChange(QuotaRequest request, const QueueView &view, const FleetView &fleet,
                                                  const NeedsByJob &needs = {});

} // namespace gpuperch
