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

/// Returns the names of the metrics that gpuperch reads.
[[nodiscard]] const QStringList &dcgmMetrics();

/// Parses the samples of dcgmMetrics() in the first maxExpositionBytes of Prometheus' text format. A malformed line is
/// skipped.
[[nodiscard]] QList<DcgmSample> parseExposition(QByteArrayView text);

/// Returns a reading with no figures yet, or nullopt if the labels name no GPU. `node`, if given, overrides theirs.
[[nodiscard]] std::optional<GpuReading> gpuNamedBy(const SeriesLabels &labels, const QString &node = {});

[[nodiscard]] QList<GpuReading> readingsOf(const QList<DcgmSample> &samples, const QString &node = {});

/// Returns the readings sorted, without the duplicates of a node that has two exporters, and with shared devices
/// marked.
[[nodiscard]] QList<GpuReading> collated(QList<GpuReading> readings);

} // namespace gpuperch
