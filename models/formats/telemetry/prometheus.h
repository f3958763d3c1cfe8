#pragma once

#include "models/formats/telemetry/dcgm.h"
#include "models/rules/utilisation/uselog.h"

// What is asked of a Prometheus, and how its replies are read.

namespace gpuperch::prometheus {

/// An instant query for all of dcgmMetrics().
[[nodiscard]] QString readingsQuery();
[[nodiscard]] Result<QList<GpuReading>> readingsIn(const QByteArray &reply);

/// A range query for the mean use of all devices.
[[nodiscard]] QString historyQuery();
[[nodiscard]] QList<UsePoint> historyIn(const QByteArray &reply);

/// Seconds between the points of peaksQuery(): more for a large fleet, to bound the reply.
[[nodiscard]] qint64 peakStepFor(qsizetype gpuCount);
/// A range query for each GPU's highest use within each step, so that no burst of work falls between two points.
[[nodiscard]] QString peaksQuery(qint64 step);
/// The spells that last until each GPU's newest point, by GpuReading::key().
[[nodiscard]] QHash<QString, IdleInterval> spellsIn(const QByteArray &reply, qint64 step);

} // namespace gpuperch::prometheus
