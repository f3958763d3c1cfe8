#pragma once

#include "base/clock.h"
#include "models/domain/cluster.h"

namespace gpuperch {

/// Keeps the progress bars in the logs of the jobs on screen current. It leaves out runs, whose output file the
/// LossFeed reads. JobReadings owns it, on the main thread.
class ProgressFeed : public QObject
{
    Q_OBJECT

public:
    explicit ProgressFeed(Clock &clock = Clock::system());

    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &visibleJobs);
    [[nodiscard]] std::optional<StepProgress> progressOf(const QString &jobId) const { return m_bars.value(jobId); }

signals:
    void changed();

private:
    void poll();

    QList<JobPtr> m_jobs;
    QHash<QString, std::optional<StepProgress>> m_bars;
    Timer m_timer;
    // The cluster is declared first so that it outlives the requests.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
};

/// Reports once how far a running job has come: by its own status, else by its curve if it is known where that ends,
/// else by the bar in its output. It starts nothing in the cluster, and what cannot be read gives nullopt.
void readProgress(Cluster &cluster, const JobPtr &job, QObject *owner,
                  const std::function<void(const std::optional<StepProgress> &)> &done);

} // namespace gpuperch
