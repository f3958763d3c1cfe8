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
    std::optional<qsizetype> pen; ///< The number of its colour. Without one, it has that of its position.
};

/// Keeps one scalar current across several jobs and their runs, for a chart. The Metrics tab owns it, on the main
/// thread.
class ScalarOverlay : public QObject
{
    Q_OBJECT

public:
    explicit ScalarOverlay(PollingPace pace = {});

    /// Follows `jobs`, without emitting changed(). While not `isPolling`, it keeps its data but holds no connection.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs, bool isPolling);
    /// Selects the tag to show. The choice holds for later jobs too, if they have that tag.
    void choose(const QString &tag);

    /// Returns the tags in alphabetical order, but with the loss first.
    [[nodiscard]] QStringList tags() const;
    [[nodiscard]] const QString &tag() const { return m_tag; }
    [[nodiscard]] QList<ChartSeries> series() const;
    /// Returns null until the job's curves have been asked for. After a failure, the reading keeps the earlier data.
    [[nodiscard]] const ScalarReading *readingOf(const QString &jobId) const;
    /// Returns how many runs of each job are shown. Further runs are left out.
    [[nodiscard]] qsizetype runsPerJob() const;

signals:
    void changed();

private:
    struct DatedReading : ScalarReading
    {
        qint64 readAt = 0; ///< When its series were read. What the job has written since is unknown.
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
