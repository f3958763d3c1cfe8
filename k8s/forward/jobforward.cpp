#include "k8s/forward/jobforward.h"

#include "base/json.h"
#include "k8s/api/resource.h"
#include "k8s/creation/viewerrepair.h"
#include "k8s/objects/labels.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// Long enough for the watch to show the effect of a repair, so that it is not made twice.
constexpr auto pauseAfterRepair = 2s;
constexpr auto pauseAfterRefusal = 15s;
constexpr auto replacementTime = 5s;

bool isLasting(const Error &error)
{
    return error.kind == Error::Forbidden || error.kind == Error::Refused || error.kind == Error::BadInput;
}

} // namespace

JobForward::JobForward(ApiClient &client, Cache &cache, Goal goal)
    : TunnelForward(client, cache), m_goal(std::move(goal)), m_watch(watches(), m_goal.job)
{
    m_repairPause.setSingleShot(true);
    connect(&m_repairPause, &QTimer::timeout, this, [this] { watches().touch(); });
    // Two of the decisions depend on the time.
    connect(&m_clock, &QTimer::timeout, this, [this] { watches().touch(); });
}

Destination JobForward::decide()
{
    if (const auto absent = m_watch.destinationIfMissing())
        return *absent;
    JobSnapshot now = m_watch.snapshot();
    if (m_goal.remotePort)
        return portDestination(now, *m_goal.remotePort);
    if (const auto unknown = now.job.usesViewer() ? addViewer(now) : std::nullopt)
        return *unknown;

    noteWhetherAwake(now);
    if (now.job.usesViewer() && !now.viewer && !now.mayWakeViewer && !m_replacementDue.hasExpired())
        return {{ForwardStatus::Scheduling, Tr::tr("Looking for TensorBoard.")}};
    Destination destination = boardDestination(now);
    if (!destination.repair && !destination.resumesJob && !destination.stopsViewer) {
        m_repairError.reset();
        return destination;
    }
    // A viewer that answers is only better off elsewhere, so nothing depends on that succeeding.
    if (destination.status.stage == ForwardStatus::Open) {
        if (m_goal.mayWrite && !m_repairError)
            repair(now, destination);
        return destination;
    }
    if (!m_goal.mayWrite)
        return endedBy({Error::Forbidden,
                        Tr::tr("This TensorBoard is not running, and starting it is not possible in read-only mode.")});
    repair(now, destination);
    if (m_repairError && isLasting(*m_repairError))
        return endedBy(*m_repairError);
    // The forward's owner may end it as soon as it hears, which would cancel the request.
    if (destination.stopsViewer) {
        m_farewell = destination.status.error;
        return {{ForwardStatus::Scheduling, Tr::tr("Stopping TensorBoard, because a job needs its storage (claim).")}};
    }
    destination.status.error = m_repairError;
    return destination;
}

void JobForward::noteWhetherAwake(JobSnapshot &now)
{
    if (now.job.isStandaloneBoard ? now.job.row.progress.state != JobState::Suspended
                                  : now.viewer && !now.viewer->isStopped)
        m_jobSeenAwake = now.job.uid;
    // A viewer that ended by itself was stopped by nobody. It may have done so while this computer slept.
    const auto isLive = [](const StoreBase *source) { return source->status().state == FeedStatus::Live; };
    if (now.viewer && !now.viewer->isStopped && (now.viewer->hasEnded || !std::ranges::all_of(m_viewerSources, isLive)))
        m_jobSeenAwake.clear();
    now.mayWakeViewer = m_jobSeenAwake != now.job.uid;
}

std::optional<Destination> JobForward::addViewer(JobSnapshot &now)
{
    const JobRef &job = m_goal.job;
    if (m_viewerSources.isEmpty()) {
        for (const QString &path : viewerCollections(job))
            m_viewerSources.append(watches().add<ViewerRecord>(path));
        m_viewerPods =
            watches().add<PodRecord>(resource::pods.labelled(job.nameSpace, label::viewerOf + u'=' + job.name));
        m_pendingPods = watches().add<PodRecord>(resource::pods.selected(job.nameSpace, u"status.phase=Pending"_s));
        m_clock.start(replacementTime);
    }
    const bool hadViewer = viewerAmong(m_viewers, now.job.uid);
    m_viewers.clear();
    for (const Store<ViewerRecord> *source : std::as_const(m_viewerSources))
        std::ranges::transform(source->records(), std::back_inserter(m_viewers),
                               [](const auto *each) { return *each; });
    now.viewer = viewerAmong(m_viewers, now.job.uid);
    if (hadViewer && !now.viewer)
        m_replacementDue.setRemainingTime(replacementTime);
    // The pods of a viewer that has been replaced are not deleted at the same moment.
    std::ranges::copy_if(m_viewerPods->records(), std::back_inserter(now.viewerPods), [&now](const PodRecord *pod) {
        return now.viewer && pod->viewing->pathPrefix == now.viewer->sharedPrefix;
    });
    now.pendingPods = m_pendingPods->records();
    now.time = QDateTime::currentSecsSinceEpoch();
    if (m_farewell && now.viewer && now.viewer->isStopped)
        return endedBy(*m_farewell);
    return whileUnknown(combinedStatus({m_viewerSources.first(), m_viewerSources.last(), m_viewerPods}));
}

void JobForward::repair(const JobSnapshot &now, const Destination &destination)
{
    if (m_repairPause.isActive() || std::exchange(m_isRepairing, true))
        return;
    const auto finish = [this](const Result<Reply> &result) {
        m_isRepairing = false;
        m_repairError = result ? std::nullopt : std::optional(result.error());
        m_repairPause.start(m_repairError && isLasting(*m_repairError) ? pauseAfterRefusal : pauseAfterRepair);
        watches().touch();
    };
    const JobRef job = now.job.row.ref();
    if (destination.stopsViewer)
        stopServer(client(), viewerPath(job, *now.viewer), now.viewer->isJob, now.viewer->isQueued, this, finish);
    else if (destination.resumesJob)
        client().mergePatch(resource::jobs.path(job.nameSpace, job.name), {{u"spec"_s, Json{{"suspend", false}}}}, this,
                            finish);
    else
        repairViewer(client(), {job, *destination.repair, now.viewer ? std::optional(*now.viewer) : std::nullopt}, this,
                     finish);
}

} // namespace gpuperch::k8s
