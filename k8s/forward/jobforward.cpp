#include "k8s/forward/jobforward.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/forward/viewerrepair.h"
#include "k8s/jobs/kubejobs.h"
#include "k8s/labels.h"
#include "models/submit/inputrules.h"

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

// Long enough for the watch to show the effect of a repair, so that it is not made twice.
constexpr auto pauseAfterRepair = 2s;
constexpr auto pauseAfterRefusal = 15s;

QString named(const Resource &kind, const QString &nameSpace, const QString &name)
{
    return withQuery(kind.path(nameSpace), "fieldSelector", "metadata.name="_L1 + name);
}

// A stale mirror still knows where the pod was, which is the best guess there is.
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

bool isLasting(const Error &error)
{
    return error.kind == Error::Forbidden || error.kind == Error::Refused || error.kind == Error::BadInput;
}

} // namespace

Result<Forward *> JobForward::open(ApiClient &client, const Goal &goal, quint16 localPort, QObject *owner)
{
    // The name goes into selectors, which have a syntax of their own.
    if (!isObjectName(goal.job.name))
        return failure(noSuchJob(goal.job));
    auto tunnel = std::make_unique<Tunnel>(client);
    return tunnel->listen(localPort).map(
        [&](quint16 port) -> Forward * { return new JobForward(client, goal, std::move(tunnel), port, owner); });
}

JobForward::JobForward(ApiClient &client, Goal goal, std::unique_ptr<Tunnel> tunnel, quint16 localPort, QObject *owner)
    : Forward(owner),
      m_client(client),
      m_goal(std::move(goal)),
      m_tunnel(client.network().adopt(std::move(tunnel))),
      m_localPort(localPort)
{
    connect(m_tunnel.get(), &Tunnel::connectionFailed, this, &Forward::connectionFailed);
    for (QTimer *timer : {&m_soon, &m_repairPause}) {
        timer->setSingleShot(true);
        connect(timer, &QTimer::timeout, this, &JobForward::reconsider);
    }

    const JobRef &job = m_goal.job;
    m_jobs = mirror<JobRecord>(named(resource::jobs, job.nameSpace, job.name));
    m_jobPods = mirror<PodRecord>(podsOfJobs(job.nameSpace, job.name));
    m_warnings = mirror<EventRecord>(warningsIn(job.nameSpace));
    m_pulls =
        mirror<EventRecord>(withQuery(resource::events.path(job.nameSpace), "fieldSelector", u"reason=Pulling"_s));
    reconsider();
}

JobForward::~JobForward()
{
    // At once, so that the port is free on return and nothing outlives the client.
    m_client.network().destroyNow(std::move(m_tunnel));
}

template <typename Record>
std::unique_ptr<Mirror<Record>> JobForward::mirror(const QString &path)
{
    auto result =
        std::make_unique<Mirror<Record>>(m_client, path, [this](const Record *, const Record *) { m_soon.start(); });
    connect(result.get(), &ListWatch::statusChanged, &m_soon, qOverload<>(&QTimer::start));
    return result;
}

void JobForward::reconsider()
{
    const Destination destination = decide();
    QMetaObject::invokeMethod(m_tunnel.get(),
                              [tunnel = m_tunnel.get(), target = destination.target] { tunnel->setTarget(target); });
    setStatus(destination.status);
}

Destination JobForward::decide()
{
    if (const auto unknown = whileUnknown(combinedStatus({m_jobs.get(), m_jobPods.get()})))
        return *unknown;
    const std::vector<const JobRecord *> jobs = m_jobs->records();
    if (jobs.empty())
        return endedBy(m_sawJob ? Error{Error::NotFound, Tr::tr("The job %1 was deleted.").arg(m_goal.job.name)}
                                : noSuchJob(m_goal.job));
    m_sawJob = true;
    const JobRecord &job = *jobs.front();
    if (m_goal.remotePort)
        return portDestination(surroundingsOf(job), *m_goal.remotePort);

    if (usesViewer(job)) {
        if (!m_viewers) {
            m_viewers = mirror<ViewerRecord>(named(resource::deployments, job.row.nameSpace, viewerName(job.row.name)));
            m_viewerPods = mirror<PodRecord>(withQuery(resource::pods.path(job.row.nameSpace), "labelSelector",
                                                       label::viewerOf + u'=' + job.row.name));
        }
        if (const auto unknown = whileUnknown(combinedStatus({m_viewers.get(), m_viewerPods.get()})))
            return *unknown;
    }
    const Surroundings now = surroundingsOf(job);
    m_sawViewerAwake |= now.viewer && !now.viewer->isStopped;
    Destination destination = boardDestination(now);
    if (!destination.repair) {
        m_repairError.reset();
        return destination;
    }
    if (!m_goal.mayWrite)
        return endedBy({Error::Forbidden,
                        Tr::tr("This TensorBoard is not running, and starting it is not possible in read-only mode.")});
    repair(now, *destination.repair);
    if (m_repairError && isLasting(*m_repairError))
        return endedBy(*m_repairError);
    destination.status.error = m_repairError;
    return destination;
}

Surroundings JobForward::surroundingsOf(const JobRecord &job) const
{
    Surroundings now{.job = job,
                     .jobPods = m_jobPods->records(),
                     .events = m_warnings->records(),
                     .mayWakeViewer = !m_sawViewerAwake};
    std::erase_if(now.jobPods, [&job](const PodRecord *pod) { return pod->ownerUid != job.uid; });
    std::ranges::copy(m_pulls->records(), std::back_inserter(now.events));
    if (m_viewers) {
        const std::vector<const ViewerRecord *> viewers = m_viewers->records();
        const auto owned = std::ranges::find(viewers, job.uid, &ViewerRecord::ownerUid);
        now.viewer = owned == viewers.end() ? nullptr : *owned;
        now.viewerPods = m_viewerPods->records();
    }
    return now;
}

void JobForward::repair(const Surroundings &now, const ViewerPlacement &placement)
{
    if (m_repairPause.isActive() || std::exchange(m_isRepairing, true))
        return;
    const ViewerRepair request{now.job.row.ref(), placement, now.viewer ? std::optional(*now.viewer) : std::nullopt};
    repairViewer(m_client, request, this, [this](const Result<void> &result) {
        m_isRepairing = false;
        m_repairError = result ? std::nullopt : std::optional(result.error());
        m_repairPause.start(m_repairError && isLasting(*m_repairError) ? pauseAfterRefusal : pauseAfterRepair);
        m_soon.start();
    });
}

} // namespace gpuperch::k8s
