#pragma once

#include "base/clock.h"
#include "models/usage/podtally.h"

namespace gpuperch {

class Cluster;

/// Keeps the ledger for one cluster and scope, on the main thread; the writing is done on another. It counts a pod only
/// up to the last time when the list was known to be current. `store` must follow `scope` of `cluster`, and outlive it.
class UsageRecorder : public QObject
{
    Q_OBJECT

public:
    UsageRecorder(std::shared_ptr<Cluster> cluster, const JobStore &store, JobScope scope, QString path = ledgerPath(),
                  Clock &clock = Clock::system());
    /// Calls finish().
    ~UsageRecorder() override;
    Q_DISABLE_COPY_MOVE(UsageRecorder)

    /// Writes all that it has seen, waits for that, and records no more.
    [[nodiscard]] Result<void> finish();
    /// Returns why the last write failed, or that a damaged ledger was set aside. A failed write is tried again.
    [[nodiscard]] std::optional<Error> trouble() const { return m_trouble ? m_trouble : m_damage; }

signals:
    /// Emitted after each write that succeeded.
    void recorded();
    /// Emitted when writing begins to fail, and when a damaged ledger has been set aside.
    void warned(const QString &message);

private:
    void identify();
    void tallyList(const ClusterIdentity &identity);
    void startAfresh();
    void noteChanges(const std::vector<JobChange> &changes);
    void noteStatus();
    void confirm();
    void endObservation();
    [[nodiscard]] QList<Observation> currentObservations() const;
    void beat();
    void watchModels();
    void watchReadings();
    [[nodiscard]] LedgerEntry takeEntry(bool withRunning);
    void write();
    void takeOutcome(const Result<QString> &outcome);
    void takeBackUnwritten();

    const std::shared_ptr<Cluster> m_cluster;
    const JobStore &m_store;
    const JobScope m_scope;
    const QString m_path;
    Clock &m_clock;
    PodTally m_tally;
    std::optional<ClusterIdentity> m_identity;
    std::optional<ClusterIdentity> m_formerIdentity; ///< Set from a change of the kubeconfig until m_identity is.
    QSet<QString> m_formerJobs; ///< The jobs of the cluster that the context named before that change.
    std::optional<QHash<QString, QString>> m_models; ///< Unset until the nodes have answered.
    FeedStatus m_status;
    qint64 m_awakeAt = 0;       ///< When this program was last known to be running.
    qint64 m_doubtsUntil = 0;   ///< After a sleep, the list may be out of date without knowing it.
    qint64 m_seenUntil = 0;     ///< When the list was last known to be current.
    qint64 m_observedSince = 0; ///< 0 unless the list is current.
    qint64 m_writtenUntil = 0;  ///< How far the running pods have been written.
    qint64 m_readsAgainAt = 0;
    LedgerEntry m_unwritten;
    LedgerEntry m_beingWritten;
    std::optional<Error> m_trouble;
    std::optional<Error> m_damage;
    Timer m_beat{m_clock, [this] { beat(); }};
    Timer m_soon{m_clock, [this] { write(); }};
    std::unique_ptr<QObject> m_identifying;
    std::unique_ptr<QObject> m_modelWatch;
    std::unique_ptr<QObject> m_readings;
    std::unique_ptr<QObject> m_writing;
    std::unique_ptr<QObject> m_connections = std::make_unique<QObject>(); ///< Null once it has finished.
};

} // namespace gpuperch
