#pragma once

#include "models/feeds/scalarpoller.h"
#include "models/rules/metrics/losscurve.h"

#include <QCache>

namespace gpuperch {

/// Keeps the loss curves of the jobs on screen current, and remembers those of the last thousand jobs. JobReadings
/// owns it, on the main thread.
class LossFeed : public QObject
{
    Q_OBJECT

public:
    explicit LossFeed(QObject *parent = nullptr, PollingPace pace = {});

    /// Polls these jobs; it is cheap enough to call on every scroll. Holds `cluster` until given another, or null.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &visibleJobs,
                FilePlace::Purpose purpose = FilePlace::Glancing);
    /// Returns the job's curve, or null. The pointer is valid until follow() or the event loop runs.
    [[nodiscard]] const LossCurve *curveOf(const QString &jobId) const;
    /// Returns the latest value of each curve by its job's id, with infinity for one that is not finite.
    [[nodiscard]] QHash<QString, double> latestValues() const;
    /// Returns how far a running job has come, by its curve or its output file.
    [[nodiscard]] std::optional<StepProgress> progressOf(const QString &jobId) const;

signals:
    void changed();

private:
    struct Known
    {
        std::optional<LossCurve> curve;
        QString logDir;
        std::optional<QString>
            finalAddress; ///< Set if no more data is to come: the address of its TensorBoard, if any.
        std::optional<StepProgress> progress;
    };

    void take(const JobPtr &job, const ScalarReading &reading, bool isFinal);

    std::shared_ptr<Cluster> m_cluster;
    ScalarPoller m_poller;
    QCache<QString, Known> m_known;
};

/// Picks the keys that may be a job's own training loss.
[[nodiscard]] QList<ScalarKey> chooseOwnLoss(QList<ScalarKey> keys);
/// Returns the job's loss in a reading of those keys. It has at least one point.
[[nodiscard]] std::optional<ScalarSeries> ownLossIn(const ScalarReading &reading, const Job &job);
/// Returns how far a job has come by a reading of those keys.
[[nodiscard]] std::optional<StepProgress> progressIn(const ScalarReading &reading, const Job &job);

} // namespace gpuperch
