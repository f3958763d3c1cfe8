#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/api/mirror.h"
#include "k8s/jobs/records.h"

#include <QSet>

namespace gpuperch::k8s {

/// Watches Jobs, their pods and warnings, and publishes the rows that changed a few times a second.
/// It lives on the cluster's worker thread, so that decoding holds up neither the window nor the sockets.
class JobIndex : public QObject
{
    Q_OBJECT

public:
    /// If it `mayWrite`, it removes the idle parameter servers that it sees.
    JobIndex(ApiClient &client, JobScope scope, bool mayWrite);

    /// Call on the thread that it is to work on.
    void start();

signals:
    void published(const gpuperch::JobBatch &batch);

private:
    void noteJob(const JobRecord *before, const JobRecord *after);
    void notePod(const PodRecord *before, const PodRecord *after);
    void noteEvent(const EventRecord *before, const EventRecord *after);
    void touch(const QString &jobUid);
    void schedulePublishing();
    void publish();
    [[nodiscard]] bool mayReadPods() const;
    [[nodiscard]] FeedStatus status() const;
    [[nodiscard]] Job rowFor(const JobRecord &job) const;
    void removeIdleServers(const Job &row);

    ApiClient &m_client;
    const JobScope m_scope;
    const bool m_mayWrite;
    std::optional<Mirror<JobRecord>> m_jobs;
    std::optional<Mirror<PodRecord>> m_pods;
    std::optional<Mirror<EventRecord>> m_warnings;
    QMultiHash<QString, QString> m_partsByLead;
    QMultiHash<QString, QString> m_podsByOwner;
    QMultiHash<QString, QString> m_eventsBySubject;
    QSet<QString> m_touched;
    QSet<QString> m_removalsTried;
    int m_removalsUnderWay = 0;
    bool m_couldReadPods = true;
    FeedStatus m_status; ///< As last published; it moves on only once the rows have caught up.
    QTimer m_publishing{this};
};

} // namespace gpuperch::k8s
