#pragma once

#include "models/feeds/scalarpoller.h"
#include "models/rules/metrics/losscurve.h"

#include <QCache>

namespace gpuperch {

/// Keeps the loss of the jobs on screen current, and remembers that of the last thousand.
class LossFeed : public QObject
{
    Q_OBJECT

public:
    explicit LossFeed(QObject *parent = nullptr, PollingPace pace = {});

    /// Cheap enough for every scroll. It holds `cluster` until it is given another, or null.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &visibleJobs);
    /// Null if there is none. Valid until follow() or the event loop runs.
    [[nodiscard]] const LossCurve *curveOf(const QString &jobId) const;

signals:
    void changed();

private:
    struct Known
    {
        std::optional<LossCurve> curve;
        QString logDir;
        QString finalAddress; ///< The TensorBoard that has nothing more to tell, if any.
    };

    void take(const JobPtr &job, const ScalarReading &reading, bool isFinal);

    std::shared_ptr<Cluster> m_cluster;
    ScalarPoller m_poller;
    QCache<QString, Known> m_known;
};

} // namespace gpuperch
