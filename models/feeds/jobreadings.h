#pragma once

#include "models/feeds/lossfeed.h"
#include "models/feeds/progressfeed.h"

namespace gpuperch {

/// The losses and the progress of the jobs on screen, each read from the job's own cluster. The Jobs page owns it, on
/// the main thread.
class JobReadings : public QObject
{
    Q_OBJECT

public:
    struct Wanted
    {
        std::shared_ptr<Cluster> cluster;
        QList<JobPtr> curves; ///< As for LossFeed::follow().
        QList<JobPtr> bars;   ///< As for ProgressFeed::follow().
    };

    /// Forgets the clusters that are not in `clusters`.
    void follow(const QList<Wanted> &clusters, FilePlace::Purpose purpose);

    /// Returns the job's curve, or null. The pointer is valid until follow() or the event loop runs.
    [[nodiscard]] const LossCurve *curveOf(const Job &job) const;
    [[nodiscard]] std::optional<StepProgress> progressOf(const Job &job) const;
    /// Returns LossFeed::latestValues() by context.
    [[nodiscard]] QHash<QString, QHash<QString, double>> latestLosses() const;

signals:
    void changed();

private:
    struct Feeds
    {
        LossFeed losses;
        ProgressFeed bars;
    };

    std::map<QString, Feeds> m_feeds; ///< By context.
};

} // namespace gpuperch
