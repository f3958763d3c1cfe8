#pragma once

#include "models/tables/textstyle.h"

#include <QColor>

namespace gpuperch {

struct CellColors
{
    QColor text;
    QColor fill;
};

/// Returns a style's colours in the current theme. Programs choose colours for a background that they cannot see, so
/// the text is made lighter or darker until it is readable. `highlight`, if valid, replaces the background.
[[nodiscard]] CellColors colorsOf(const TextStyle &style, const QColor &highlight = {});

/// Mixes two colours. `share` is the fraction of `other` in the result.
[[nodiscard]] QColor blend(const QColor &color, const QColor &other, float share);

} // namespace gpuperch
