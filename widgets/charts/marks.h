#pragma once

#include "models/rules/metrics/scalars.h"

#include <QPainter>

// What the sparkline, the chart and its legend draw alike.

namespace gpuperch {

/// Colours that stay apart for colour-blind eyes, and dashes once those have run out.
[[nodiscard]] QPen seriesPen(qsizetype position);

/// Joins the points with the painter's pen. The line breaks where `place` gives nothing; a lone point is a dot.
void paintCurve(QPainter *painter, const ScalarPoints &points,
                const std::function<std::optional<QPointF>(const ScalarPoint &)> &place);

/// A cross, for NaN or an infinity.
void paintNanMark(QPainter *painter, QPointF centre, const QColor &color);
/// A pause sign, for a job that has stopped writing.
void paintStalledMark(QPainter *painter, QPointF centre);

} // namespace gpuperch
