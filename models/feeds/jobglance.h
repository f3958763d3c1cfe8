#pragma once

#include "models/domain/cluster.h"
#include "models/domain/utilisation.h"

#include <QTimer>

namespace gpuperch {

/// Keeps the last lines of one job's output and the use of its GPUs current, for a glance at it. The job's Overview
/// owns it, on the main thread.
class JobGlance : public QObject
{
    Q_OBJECT

public:
    struct GpuUse
    {
        double percent = 0; ///< The mean over the job's GPUs.
        std::optional<double> memoryPercent;
    };

    JobGlance();

    /// Turns to `job`, or with null stops asking. It is cheap enough to call whenever the job changes.
    void follow(const std::shared_ptr<Cluster> &cluster, const JobPtr &job, bool mayReadLogs);

    /// Returns plain text, which is empty if the job has written nothing or its pods are gone.
    [[nodiscard]] const QString &lastLines() const { return m_lastLines; }
    /// Returns nullopt if nothing measures the job's GPUs.
    [[nodiscard]] std::optional<GpuUse> gpuUse() const;

signals:
    void changed();

private:
    void readLastLines();
    void followGpus();

    JobPtr m_job;
    QString m_lastLines;
    Utilisation m_utilisation;
    QString m_sampledNamespace;
    QTimer m_nextReading;
    // The cluster is declared first so that it outlives the requests.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_reading;
    std::unique_ptr<QObject> m_sampling;
};

} // namespace gpuperch
