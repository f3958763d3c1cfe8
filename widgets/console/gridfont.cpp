#include "widgets/console/gridfont.h"

#include "widgets/console/ansipalette.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QPainter>

namespace gpuperch {
namespace {

constexpr char16_t fullBlock = 0x2588;
constexpr char16_t eighthBlock = 0x258f;

bool isAsciiCell(const GridRow &row, int column)
{
    const QStringView text = row.textAt(column);
    return text.size() == 1 && text.front().unicode() < 0x80;
}

} // namespace

GridFont::GridFont() : m_font(QFontDatabase::systemFont(QFontDatabase::FixedFont))
{
    m_font.setPixelSize(12);
    m_font.setKerning(false);
    const QFontMetricsF metrics(m_font);
    const qreal advance = metrics.horizontalAdvance(u'M');
    m_cell = {qMax(1, qRound(advance)), qRound(metrics.height()) + 2};
    m_baseline = qRound(metrics.ascent()) + 1;
    m_font.setLetterSpacing(QFont::AbsoluteSpacing, m_cell.width() - advance);
}

void GridFont::paint(QPainter &painter, QPoint origin, const GridRow &row, int from, int to,
                     const QList<Highlight> &highlights) const
{
    from = qMax(0, from);
    to = qMin(to, row.columns());
    if (from >= to)
        return;
    if (from > 0 && row.textAt(from).isEmpty())
        --from;
    QList<QColor> fills(to - from);
    for (const Highlight &highlight : highlights) {
        for (int column = qMax(from, highlight.from); column < qMin(to, highlight.to); ++column)
            fills[column - from] = highlight.fill;
    }

    // Other characters may come from a font with other widths, so only ASCII is drawn in runs.
    for (int start = from, end = from; start < to; start = end) {
        const TextStyle style = row.styleAt(start);
        const QColor highlight = fills.at(start - from);
        end = start + row.widthAt(start);
        while (end < to && isAsciiCell(row, start) && isAsciiCell(row, end) && row.styleAt(end) == style
               && fills.at(end - from) == highlight)
            ++end;
        const QRect area(origin.x() + start * m_cell.width(), origin.y(), (end - start) * m_cell.width(),
                         m_cell.height());
        const CellColors colors = colorsOf(style, highlight);
        if (highlight.isValid() || style.isReversed || style.background.kind != TextColor::Default)
            painter.fillRect(area, colors.fill);
        paintRun(painter, area, row.text(start, end), style, colors.text);
    }
}

void GridFont::paintRun(QPainter &painter, const QRect &area, QStringView text, const TextStyle &style,
                        const QColor &color) const
{
    // Progress bars are made of these, and a font's would leave seams between them.
    if (text.size() == 1 && text.front() >= fullBlock && text.front() <= eighthBlock) {
        const int eighths = eighthBlock + 1 - text.front().unicode();
        painter.fillRect(area.x(), area.y() + 1, (area.width() * eighths + 4) / 8, area.height() - 2, color);
        return;
    }
    QFont font = m_font;
    font.setBold(style.isBold);
    font.setItalic(style.isItalic);
    font.setUnderline(style.isUnderlined);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(area.x(), area.y() + m_baseline, text.toString());
}

} // namespace gpuperch
