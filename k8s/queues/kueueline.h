#pragma once

#include "k8s/objects/queuerecords.h"

namespace gpuperch::k8s {

/// Where a job that Kueue has not admitted stands. It points into the records that it was made from.
struct KueuePlace
{
    const WorkloadRecord *workload = nullptr;
    const Queue *localQueue = nullptr; ///< Null if there is none, or it cannot be seen.
    std::optional<int> position;       ///< Among all who wait for the same cluster queue.
    Progress progress;
};

/// By priority, and then by time. Pure.
[[nodiscard]] bool standsAhead(const Waiter &one, const Waiter &other);
/// In that order.
[[nodiscard]] QList<KueuePlace> kueuePlacesIn(const QueueRecords &records);

} // namespace gpuperch::k8s
