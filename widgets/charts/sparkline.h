#pragma once

#include "models/rules/metrics/losscurve.h"

class QPainter;
class QRect;

namespace gpuperch {

/// Paints the curve and then its latest value, in the painter's font. It fills `area` from side to side, and paints no
/// background.
void paintSparkline(QPainter *painter, const QRect &area, const LossCurve &curve);
/// Returns the width in which paintSparkline() has room for both the curve and its figure.
[[nodiscard]] int sparklineWidthOf(const QFontMetrics &metrics, const LossCurve &curve);

} // namespace gpuperch
