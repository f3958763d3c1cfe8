#pragma once

#include "models/domain/utilisation.h"

#include <QHash>

namespace gpuperch {

/// At or below this percentage a GPU does no work to speak of.
inline constexpr double idleUse = 2;
inline constexpr qint64 useHistorySeconds = qint64(6) * 3600;
/// Readings further apart than this say nothing of the time between them.
inline constexpr qint64 longestReadingGap = 150;

/// An unbroken interval in which a GPU's use was near 0 %.
struct IdleInterval
{
    qint64 from = 0;
    qint64 to = 0;

    bool operator==(const IdleInterval &) const = default;
};

/// Accumulates successive readings into the fleet's use over time, and each GPU's idle interval.
class UseLog
{
public:
    /// Records the readings, and returns them with their idleSeconds set.
    [[nodiscard]] QList<GpuReading> record(QList<GpuReading> gpus, qint64 at);
    /// Starts from what a source remembers. `intervals` are by GpuReading::key().
    void restore(const QList<UsePoint> &history, const QHash<QString, IdleInterval> &intervals);

    [[nodiscard]] const QList<UsePoint> &history() const { return m_history; }

private:
    void addPoint(const QList<GpuReading> &gpus, qint64 at);

    QList<UsePoint> m_history;
    QHash<QString, IdleInterval> m_intervals;
};

} // namespace gpuperch
