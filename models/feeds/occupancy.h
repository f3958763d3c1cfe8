#pragma once

#include "models/domain/cluster.h"
#include "models/domain/queue.h"
#include "models/feeds/jobstore.h"
#include "models/rules/capacity/accounts.h"
#include "models/rules/capacity/estimate.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace gpuperch {

/// Watches which jobs hold GPUs and which wait, across as much of a cluster as the user may see, on the main thread.
/// That takes many watches, so views share one through Workspace::occupancy(), and the last to release it destroys it.
class Occupancy : public QObject
{
    Q_OBJECT

public:
    /// Estimates go by how long finished jobs took, and those jobs' pods are most of what a cluster holds.
    enum class Estimates { Wanted, NotWanted };

    /// `cluster->capacity()` must not be null.
    Occupancy(std::shared_ptr<Cluster> cluster, QString nameSpace, Estimates estimates = Estimates::Wanted);

    /// Returns Loading until the fleet, the queues and the jobs have all answered.
    [[nodiscard]] const FeedStatus &status() const { return m_status; }
    [[nodiscard]] const FleetView &fleet() const { return m_fleet; }
    [[nodiscard]] const QueueView &queues() const { return m_queues; }
    /// Returns the queues with all who wait in them, and for the scheduler.
    [[nodiscard]] QueueView queuesWithWaiters() const;
    [[nodiscard]] const JobStore &jobs() const { return m_jobs; }
    [[nodiscard]] const JobEvidence &evidence() const { return m_evidence; }
    [[nodiscard]] const Accounts &accounts() const { return m_accounts; }
    /// Estimates the start of a job whose pod waits for a node. Returns nullopt if there is no evidence.
    [[nodiscard]] std::optional<StartEstimate> estimateFor(const QString &jobId) const;
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    [[nodiscard]] const QString &nameSpace() const { return m_namespace; }
    /// While `silence` is set, the status is not Live, though the watches may not have noticed anything yet.
    void setSilence(const std::optional<Error> &silence);

signals:
    /// Emitted at most a few times a second.
    void changed();

private:
    void noteChanges(const std::vector<JobChange> &changes);
    void settle();
    [[nodiscard]] FeedStatus currentStatus() const;
    void followJobs(const QString &nameSpace);

    // m_cluster is declared first, so that the watches are destroyed before it.
    const std::shared_ptr<Cluster> m_cluster;
    const QString m_namespace;
    const Estimates m_estimates;
    FleetView m_fleet;
    QueueView m_queues;
    JobStore m_jobs;
    QHash<QString, JobPtr> m_presentJobs; ///< Those that may hold or wait for something, which are few among all.
    JobEvidence m_evidence;
    mutable std::optional<StartEstimator> m_estimator; ///< Made on demand, and dropped with each change.
    mutable QDeadlineTimer m_estimatorExpiry;
    bool m_followsAllJobs = true;
    Accounts m_accounts;
    QTimer m_settling;
    FeedStatus m_status;
    std::optional<Error> m_silence;
    QObject m_watches;
};

} // namespace gpuperch
