#pragma once

#include "models/domain/cluster.h"
#include "models/domain/queue.h"
#include "models/feeds/jobstore.h"
#include "models/rules/capacity/accounts.h"
#include "models/rules/capacity/estimate.h"

#include <QTimer>

namespace gpuperch {

/// Who holds what and who waits, live, across as much of a cluster as the user may see. That is much to watch, so
/// those who show it share one through Workspace::occupancy(), and it ends with the last of them.
class Occupancy : public QObject
{
    Q_OBJECT

public:
    /// `cluster` must have capacity.
    Occupancy(std::shared_ptr<Cluster> cluster, QString nameSpace);

    /// Loading until the fleet, the queues and the jobs have all answered.
    [[nodiscard]] const FeedStatus &status() const { return m_status; }
    [[nodiscard]] const FleetView &fleet() const { return m_fleet; }
    [[nodiscard]] const QueueView &queues() const { return m_queues; }
    [[nodiscard]] const JobStore &jobs() const { return m_jobs; }
    [[nodiscard]] const Accounts &accounts() const { return m_accounts; }
    /// For a job whose pod waits for a node; nothing without evidence.
    [[nodiscard]] std::optional<StartEstimate> estimateFor(const QString &jobId) const;
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    [[nodiscard]] const QString &nameSpace() const { return m_namespace; }

signals:
    /// At most a few times a second.
    void changed();

private:
    void settle();
    [[nodiscard]] FeedStatus currentStatus() const;
    void followJobs(const QString &nameSpace);

    // In this order, so that the watches end before their cluster.
    const std::shared_ptr<Cluster> m_cluster;
    const QString m_namespace;
    FleetView m_fleet;
    QueueView m_queues;
    JobStore m_jobs;
    bool m_followsAllJobs = true;
    Accounts m_accounts;
    QTimer m_settling;
    FeedStatus m_status;
    QObject m_watches;
};

} // namespace gpuperch
