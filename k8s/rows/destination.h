#pragma once

#include "k8s/manifests/viewer.h"
#include "k8s/objects/podport.h"
#include "k8s/rows/jobrow.h"
#include "models/domain/forward.h"
#include "models/domain/jobfeed.h"

// These decide, without I/O, where a forward's connections go and what must be repaired first.

namespace gpuperch::k8s {

/// A job and its related records at one moment. It points into those records, which must outlive it.
struct JobSnapshot
{
    const JobRecord &job;
    Pods jobPods;
    Events events;
    const ViewerRecord *viewer = nullptr; ///< Null unless this very job owns the viewer.
    Pods viewerPods;
    bool mayWakeViewer = false; ///< A viewer that is stopped or deleted while in use stays so.
    Pods pendingPods;           ///< The pending pods of the whole namespace.
    qint64 time = 0;            ///< In seconds since the epoch.
};

struct Destination
{
    ForwardStatus status;
    PodPort target;
    std::optional<ViewerPlacement> repair; ///< The viewer must be created, woken, moved or pointed elsewhere.
    bool resumesJob = false;               ///< The job is a TensorBoard that was stopped.
    bool stopsViewer = false;              ///< The viewer is in another pod's way.
};

[[nodiscard]] Destination portDestination(const JobSnapshot &now, quint16 port);
[[nodiscard]] Destination boardDestination(const JobSnapshot &now);

/// Returns where a viewer's next pod should go.
[[nodiscard]] ViewerPlacement placementFor(const JobSnapshot &now);

/// Returns the destination for the best of `pods`, which belong to no job; see bestOf().
[[nodiscard]] Destination podDestination(const QString &nameSpace, const Pods &pods, quint16 port,
                                         const Events &events = {});
/// Returns a Locating destination until `status` is complete, and then nullopt. A stale store still knows where the pod
/// was, which is the best guess there is.
[[nodiscard]] std::optional<Destination> whileUnknown(const FeedStatus &status);
[[nodiscard]] Destination endedBy(const Error &error);

} // namespace gpuperch::k8s
