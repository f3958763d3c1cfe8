#pragma once

#include "base/json.h"
#include "models/formats/telemetry/dcgm.h"
#include "models/rules/utilisation/uselog.h"
#include "models/rules/utilisation/xidlog.h"

// What is asked of a Prometheus, and how its replies are read.

namespace gpuperch::prometheus {

[[nodiscard]] Result<JsonArray> seriesOfResult(const QByteArray &reply);
[[nodiscard]] SeriesLabels labelsOfSeries(const Json &series);
/// Returns the value of a point, which is [time, "value"], or NaN.
[[nodiscard]] double numberIn(const Json &point);
/// Returns an expression for each GPU's use in percent. In `pattern`, %1 stands for each metric that it is read from.
[[nodiscard]] QString useExpression(const QString &pattern);

/// Returns an instant query for all of dcgmMetrics().
[[nodiscard]] QString readingsQuery();
[[nodiscard]] Result<QList<GpuReading>> readingsIn(const QByteArray &reply);

/// Returns a range query for the mean use of all devices.
[[nodiscard]] QString historyQuery();
[[nodiscard]] QList<UsePoint> historyIn(const QByteArray &reply);

/// Returns the seconds between the points of peaksQuery(): more for a large fleet, to bound the reply.
[[nodiscard]] qint64 peakStepFor(qsizetype gpuCount);
/// Returns a range query for each GPU's highest use in each step, so that no burst of work falls between two points.
[[nodiscard]] QString peaksQuery(qint64 step);
/// Returns the idle intervals that last until each GPU's newest point, by GpuReading::key().
[[nodiscard]] QHash<QString, IdleInterval> spellsIn(const QByteArray &reply, qint64 step);

/// Returns a range query for the Xid gauges of the GPUs with these UUIDs, of which it takes the first 50.
[[nodiscard]] QString xidsQuery(const QStringList &uuids);
/// Returns the histories by UUID.
[[nodiscard]] QHash<QString, XidHistory> xidsIn(const QByteArray &reply);

} // namespace gpuperch::prometheus
