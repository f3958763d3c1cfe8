#pragma once

#include "models/results/run.h"

#include <QLocale>

namespace gpuperch {

// What a table of runs shows, in the window and on the command line.

/// Returns the names of the parameters in which the runs differ. It leaves out an option that only passes a
/// variable on, as `--lr $LR` does.
[[nodiscard]] QStringList differingParams(const QList<Run> &runs);
[[nodiscard]] QStringList metricNamesOf(const QList<Run> &runs);
/// Returns up to `count` of the names, those of validation and of losses and accuracies first.
[[nodiscard]] QStringList mainMetrics(QStringList names, qsizetype count);

/// Sorts by the metric's last value, ascending. Runs in which that is NaN come after the others, and those without it
/// last.
void sortByMetric(QList<Run> &runs, const QString &name);

/// Returns "NaN", "Infinity", "-Infinity", or the number. With no `digits`, it has all that tell it from any other.
[[nodiscard]] QString scalarValueText(double value, int digits = QLocale::FloatingPointShortest);

/// Returns CSV in UTF-8, with all parameters and all figures of `metrics`.
[[nodiscard]] QByteArray resultsCsv(const QList<Run> &runs, const QStringList &metrics);

} // namespace gpuperch
