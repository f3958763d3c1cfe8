#pragma once

#include "k8s/forward/tunnel.h"
#include "k8s/jobs/jobrow.h"
#include "k8s/submit/viewer.h"
#include "models/boards/forward.h"

// Pure decisions of a forward: given what exists now, where do connections go, and what must be put right first?

namespace gpuperch::k8s {

struct Surroundings
{
    const JobRecord &job;
    Pods jobPods;
    Events events;
    const ViewerRecord *viewer = nullptr; ///< Only if this very job owns it.
    Pods viewerPods;
    bool mayWakeViewer = false; ///< One that is stopped while somebody watches stays stopped.
};

struct Destination
{
    ForwardStatus status;
    PodPort target;
    std::optional<ViewerPlacement> repair; ///< The viewer must be created, woken, moved or pointed elsewhere.
};

[[nodiscard]] Destination portDestination(const Surroundings &now, quint16 port);
[[nodiscard]] Destination boardDestination(const Surroundings &now);
/// Whether the job's TensorBoard is served by a viewer at present, rather than by the job's own pod.
[[nodiscard]] bool usesViewer(const JobRecord &job);

} // namespace gpuperch::k8s
