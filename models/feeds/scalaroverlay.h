#pragma once

#include "models/feeds/scalarpoller.h"

#include <QHash>

namespace gpuperch {

/// One line of a chart.
struct ChartSeries
{
    QString jobId;
    QString name; ///< The job, the run, or both: what tells it from the others.
    ScalarKey key;
    ScalarPoints points; ///< Never empty.
    bool isStalled = false;
};

/// One scalar across several jobs and their runs, kept current.
class ScalarOverlay : public QObject
{
    Q_OBJECT

public:
    explicit ScalarOverlay(PollingPace pace = {});

    /// While not `isPolling`, it keeps what it has read but holds no forward. It does not signal changed().
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs, bool isPolling);
    /// The choice holds for later jobs too, if they have that tag.
    void choose(const QString &tag);

    /// The loss first.
    [[nodiscard]] QStringList tags() const;
    [[nodiscard]] const QString &tag() const { return m_tag; }
    [[nodiscard]] QList<ChartSeries> series() const;
    /// Null until the job's TensorBoard has been asked. After a failure it still has what was read before.
    [[nodiscard]] const ScalarReading *readingOf(const QString &jobId) const;
    /// Runs beyond this number are left out.
    [[nodiscard]] qsizetype runsPerJob() const;

signals:
    void changed();

private:
    struct DatedReading : ScalarReading
    {
        qint64 readAt = 0; ///< Of its series. What the job has written since is unknown.
    };

    void take(const JobPtr &job, const ScalarReading &reading);
    void settleTag();
    [[nodiscard]] QList<ScalarKey> allKeys() const;
    [[nodiscard]] QString tagAmong(const QList<ScalarKey> &keys) const;
    [[nodiscard]] QList<ScalarKey> wantedAmong(const QList<ScalarKey> &keys, const QString &tag) const;

    std::shared_ptr<Cluster> m_cluster;
    QList<JobPtr> m_jobs;
    QHash<QString, DatedReading> m_readings;
    QString m_chosenTag;
    QString m_tag;
    ScalarPoller m_poller;
};

} // namespace gpuperch
