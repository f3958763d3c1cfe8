#include "models/rules/capacity/spells.h"

namespace gpuperch {

QList<GpuInterval> spellsOf(const Job &job, qint64 now)
{
    GpuInterval recorded;
    for (const GpuInterval &interval : job.past.intervals)
        recorded = {std::max(recorded.from, interval.from), std::max(recorded.to, interval.to)};
    QList<GpuInterval> intervals = job.past.intervals;
    for (const Replica &replica : job.replicas) {
        // Starts are by the cluster's clock, so they tell a pod that was recorded even if the recorder's clock was
        // wrong.
        const qint64 from = replica.startedAt <= recorded.from ? recorded.to : replica.startedAt;
        const qint64 to = replica.endedAt != 0 ? replica.endedAt : job.finishedAt != 0 ? job.finishedAt : now;
        if (replica.startedAt != 0 && replica.gpus > 0 && from < to)
            intervals.append({from, to, replica.gpus});
    }
    return intervals;
}

} // namespace gpuperch
