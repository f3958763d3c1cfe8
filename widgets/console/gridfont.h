#pragma once

#include "widgets/console/gridrow.h"

#include <QColor>
#include <QFont>
#include <QSize>

class QPainter;

namespace gpuperch {

/// A background colour for the columns from `from` up to, but not including, `to`.
struct Highlight
{
    int from = 0;
    int to = 0;
    QColor fill;
};

/// The fixed-width font of logs and terminals, held to cells of whole pixels.
class GridFont
{
public:
    GridFont();

    [[nodiscard]] QSize cell() const { return m_cell; }
    /// Paints the columns from `from` to before `to`; `origin` is the corner of column 0. Later highlights win.
    void paint(QPainter &painter, QPoint origin, const GridRow &row, int from, int to,
               const QList<Highlight> &highlights = {}) const;

private:
    void paintRun(QPainter &painter, const QRect &area, QStringView text, const TextStyle &style,
                  const QColor &color) const;

    QFont m_font;
    QSize m_cell;
    int m_baseline = 0;
};

} // namespace gpuperch
