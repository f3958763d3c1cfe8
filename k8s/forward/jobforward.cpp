#include "k8s/forward/jobforward.h"

#include "k8s/api/resource.h"
#include "k8s/forward/viewerrepair.h"
#include "k8s/labels.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// Long enough for the watch to show the effect of a repair, so that it is not made twice.
constexpr auto pauseAfterRepair = 2s;
constexpr auto pauseAfterRefusal = 15s;

bool isLasting(const Error &error)
{
    return error.kind == Error::Forbidden || error.kind == Error::Refused || error.kind == Error::BadInput;
}

} // namespace

JobForward::JobForward(ApiClient &client, Goal goal)
    : TunnelForward(client), m_goal(std::move(goal)), m_watch(mirrors(), m_goal.job)
{
    m_repairPause.setSingleShot(true);
    connect(&m_repairPause, &QTimer::timeout, this, [this] { mirrors().touch(); });
}

Destination JobForward::decide()
{
    if (const auto absent = m_watch.whileAbsent())
        return *absent;
    Surroundings now = m_watch.surroundings();
    if (m_goal.remotePort)
        return portDestination(now, *m_goal.remotePort);
    if (const auto unknown = now.job.usesViewer() ? addViewer(now) : std::nullopt)
        return *unknown;

    if (now.job.isStandaloneBoard ? now.job.row.progress.state != JobState::Suspended
                                  : now.viewer && !now.viewer->isStopped)
        m_jobSeenAwake = now.job.uid;
    now.mayWakeViewer = m_jobSeenAwake != now.job.uid;
    Destination destination = boardDestination(now);
    if (!destination.repair && !destination.resumesJob) {
        m_repairError.reset();
        return destination;
    }
    if (!m_goal.mayWrite)
        return endedBy({Error::Forbidden,
                        Tr::tr("This TensorBoard is not running, and starting it is not possible in read-only mode.")});
    repair(now, destination);
    if (m_repairError && isLasting(*m_repairError))
        return endedBy(*m_repairError);
    destination.status.error = m_repairError;
    return destination;
}

std::optional<Destination> JobForward::addViewer(Surroundings &now)
{
    const JobRef &job = m_goal.job;
    if (!m_viewers) {
        m_viewers = mirrors().add<ViewerRecord>(resource::deployments.named(job.nameSpace, viewerName(job.name)));
        m_viewerPods =
            mirrors().add<PodRecord>(resource::pods.labelled(job.nameSpace, label::viewerOf + u'=' + job.name));
    }
    const std::vector<const ViewerRecord *> viewers = m_viewers->records();
    const auto owned = std::ranges::find(viewers, now.job.uid, &ViewerRecord::ownerUid);
    now.viewer = owned == viewers.end() ? nullptr : *owned;
    now.viewerPods = m_viewerPods->records();
    return whileUnknown(combinedStatus({m_viewers, m_viewerPods}));
}

void JobForward::repair(const Surroundings &now, const Destination &destination)
{
    if (m_repairPause.isActive() || std::exchange(m_isRepairing, true))
        return;
    const auto finish = [this](const Result<Reply> &result) {
        m_isRepairing = false;
        m_repairError = result ? std::nullopt : std::optional(result.error());
        m_repairPause.start(m_repairError && isLasting(*m_repairError) ? pauseAfterRefusal : pauseAfterRepair);
        mirrors().touch();
    };
    const JobRef job = now.job.row.ref();
    if (destination.resumesJob)
        client().mergePatch(resource::jobs.path(job.nameSpace, job.name),
                            {{u"spec"_s, QJsonObject{{u"suspend"_s, false}}}}, this, finish);
    else
        repairViewer(client(), {job, *destination.repair, now.viewer ? std::optional(*now.viewer) : std::nullopt}, this,
                     finish);
}

} // namespace gpuperch::k8s
