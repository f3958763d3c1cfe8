#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/nodes.h"

namespace gpuperch::k8s {

/// A pod on a node, with what is needed to tell its fate.
struct NodePodRecord
{
    NodePod pod;     ///< If `jobName` is set, its fate is only a cautious guess until fateUnder() has judged it.
    QString jobName; ///< The batch Job that owns it, if that decides its fate.
    qint64 indexFailures = 0;
    QStringList claims;
    bool hasEnded = false;
    qint64 releasedAt = 0; ///< When it was deleted, if its node has let go of it and only finalizers keep it.

    /// Returns whether a drain can ignore it. A pod that has ended holds nothing, and its log may still be wanted.
    [[nodiscard]] bool isSettled(qint64 now) const;

    [[nodiscard]] static NodePodRecord decode(const JsonView &pod);
};

/// Returns what becomes of the Job `job` when `evictedCount` of its pods are evicted, `record` among them.
[[nodiscard]] NodePod::Fate fateUnder(const JsonView &job, const NodePodRecord &record, qint64 evictedCount);

} // namespace gpuperch::k8s
