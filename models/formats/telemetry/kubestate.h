#pragma once

#include "models/domain/usagehistory.h"
#include "models/formats/telemetry/dcgm.h"

#include <QSet>

// Pods' history as a Prometheus has it from kube-state-metrics, with their activity from DCGM.

namespace gpuperch::prometheus {

/// Returns a range query that has a point wherever kube-state-metrics was being scraped.
[[nodiscard]] QString coverageQuery();
/// Returns the unbroken runs of points in its reply.
[[nodiscard]] Result<QList<Period>> coverageIn(const QByteArray &reply, qint64 step);

/// A part of a period that one query asks about.
struct Slice
{
    Period period;
    qint64 step = 1; ///< How exactly the time is wanted when a pod was last seen.

    /// Returns the seconds between the readings of GPUs that are counted.
    [[nodiscard]] qint64 useStep() const { return 4 * step; }
};

/// Returns an instant query, for the end of `slice`, about the pods with GPUs in it. Its reply has a few numbers for
/// each pod, however long the slice is.
[[nodiscard]] QString podsQuery(const Slice &slice);

/// Joins the replies to podsQuery() for successive slices. A pod that is seen before and after a gap was on its node
/// during the gap too.
class PodCollector
{
public:
    [[nodiscard]] Result<void> add(const QByteArray &reply, const Slice &slice);
    /// Returns whether the replies had the metrics without which no pod can be seen.
    [[nodiscard]] bool hasPodMetrics() const { return m_exported.size() == 2; }
    /// A job's wait is given only if it was observed from its submission on.
    [[nodiscard]] QList<PodUse> pods(const QList<Period> &observed) const;

private:
    using TeamAndName = std::pair<QString, QString>;

    struct Pod
    {
        PodUse use;
        QString creator;
        qint64 completedAt = 0;
        bool hasEnded = false;
        // These two are of the slice that is being read.
        qint64 seenAt = 0;
        double endedShare = 0;
    };

    void addFigure(const QString &figure, const SeriesLabels &labels, double value, const Slice &slice);
    void extend(Pod &pod, const Slice &slice);
    [[nodiscard]] QList<Activity> activityOf(const PodUse &use, const QList<Period> &namesakes) const;

    QHash<QString, Pod> m_pods; ///< By uid.
    QSet<QString> m_inSlice;
    QHash<TeamAndName, QSet<qint64>> m_jobCreations;
    QHash<TeamAndName, QMap<qint64, QSet<QString>>> m_jobOwners; ///< By the end of each slice.
    QHash<TeamAndName, QMap<qint64, Activity>> m_deviceSeconds;  ///< Likewise.
    QHash<QString, QString> m_models;
    QSet<QString> m_exported;
};

} // namespace gpuperch::prometheus
