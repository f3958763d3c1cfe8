#pragma once

#include "models/domain/utilisation.h"

#include <QHash>

// What DCGM exporter's series mean, whether they come from it or through a Prometheus.

namespace gpuperch {

using SeriesLabels = QHash<QString, QString>;

struct DcgmSample
{
    QString metric;
    SeriesLabels labels;
    double value = 0;
};

inline constexpr qsizetype maxExpositionBytes = qsizetype(4) * 1024 * 1024;

/// The metrics that are read.
[[nodiscard]] const QStringList &dcgmMetrics();

/// Their samples in the first maxExpositionBytes of Prometheus' text format. A malformed line is skipped.
[[nodiscard]] QList<DcgmSample> parseExposition(QByteArrayView text);

/// A reading with no figures yet; nothing if the labels name no GPU. `node`, if given, overrides theirs.
[[nodiscard]] std::optional<GpuReading> gpuNamedBy(const SeriesLabels &labels, const QString &node = {});

[[nodiscard]] QList<GpuReading> readingsOf(const QList<DcgmSample> &samples, const QString &node = {});

/// Sorted, without the repeats of a node that has two exporters, and with shared devices marked.
[[nodiscard]] QList<GpuReading> collated(QList<GpuReading> readings);

} // namespace gpuperch
