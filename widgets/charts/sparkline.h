#pragma once

#include "models/rules/metrics/losscurve.h"

class QPainter;
class QRect;

namespace gpuperch {

/// Paints the curve and then its latest value, in the painter's font. It fills `area` from side to side, and paints no
/// background.
void paintSparkline(QPainter *painter, const QRect &area, const LossCurve &curve);

} // namespace gpuperch
