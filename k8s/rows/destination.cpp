#include "k8s/rows/destination.h"

#include "k8s/manifests/bucketlogs.h"
#include "k8s/objects/messagerules.h"

namespace gpuperch::k8s {
namespace {

// In seconds. Moving a viewer reloads its page, which would be a nuisance just as the last points arrive.
constexpr qint64 timeBesideEndedTrainer = 600;

Destination ended(const QString &message)
{
    return endedBy({Error::Refused, message});
}

Destination stopped()
{
    return ended(Tr::tr("This TensorBoard was stopped. Connect again to start it."));
}

ForwardStatus waitingFor(const Progress &progress, bool isPulling)
{
    const bool isPlaced = progress.state != JobState::Pending && progress.state != JobState::Queued
                          && progress.state != JobState::Suspended;
    ForwardStatus status{isPlaced ? ForwardStatus::Starting : ForwardStatus::Scheduling, progress.message};
    if (progress.reason == Reason::ImagePull || (isPlaced && isPulling && progress.reason == Reason::None))
        status.stage = ForwardStatus::Pulling;
    if (status.message.isEmpty() && isPlaced)
        status.message =
            isPulling ? Tr::tr("Pulling the image. A large one can take minutes.") : Tr::tr("Starting the container.");
    if (progress.state == JobState::Suspended)
        status.message = Tr::tr("The job is suspended.");

    const auto passing = {Reason::None, Reason::InsufficientGPUs, Reason::Unschedulable, Reason::WaitingInQueue};
    if (std::ranges::find(passing, progress.reason) == passing.end())
        status.error = Error{Error::Refused, progress.message, progress.evidence};
    return status;
}

Destination toward(const QString &nameSpace, const PodRecord &pod, quint16 port, const Events &events)
{
    if (pod.progress.state == JobState::Running)
        return {{ForwardStatus::Open}, {nameSpace, pod.name, pod.uid, port}};
    const EventLookup eventsAbout = lookupIn(events);
    return {
        waitingFor(progressOf(pod, {eventsAbout}), std::ranges::any_of(eventsAbout(pod.uid), &EventRecord::isPull))};
}

Progress jobProgress(const JobSnapshot &now)
{
    return jobRow(now.job, &now.jobPods, {lookupIn(now.events)}).progress;
}

/// The pod that cannot start because the viewer has its claim, if there is one.
const PodRecord *blockedBy(const PodRecord &viewerPod, const JobSnapshot &now)
{
    const auto isBlocked = [&](const PodRecord *pod) {
        if (pod->viewing || pod->node == viewerPod.node
            || std::ranges::find_first_of(pod->claims, now.viewer->claims) == pod->claims.end())
            return false;
        const Progress progress = progressOf(*pod, {lookupIn(now.events)});
        return progress.reason == Reason::VolumeBusy
               && (!pod->node.isEmpty() || progress.evidence.contains("ReadWriteOncePod"_L1));
    };
    const auto isBeside = [&viewerPod](const PodRecord *pod) { return pod->isActive() && pod->node == viewerPod.node; };
    const auto blocked = std::ranges::find_if(now.pendingPods, isBlocked);
    return blocked == now.pendingPods.end() || std::ranges::any_of(now.jobPods, isBeside) ? nullptr : *blocked;
}

// An autoscaler cannot move a pod that must be beside another that has gone.
bool keepsItsNode(const JobSnapshot &now)
{
    const Job &job = now.job.row;
    const bool neverEnds = !now.viewer->isJob && now.viewer->sharedPrefix.isEmpty();
    return (now.viewer->needsTrainer || neverEnds) && hasEnded(job.progress.state)
           && now.time - job.finishedAt >= timeBesideEndedTrainer;
}

Destination viewerDestination(const JobSnapshot &now)
{
    const ViewerRecord *viewer = now.viewer;
    if ((!viewer || viewer->isStopped) && !now.mayWakeViewer)
        return stopped();

    const PodRecord *pod = bestOf(now.viewerPods);
    const ViewerPlacement placement = placementFor(now);
    const bool isUnplaced = !pod || pod->node.isEmpty();
    const bool isStranded =
        viewer && viewer->needsTrainer && isUnplaced && placement.kind != ViewerPlacement::BesideTrainer;
    const PodRecord *blocked = viewer && !isUnplaced ? blockedBy(*pod, now) : nullptr;
    if (blocked && blocked->ownerKey != now.job.uid) {
        Destination yielding = ended(Tr::tr("TensorBoard was stopped, because the pod %1 needs its storage (claim). "
                                            "Connect again once that pod runs.")
                                         .arg(blocked->name));
        yielding.stopsViewer = true;
        return yielding;
    }
    if (!viewer || viewer->isStopped || viewer->hasEnded || viewer->logDir != now.job.row.logDir
        || viewer->bucket != now.job.bucket || isStranded || blocked)
        return {{ForwardStatus::Scheduling, Tr::tr("Setting up TensorBoard.")}, {}, placement};

    // A Deployment says so in its status, and a Job in an event.
    const QString refusal = viewer->isJob
                                ? latestObstacle(lookupIn(now.events)(viewer->uid)).value_or(Progress()).evidence
                                : viewer->refusal;
    if (!pod && !refusal.isEmpty()) {
        const QString message =
            Tr::tr("The cluster refuses to create TensorBoard's pod. %1").arg(readPodRefusal(refusal).message);
        return {{ForwardStatus::Scheduling, message, Error{Error::Refused, message, refusal}}};
    }
    const PodRecord *trainer = bestOf(now.jobPods);
    if (isUnplaced && viewer->needsTrainer && (!trainer || trainer->node.isEmpty())) {
        Destination waiting{waitingFor(jobProgress(now), false)};
        waiting.status.message = Tr::tr("TensorBoard starts when the job does. %1").arg(waiting.status.message);
        return waiting;
    }
    Destination destination = podDestination(now.job.row.nameSpace, now.viewerPods, BoardCommand().port, now.events);
    if (destination.status.stage == ForwardStatus::Open && keepsItsNode(now))
        destination.repair = placement;
    return destination;
}

Destination standaloneDestination(const JobSnapshot &now, quint16 port)
{
    const Progress &progress = now.job.row.progress;
    const PodRecord *last = newestOf(now.jobPods, [](const PodRecord &) { return true; });
    const bool hasIdledOut = hasEnded(progress.state) && last && last->progress.state == JobState::Succeeded;
    if (progress.reason == Reason::DeadlineExceeded || hasIdledOut)
        return ended(Tr::tr("This TensorBoard has expired. Open it again from its jobs or its volume."));
    if (progress.state != JobState::Suspended)
        return portDestination(now, port);
    return now.mayWakeViewer
               ? Destination{.status = {ForwardStatus::Scheduling, Tr::tr("Waking TensorBoard.")}, .resumesJob = true}
               : stopped();
}

} // namespace

Destination portDestination(const JobSnapshot &now, quint16 port)
{
    const Progress progress = jobProgress(now);
    if (progress.state == JobState::Deleting)
        return ended(Tr::tr("The job %1 is being deleted.").arg(now.job.row.name));
    if (hasEnded(progress.state))
        return ended(Tr::tr("The job %1 has ended, so there is nothing to connect to. %2")
                         .arg(now.job.row.name, progress.message)
                         .trimmed());
    const PodRecord *pod = bestOf(now.jobPods);
    return pod ? toward(now.job.row.nameSpace, *pod, port, now.events) : Destination{waitingFor(progress, false)};
}

Destination boardDestination(const JobSnapshot &now)
{
    const JobRecord &job = now.job;
    if (!job.row.hasBoard)
        return ended(Tr::tr("The job %1 has no TensorBoard. Give it a logs directory to get one.").arg(job.row.name));

    const BoardCommand inPod = job.boardInPod.value_or(BoardCommand());
    Destination destination = job.usesViewer()        ? viewerDestination(now)
                              : job.isStandaloneBoard ? standaloneDestination(now, inPod.port)
                                                      : portDestination(now, inPod.port);
    destination.status.logDir = job.row.logDir;
    destination.status.belongsToJob = !job.isStandaloneBoard;
    if (!job.usesViewer())
        destination.status.pathPrefix = inPod.pathPrefix;
    else if (now.viewer)
        destination.status.pathPrefix = now.viewer->sharedPrefix;
    // Some versions do not even start on a bucket that they cannot read.
    if (std::optional<Error> &error = destination.status.error)
        error = bucketComplaintIn(error->detail).value_or(*error);
    return destination;
}

// With its pods gone, as when it is over or suspended, there is nothing for a viewer to be scheduled beside.
ViewerPlacement placementFor(const JobSnapshot &now)
{
    const JobState state = now.job.row.progress.state;
    if (!hasEnded(state) && state != JobState::Suspended)
        return {ViewerPlacement::BesideTrainer};
    const PodRecord *last = newestOf(now.jobPods, [](const PodRecord &pod) { return !pod.node.isEmpty(); });
    return last ? ViewerPlacement{ViewerPlacement::OnNode, last->node} : ViewerPlacement{ViewerPlacement::Anywhere};
}

Destination podDestination(const QString &nameSpace, const Pods &pods, quint16 port, const Events &events)
{
    const PodRecord *pod = bestOf(pods);
    // A container that has just failed is about to be restarted.
    if (!pod)
        pod = newestOf(pods,
                       [](const PodRecord &each) { return !each.isDeleting && each.progress.reason != Reason::None; });
    return pod ? toward(nameSpace, *pod, port, events)
               : Destination{{ForwardStatus::Scheduling, Tr::tr("Waiting for TensorBoard's pod.")}};
}

std::optional<Destination> whileUnknown(const FeedStatus &status)
{
    if (status.isComplete())
        return std::nullopt;
    return Destination{{ForwardStatus::Locating, Tr::tr("Asking the cluster."), status.error}};
}

Destination endedBy(const Error &error)
{
    return {{ForwardStatus::Ended, error.message, error}};
}

} // namespace gpuperch::k8s
