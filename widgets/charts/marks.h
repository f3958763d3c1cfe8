#pragma once

#include "models/rules/metrics/scalars.h"

#include <QPainter>

// Drawing functions that the sparkline, the chart and its legend share.

namespace gpuperch {

/// Returns a series' pen. Colour-blind users can tell the colours apart; dashes are used once the colours run out.
[[nodiscard]] QPen seriesPen(qsizetype position);

/// Joins the points with the painter's pen. The line breaks where `place` returns nullopt; a lone point is a dot.
void paintCurve(QPainter *painter, const ScalarPoints &points,
                const std::function<std::optional<QPointF>(const ScalarPoint &)> &place);

/// Paints a cross, which marks NaN or an infinity.
void paintNanMark(QPainter *painter, QPointF centre, const QColor &color);
/// Paints a pause sign, which marks a job that has stopped writing.
void paintStalledMark(QPainter *painter, QPointF centre);

} // namespace gpuperch
