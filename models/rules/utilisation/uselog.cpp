#include "models/rules/utilisation/uselog.h"

#include <numeric>

namespace gpuperch {

QList<GpuReading> UseLog::record(QList<GpuReading> gpus, qint64 at)
{
    // A spell outlasts a missed reading, but not a sleeping computer or a clock that was set back.
    m_intervals.removeIf([at](QHash<QString, IdleInterval>::iterator interval) {
        return at < interval->to || at - interval->to > longestReadingGap;
    });
    for (GpuReading &gpu : gpus) {
        if (!gpu.use || gpu.pod.isEmpty())
            continue;
        const QString key = gpu.key();
        if (*gpu.use > idleUse) {
            m_intervals.remove(key);
            continue;
        }
        const qint64 from = m_intervals.value(key, {at, at}).from;
        m_intervals.insert(key, {from, at});
        gpu.idleSeconds = at - from;
    }
    addPoint(gpus, at);
    return gpus;
}

void UseLog::restore(const QList<UsePoint> &history, const QHash<QString, IdleInterval> &intervals)
{
    m_history = history;
    m_intervals = intervals;
}

void UseLog::addPoint(const QList<GpuReading> &gpus, qint64 at)
{
    // At most one point a second, which bounds their number.
    m_history.removeIf([at](const UsePoint &point) { return point.at >= at || point.at < at - useHistorySeconds; });
    QHash<QString, double> uses;
    for (const GpuReading &gpu : gpus) {
        if (gpu.use)
            uses.insert(gpu.deviceKey(), *gpu.use);
    }
    if (!uses.isEmpty())
        m_history.append({at, std::accumulate(uses.cbegin(), uses.cend(), 0.0) / static_cast<double>(uses.size())});
}

} // namespace gpuperch
