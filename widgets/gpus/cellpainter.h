#pragma once

#include "models/rules/utilisation/gpucells.h"

#include <QWidget>

namespace gpuperch {

/// Each state has a shape as well as a colour.
void paintGpuCell(QPainter *painter, const QRect &place, GpuCell::State state);

/// One cell with its meaning beside it.
[[nodiscard]] QWidget *makeLegendEntry(GpuCell::State state);

} // namespace gpuperch
