#pragma once

#include "models/rules/utilisation/gpucells.h"

#include <QWidget>

namespace gpuperch {

/// Paints one GPU's cell. Each state has its own shape as well as its own colour.
void paintGpuCell(QPainter *painter, const QRect &place, GpuCell::State state);

/// Paints a red badge on the corner of a cell.
void paintFaultBadge(QPainter *painter, const QRect &cell);
/// Creates a widget that shows one cell with its meaning beside it.
[[nodiscard]] QWidget *makeLegendEntry(GpuCell::State state);

} // namespace gpuperch
