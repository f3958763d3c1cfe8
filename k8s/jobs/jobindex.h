#pragma once

#include "k8s/capacity/fleet.h"
#include "k8s/jobs/devicewatch.h"
#include "k8s/jobs/workloadset.h"
#include "k8s/queues/kueuewatch.h"
#include "k8s/rows/deadlineevents.h"
#include "k8s/rows/failurelogs.h"

namespace gpuperch::k8s {

/// Watches workloads of every kind, with their pods and warnings, and publishes the rows that changed a few times a
/// second. It reads nodes, queues, claimed devices and logs only while a row needs them. The cache's Worker owns it and
/// runs it on its thread, so that decoding blocks neither the window nor the sockets.
class JobIndex final : public Publisher
{
public:
    /// If `focus` is set, that job is the only row.
    JobIndex(Cache &cache, QString context, JobScope scope, std::optional<JobRecord> focus = {});

    /// Starts the watches, and publishes JobBatches from then on.
    void start() override;

private:
    void discover();
    void noteOwner(const WorkloadKind &kind);
    void touch(const QString &uid);
    /// Returns a function that touches whichever rows are in `rows`, a member, when it is called.
    [[nodiscard]] std::function<void()> touching(const QSet<QString> &rows);
    void schedulePublishing();
    void publish();
    [[nodiscard]] std::optional<Job> rowOf(const JobRecord &job);
    [[nodiscard]] bool mayBeRow(const JobRecord &job) const;
    [[nodiscard]] bool knowsPods() const;
    [[nodiscard]] bool knowsKinds() const;
    [[nodiscard]] bool mayReadPods() const;
    [[nodiscard]] FeedStatus status() const;
    [[nodiscard]] DiagnosisSources cluesFor(const QString &row);
    [[nodiscard]] Job rowFor(const JobRecord &job, const DiagnosisSources &clues) const;
    [[nodiscard]] Job withPlaceInQueue(Job row);

    Cache &m_cache;
    const QString m_context;
    const JobScope m_scope;
    const std::optional<JobRecord> m_focus;
    WorkloadSet m_set;
    const StoreBase *m_jobs = nullptr;
    QList<const StoreBase *> m_pods;
    QList<const StoreBase *> m_events;
    QHash<const WorkloadKind *, const StoreBase *> m_otherKinds;
    bool m_hasDiscovered = false;
    QTimer m_rediscovery{this};
    std::optional<FailureLogs> m_logs;
    std::optional<DeadlineEvents> m_deadlines;
    std::optional<Fleet> m_fleet;
    QSet<QString> m_fleetReaders; ///< The rows that the fleet's next change may affect.
    std::optional<KueueWatch> m_kueue;
    QSet<QString> m_queuedRows;
    std::optional<DeviceWatch> m_devices;
    QSet<QString> m_deviceReaders;
    QSet<QString> m_touched;
    QSet<QString> m_heldBack; ///< Changed rows that wait for pods or kinds; kept apart so no batch rescans them.
    std::pair<bool, bool> m_knewPodsAndKinds;
    bool m_hasPublishedRows = false;
    bool m_couldReadPods = true;
    FeedStatus m_status; ///< The status last published. It changes only once the rows have caught up.
    QTimer m_publishing{this};
};

} // namespace gpuperch::k8s
