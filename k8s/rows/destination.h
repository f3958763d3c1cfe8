#pragma once

#include "k8s/manifests/viewer.h"
#include "k8s/objects/podport.h"
#include "k8s/rows/jobrow.h"
#include "models/domain/forward.h"
#include "models/domain/jobfeed.h"

// Pure decisions of a forward: given what exists now, where do connections go, and what must be put right first?

namespace gpuperch::k8s {

struct JobSnapshot
{
    const JobRecord &job;
    Pods jobPods;
    Events events;
    const ViewerRecord *viewer = nullptr; ///< Only if this very job owns it.
    Pods viewerPods;
    bool mayWakeViewer = false; ///< One that is stopped or deleted while somebody watches stays so.
    Pods pendingPods;           ///< Of the whole namespace.
    qint64 time = 0;            ///< In seconds since the epoch.
};

struct Destination
{
    ForwardStatus status;
    PodPort target;
    std::optional<ViewerPlacement> repair; ///< The viewer must be created, woken, moved or pointed elsewhere.
    bool resumesJob = false;               ///< The job is a TensorBoard that was stopped.
    bool stopsViewer = false;              ///< It is in another pod's way.
};

[[nodiscard]] Destination portDestination(const JobSnapshot &now, quint16 port);
[[nodiscard]] Destination boardDestination(const JobSnapshot &now);

/// Where a viewer's next pod should go.
[[nodiscard]] ViewerPlacement placementFor(const JobSnapshot &now);

/// To the best of some pods that belong to no job.
[[nodiscard]] Destination podDestination(const QString &nameSpace, const Pods &pods, quint16 port,
                                         const Events &events = {});
/// Nothing once `status` is complete. A stale mirror still knows where the pod was, which is the best guess there is.
[[nodiscard]] std::optional<Destination> whileUnknown(const FeedStatus &status);
[[nodiscard]] Destination endedBy(const Error &error);

} // namespace gpuperch::k8s
