#pragma once

#include "k8s/objects/queuerecords.h"

namespace gpuperch::k8s {

/// Returns whether the user may patch an object. `resource` is "group/plural", and an empty name means all objects.
using MayPatch = std::function<bool(const QString &resource, const QString &nameSpace, const QString &name)>;

/// Joins the records into a QueueView, without I/O and leaving its status unset. A KAI queue's waiters are pods, which
/// withWaiters() turns into jobs.
[[nodiscard]] QueueView queueViewOf(const QueueRecords &records, const MayPatch &mayPatch);

} // namespace gpuperch::k8s
