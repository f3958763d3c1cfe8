#pragma once

#include "k8s/objects/queuerecords.h"

namespace gpuperch::k8s {

/// The place in line of a job that Kueue has not admitted. It points into the records that it was made from.
struct KueuePlace
{
    const WorkloadRecord *workload = nullptr;
    const Queue *localQueue = nullptr; ///< Null if there is none, or it cannot be seen.
    std::optional<int> position;       ///< Its position among all jobs that wait for the same cluster queue.
    Progress progress;
};

/// Returns whether `one` is ahead of `other`, by priority and then by time.
[[nodiscard]] bool standsAhead(const Waiter &one, const Waiter &other);
/// Returns the places of the workloads that Kueue has not admitted, sorted by standsAhead().
[[nodiscard]] QList<KueuePlace> kueuePlacesIn(const QueueRecords &records);

} // namespace gpuperch::k8s
