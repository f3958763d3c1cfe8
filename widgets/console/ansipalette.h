#pragma once

#include "models/tables/textstyle.h"

#include <QColor>

namespace gpuperch {

struct CellColors
{
    QColor text;
    QColor fill;
};

/// A style's colours in the current theme. Programs choose theirs for a background that they cannot see, so the text
/// is made lighter or darker until it can be read. `highlight`, if valid, replaces the background.
[[nodiscard]] CellColors colorsOf(const TextStyle &style, const QColor &highlight = {});

/// `share` is that of `other`.
[[nodiscard]] QColor blend(const QColor &color, const QColor &other, float share);

} // namespace gpuperch
