#pragma once

#include "models/feeds/scalarpoller.h"
#include "models/rules/metrics/losscurve.h"

#include <QCache>

namespace gpuperch {

/// Keeps the loss curves of the jobs on screen current, and remembers those of the last thousand jobs. The Jobs page
/// owns it, on the main thread.
class LossFeed : public QObject
{
    Q_OBJECT

public:
    explicit LossFeed(QObject *parent = nullptr, PollingPace pace = {});

    /// Polls these jobs; it is cheap enough to call on every scroll. Holds `cluster` until given another, or null.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &visibleJobs);
    /// Returns the job's curve, or null. The pointer is valid until follow() or the event loop runs.
    [[nodiscard]] const LossCurve *curveOf(const QString &jobId) const;

signals:
    void changed();

private:
    struct Known
    {
        std::optional<LossCurve> curve;
        QString logDir;
        QString finalAddress; ///< The address of the TensorBoard that has no more data to come, if any.
    };

    void take(const JobPtr &job, const ScalarReading &reading, bool isFinal);

    std::shared_ptr<Cluster> m_cluster;
    ScalarPoller m_poller;
    QCache<QString, Known> m_known;
};

} // namespace gpuperch
