#pragma once

#include "models/feeds/jobstore.h"
#include "models/storage/history.h"

#include <QSet>
#include <QTimer>

#include <deque>

namespace gpuperch {

class Cluster;

/// Writes the user's own jobs into the history as they end, before the cluster forgets why. A job that has run and is
/// then suspended or deleted is written too, since its log goes with its pods. The Workspace owns it, on the main
/// thread. The store and the history must outlive it.
class HistoryRecorder : public QObject
{
    Q_OBJECT

public:
    HistoryRecorder(const JobStore &store, History &history);

    /// Names the cluster that the store follows, or is about to in this turn of the event loop. Nothing happens while
    /// `user` is empty. It holds `cluster` until it is given another, or null.
    void follow(const std::shared_ptr<Cluster> &cluster, const QString &user);
    /// Returns whether nothing remains to be written or fetched.
    [[nodiscard]] bool isIdle() const;

private:
    struct PendingEntry
    {
        JobRef job;
        std::optional<HistoryEntry> entry; ///< Unset if only the log is wanted, for later.
        QList<Replica> replicas;           ///< The replicas whose logs to try, first to last.
        quint64 serial = 0;
    };

    struct CaughtLog
    {
        SavedLog log;
        quint64 serial = 0;
    };

    void noteChanges(const std::vector<JobChange> &changes);
    void noteStatus();
    void forgetList();
    [[nodiscard]] bool isMine(const Job &job) const;
    void planFor(const JobChange &change);
    void findEndedJobs();
    [[nodiscard]] std::optional<PendingEntry> entryForEnded(const Job &job) const;
    void work();
    void start(PendingEntry pending);
    void fetchLog(PendingEntry pending);
    void keepLog(const PendingEntry &pending, const SavedLog &log);

    const JobStore &m_store;
    History &m_history;
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
    QString m_user;
    bool m_hasWholeList = false;
    bool m_mustFindEnded = false;
    QSet<QString> m_seenRunning;
    QHash<QString, CaughtLog> m_caughtLogs;
    std::deque<PendingEntry> m_urgent;
    std::deque<JobPtr> m_foundEnded;
    int m_underWay = 0;
    quint64 m_lastSerial = 0;
    QTimer m_nextTurn;
};

} // namespace gpuperch
