#pragma once

#include "k8s/objects/queuerecords.h"

namespace gpuperch::k8s {

/// `resource` is "group/plural". An empty name stands for all of them.
using MayPatch = std::function<bool(const QString &resource, const QString &nameSpace, const QString &name)>;

/// Pure, and without a status. A KAI queue's waiters are pods, of which withWaiters() makes jobs.
[[nodiscard]] QueueView queueViewOf(const QueueRecords &records, const MayPatch &mayPatch);

} // namespace gpuperch::k8s
