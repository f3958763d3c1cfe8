#pragma once

#include "base/clock.h"
#include "models/feeds/jobstore.h"
#include "models/feeds/scalaroverlay.h"
#include "models/results/resultsreader.h"

namespace gpuperch {

/// Keeps one namespace's results current while somebody looks at them. It reads all of them when a job's state changes,
/// and the running ones now and then, which needs no helper pod. The Results page owns it, on the main thread.
class ResultsFeed : public QObject
{
    Q_OBJECT

public:
    /// `jobs` must outlive it.
    explicit ResultsFeed(const JobStore &jobs, Clock &clock = Clock::system());

    /// While not `isActive`, it keeps its data and reads nothing. `cluster` may be null.
    void follow(const std::shared_ptr<Cluster> &cluster, const QString &nameSpace, bool isActive);
    void reload();

    [[nodiscard]] const Results &results() const { return m_results; }
    [[nodiscard]] const FeedStatus &status() const { return m_status; }

signals:
    void changed();

private:
    void noteChanges(const std::vector<JobChange> &changes);
    void read();
    void take(const Result<Results> &results, bool isWhole);

    std::shared_ptr<Cluster> m_cluster;
    QString m_namespace;
    Results m_results;
    FeedStatus m_status;
    bool m_isReading = false;
    bool m_isOutdated = true;
    std::chrono::seconds m_patience;
    Timer m_timer;
    std::unique_ptr<ResultsReader> m_reader; ///< Null while it is not active.
};

/// Reports the runs' curves of one metric from the CurveCache, each with its run's ID as ChartSeries::jobId.
void loadCurves(const QList<Run> &runs, const QString &metric, QObject *owner,
                const Callback<QList<ChartSeries>> &done);

} // namespace gpuperch
