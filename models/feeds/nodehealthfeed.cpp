#include "models/feeds/nodehealthfeed.h"

#include "models/feeds/occupancy.h"
#include "models/rules/capacity/nodesummary.h"

namespace gpuperch {

using namespace std::chrono_literals;

NodeHealthFeed::NodeHealthFeed(std::shared_ptr<Cluster> cluster, const QString &nameSpace, const JobStore *jobs,
                               Clock &clock)
    : m_cluster(std::move(cluster)), m_jobs(jobs), m_clock(clock)
{
    m_cluster->nodes()->watchNodes(&m_watches, [this](const Listing<NodeState> &listing) {
        m_evidence.nodes = listing.rows;
        m_latestStatus = listing.status;
        judgeSoon();
    });
    if (Telemetry *telemetry = m_cluster->telemetry()) {
        telemetry->watchUtilisation(nameSpace, &m_watches, [this](const Utilisation &utilisation) {
            m_evidence.readings = utilisation.gpus;
            m_latestReadingsStatus = utilisation.status;
            judgeSoon();
        });
    } else {
        m_latestReadingsStatus = {FeedStatus::Unavailable,
                                  Error{Error::NotFound, Tr::tr("This cluster gives no readings of its GPUs.")}};
    }
    if (!m_jobs)
        return;
    connect(m_jobs, &JobStore::cleared, this, &NodeHealthFeed::judgeSoon);
    // Judging reads every job, so it is done only for the changes that can matter.
    connect(m_jobs, &JobStore::jobsChanged, this, [this](const std::vector<JobChange> &changes) {
        const auto hasFailedPod = [](const JobPtr &job) {
            return job && std::ranges::any_of(job->replicas, [](const Replica &replica) {
                       return replica.progress.state == JobState::Failed;
                   });
        };
        if (std::ranges::any_of(changes, hasFailedPod, &JobChange::before)
            || std::ranges::any_of(changes, hasFailedPod, &JobChange::after))
            judgeSoon();
    });
}

NodeHealthFeed::NodeHealthFeed(const Occupancy &occupancy)
    : NodeHealthFeed(occupancy.cluster(), occupancy.nameSpace(), &occupancy.jobs())
{
    const auto takeGpuNodes = [this, &occupancy] {
        const QSet<QString> names = gpuNodesIn(occupancy.accounts());
        if (std::exchange(m_evidence.otherGpuNodes, names) != names)
            judge();
    };
    connect(&occupancy, &Occupancy::changed, this, takeGpuNodes);
    takeGpuNodes();
}

QMap<QString, QString> NodeHealthFeed::faults() const
{
    QMap<QString, QString> titles;
    for (const NodeHealth &health : m_nodes) {
        if (health.isUnhealthy())
            titles.insert(health.node.name, health.problems.first().title);
    }
    return titles;
}

void NodeHealthFeed::judgeSoon()
{
    if (!m_soon.isActive())
        m_soon.start(m_status.isComplete() ? 250ms : 20ms);
}

void NodeHealthFeed::judge()
{
    // Problems also come and go with the time alone.
    m_ageing.start(60s);
    NodeEvidence evidence = m_evidence;
    evidence.now = m_clock.secondsSinceEpoch();
    if (m_jobs)
        evidence.jobs = m_jobs->jobsById();
    QList<NodeHealth> nodes = healthOfNodes(evidence);
    if (nodes == m_nodes && m_latestStatus == m_status && m_latestReadingsStatus == m_readingsStatus)
        return;
    m_nodes = std::move(nodes);
    m_status = m_latestStatus;
    m_readingsStatus = m_latestReadingsStatus;
    emit changed();
}

} // namespace gpuperch
