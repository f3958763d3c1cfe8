#pragma once

#include "models/domain/utilisation.h"

#include <QHash>

namespace gpuperch {

/// The values that a GPU's Xid gauge had, by time.
using XidHistory = QMap<qint64, int>;

/// Dates each GPU's last Xid. The exporter's gauge keeps its value and has no time, so the date is when it changed.
class XidLog
{
public:
    /// Records the readings, and returns them with xidSince and isXidDated set.
    [[nodiscard]] QList<GpuReading> record(QList<GpuReading> gpus, qint64 at);
    /// Returns the UUIDs of those of `gpus` whose Xid record() could not date, since it did not see it arrive.
    [[nodiscard]] QStringList undated(const QList<GpuReading> &gpus, qint64 at) const;
    /// Takes the past of those GPUs from what a source remembers. `histories` are by UUID.
    void restore(const QList<GpuReading> &gpus, const QHash<QString, XidHistory> &histories, qint64 at);

private:
    struct Entry
    {
        int code = 0;
        qint64 since = 0;
        bool isDated = false;
        qint64 readAt = 0;
    };

    [[nodiscard]] Entry advanced(const GpuReading &gpu, qint64 at) const;

    QHash<QString, Entry> m_entries; ///< By GpuReading::deviceKey().
};

} // namespace gpuperch
