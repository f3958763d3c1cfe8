#include "models/rules/utilisation/xidlog.h"

#include "models/rules/utilisation/uselog.h"

namespace gpuperch {

XidLog::Entry XidLog::advanced(const GpuReading &gpu, qint64 at) const
{
    // Newer exporters leave the gauge out until there is an error.
    const int code = gpu.lastXid.value_or(0);
    const Entry last = m_entries.value(gpu.deviceKey());
    if (last.readAt > 0 && last.code == code && last.since <= at)
        return {code, last.since, last.isDated, at};
    return {code, at, last.readAt > 0 && at >= last.readAt && at - last.readAt <= longestReadingGap, at};
}

QList<GpuReading> XidLog::record(QList<GpuReading> gpus, qint64 at)
{
    m_entries.removeIf([at](QHash<QString, Entry>::iterator entry) { return at - entry->readAt > useHistorySeconds; });
    for (GpuReading &gpu : gpus) {
        const Entry entry = advanced(gpu, at);
        m_entries.insert(gpu.deviceKey(), entry);
        gpu.xidSince = entry.code == 0 ? 0 : entry.since;
        gpu.isXidDated = entry.code != 0 && entry.isDated;
    }
    return gpus;
}

QStringList XidLog::undated(const QList<GpuReading> &gpus, qint64 at) const
{
    QStringList uuids;
    for (const GpuReading &gpu : gpus) {
        if (const Entry entry = advanced(gpu, at); entry.code != 0 && !entry.isDated && entry.since == at)
            uuids.append(gpu.uuid);
    }
    uuids.removeDuplicates();
    return uuids;
}

void XidLog::restore(const QList<GpuReading> &gpus, const QHash<QString, XidHistory> &histories, qint64 at)
{
    for (const GpuReading &gpu : gpus) {
        const XidHistory history = histories.value(gpu.uuid);
        if (history.isEmpty())
            continue;
        Entry entry{gpu.lastXid.value_or(0), at, false, at};
        for (auto point = history.cend(); point != history.cbegin() && !entry.isDated;) {
            --point;
            entry.isDated = point.value() != entry.code;
            entry.since = entry.isDated ? entry.since : std::min(point.key(), at);
        }
        m_entries.insert(gpu.deviceKey(), entry);
    }
}

} // namespace gpuperch
