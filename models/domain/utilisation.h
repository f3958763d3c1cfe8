#pragma once

#include "models/domain/jobfeed.h"

namespace gpuperch {

/// What one GPU, or one MIG instance, reports for one pod. A figure that is absent or absurd is unset.
struct GpuReading
{
    QString node;
    int index = 0;
    QString uuid;
    QString instance; ///< The MIG instance; empty for a whole card.
    QString nameSpace;
    QString pod;                       ///< Empty if it has none, or the exporter does not say.
    std::optional<double> use;         ///< In percent.
    std::optional<double> memoryUsed;  ///< In MiB.
    std::optional<double> memoryTotal; ///< In MiB.
    std::optional<double> temperature; ///< In degrees Celsius.
    std::optional<int> lastXid;        ///< The driver's code for its last error; 0 if there was none.
    std::optional<bool> hasRemapFailure;
    bool isShared = false;   ///< Other pods show the same figures, which are the whole card's.
    qint64 idleSeconds = 0;  ///< For how long it has been seen near 0 % with this pod, without a break.
    qint64 xidSince = 0;     ///< The earliest time at which it is known to have shown `lastXid`.
    bool isXidDated = false; ///< It showed something else just before `xidSince`, so that is when the error happened.

    /// Returns a key that identifies the device.
    [[nodiscard]] QString deviceKey() const
    {
        return node + u'/' + QString::number(index) + u'/' + uuid + u'/' + instance;
    }
    /// Returns a key that identifies the device and the pod on it.
    [[nodiscard]] QString key() const { return deviceKey() + u'/' + nameSpace + u'/' + pod; }
    [[nodiscard]] bool hasErrors() const { return lastXid.value_or(0) != 0 || hasRemapFailure.value_or(false); }
    bool operator==(const GpuReading &) const = default;
};

/// The mean use of the devices that reported at one time.
struct UsePoint
{
    qint64 at = 0;
    double use = 0;

    bool operator==(const UsePoint &) const = default;
};

/// How hard the GPUs work, as far as a source says.
struct Utilisation
{
    enum Source { None, Exporters, Prometheus };

    Source source = None;
    QString origin; ///< The source in words or, if there is none, a sentence that says why.
    /// Without a source: Unavailable, or Stale if there was one. When Live, an error says what is missing.
    FeedStatus status;
    qint64 readAt = 0;
    QList<GpuReading> gpus;  ///< By node, index and instance. Empty without a source: old readings are not kept.
    QList<UsePoint> history; ///< Oldest first, and bounded.
};

} // namespace gpuperch
