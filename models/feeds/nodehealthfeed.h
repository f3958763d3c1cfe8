#pragma once

#include "base/clock.h"
#include "models/domain/cluster.h"
#include "models/rules/capacity/nodehealth.h"

namespace gpuperch {

class JobStore;
class Occupancy;

/// Keeps the health of a cluster's GPU nodes up to date, on the main thread. It watches the nodes and reads the GPUs'
/// telemetry, but watches no pods or jobs of its own.
class NodeHealthFeed : public QObject
{
    Q_OBJECT

public:
    /// `cluster->nodes()` must not be null. `nameSpace` is where the site defaults are looked for. With `jobs`, which
    /// must outlive the feed, the problems include the jobs that failed on a node.
    NodeHealthFeed(std::shared_ptr<Cluster> cluster, const QString &nameSpace, const JobStore *jobs = nullptr,
                   Clock &clock = Clock::system());
    /// Takes the cluster, the jobs and the GPU nodes from `occupancy`, which must outlive the feed.
    explicit NodeHealthFeed(const Occupancy &occupancy);

    /// Returns the status of the list of nodes. It is Unavailable, with Error::Forbidden, if the user may not read it.
    [[nodiscard]] const FeedStatus &status() const { return m_status; }
    /// Returns the nodes in the order of healthOfNodes().
    [[nodiscard]] const QList<NodeHealth> &nodes() const { return m_nodes; }
    /// Returns the status of the telemetry. Unless it is Live, the absence of an Xid or of heat means nothing.
    [[nodiscard]] const FeedStatus &readingsStatus() const { return m_readingsStatus; }
    /// Returns the title of each unhealthy node's first problem, by the node's name.
    [[nodiscard]] QMap<QString, QString> faults() const;

signals:
    /// Emitted when one of the three results has changed, at most a few times a second.
    void changed();

private:
    void judgeSoon();
    void judge();

    // m_cluster is declared first, so that the watches are destroyed before it.
    const std::shared_ptr<Cluster> m_cluster;
    const JobStore *const m_jobs;
    Clock &m_clock;
    NodeEvidence m_evidence;
    FeedStatus m_latestStatus;
    FeedStatus m_latestReadingsStatus;
    FeedStatus m_status;
    FeedStatus m_readingsStatus;
    QList<NodeHealth> m_nodes;
    Timer m_soon{m_clock, [this] { judge(); }};
    Timer m_ageing{m_clock, [this] { judge(); }};
    QObject m_watches;
};

} // namespace gpuperch
