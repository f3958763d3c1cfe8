#include "widgets/console/gridview.h"

#include "widgets/console/ansipalette.h"
#include "widgets/look/theme.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <limits>

namespace gpuperch {
namespace {

constexpr QMargins gridMargins(16, 4, 4, 2);
constexpr int pastAnyColumn = std::numeric_limits<int>::max();

bool isInWord(const GridRow &row, int column)
{
    if (column < 0 || column >= row.columns())
        return false;
    // Paths and addresses count as one word.
    const QStringView text = row.textAt(column);
    return text.isEmpty() || !(text.front().isSpace() || QStringView(u"\"'`()[]{}<>,;|").contains(text.front()));
}

} // namespace

GridView::GridView()
{
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    // The scroll bars are transparent, and this is what shows through.
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    // Or the style draws a frame where the bars meet.
    setCornerWidget(new QWidget);
    viewport()->setCursor(Qt::IBeamCursor);

    m_refresh.setSingleShot(true);
    m_refresh.setInterval(25);
    connect(&m_refresh, &QTimer::timeout, this, &GridView::refresh);
    m_drag.setInterval(50);
    connect(&m_drag, &QTimer::timeout, this, [this] {
        const QPoint beyond =
            m_pointer
            - QPoint(qBound(0, m_pointer.x(), viewport()->width()), qBound(0, m_pointer.y(), viewport()->height()));
        if (beyond.isNull())
            return;
        horizontalScrollBar()->setValue(horizontalScrollBar()->value() + beyond.x() / 4);
        verticalScrollBar()->setValue(verticalScrollBar()->value() + beyond.y() / 6);
        extendSelection();
    });
}

QString GridView::text() const
{
    QString all = textBetween({firstLine(), 0}, {endLine(), 0});
    while (all.endsWith(u'\n'))
        all.chop(1);
    return all;
}

QString GridView::selectedText() const
{
    return textBetween(qMin(m_anchor, m_head), qMax(m_anchor, m_head));
}

void GridView::selectAll()
{
    m_anchor = {firstLine(), 0};
    m_head = {endLine(), 0};
    viewport()->update();
}

void GridView::copy(QClipboard::Mode mode) const
{
    QClipboard *clipboard = QGuiApplication::clipboard();
    if (hasSelection() && (mode == QClipboard::Clipboard || clipboard->supportsSelection()))
        clipboard->setText(selectedText(), mode);
}

void GridView::setFollowing(bool isFollowing)
{
    if (isFollowing == m_isFollowing)
        return;
    m_topLine = topLine();
    m_isFollowing = isFollowing;
    scheduleRefresh();
    emit followingChanged(isFollowing);
}

qint64 GridView::topLine() const
{
    // Text that moved could not be selected.
    return m_isFollowing && !m_drag.isActive() ? lastTopLine() : qBound(firstLine(), m_topLine, lastTopLine());
}

QString GridView::wholeLine(qint64 line) const
{
    const GridRow row = rowAt(line);
    return row.wraps ? row.text() : row.text() + u'\n';
}

void GridView::scheduleRefresh()
{
    if (!m_refresh.isActive())
        m_refresh.start();
}

void GridView::reveal(qint64 line, int fromColumn, int toColumn)
{
    setFollowing(false);
    const QSize size = gridSize();
    if (line < topLine() || line >= topLine() + size.height())
        m_topLine = qBound(firstLine(), line - size.height() / 2, lastTopLine());
    refresh();
    QScrollBar *sideways = horizontalScrollBar();
    if (fromColumn < sideways->value() || toColumn > sideways->value() + size.width())
        sideways->setValue(toColumn <= size.width() ? 0 : fromColumn - size.width() / 3);
}

void GridView::clearSelection()
{
    m_anchor = m_head;
    scheduleRefresh();
}

QSize GridView::gridSize() const
{
    const QSize room = viewport()->size().shrunkBy(gridMargins);
    return {qMax(1, room.width() / m_font.cell().width()), qMax(1, room.height() / m_font.cell().height())};
}

QRect GridView::cellRect(Place place) const
{
    const QSize cell = m_font.cell();
    return {QPoint(gridMargins.left() + (place.column - horizontalScrollBar()->value()) * cell.width(),
                   gridMargins.top() + static_cast<int>(place.line - topLine()) * cell.height()),
            cell};
}

void GridView::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    const QColor selectionFill = blend(theme.surface, theme.accent, theme.isDark ? 0.45F : 0.25F);
    const auto [from, to] = std::minmax(m_anchor, m_head);
    const QSize size = gridSize();
    const int left = horizontalScrollBar()->value();

    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme.surface);
    for (qint64 line = topLine(); line < qMin(endLine(), topLine() + size.height() + 1); ++line) {
        const GridRow row = rowAt(line);
        QList<Highlight> highlights = highlightsIn(line, row);
        if (line >= from.line && line <= to.line)
            highlights.append(
                {line == from.line ? from.column : 0, line == to.line ? to.column : pastAnyColumn, selectionFill});
        m_font.paint(painter, cellRect({line, 0}).topLeft(), row, left, left + size.width() + 1, highlights);
    }
}

void GridView::resizeEvent(QResizeEvent *)
{
    refresh();
}

void GridView::focusOutEvent(QFocusEvent *event)
{
    // The button's release may go to whatever took the focus.
    m_drag.stop();
    QAbstractScrollArea::focusOutEvent(event);
}

void GridView::scrollContentsBy(int, int dy)
{
    if (dy != 0 && !m_isRefreshing) {
        const QScrollBar *bar = verticalScrollBar();
        setFollowing(bar->value() == bar->maximum());
        m_topLine = m_scrollOrigin + bar->value();
    }
    viewport()->update();
}

void GridView::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton)
        return;
    m_topLine = topLine();
    m_pointer = event->pos();
    if (!event->modifiers().testFlag(Qt::ShiftModifier) || !hasSelection())
        m_anchor = gapAt(m_pointer);
    m_drag.start();
    extendSelection();
}

void GridView::mouseMoveEvent(QMouseEvent *event)
{
    m_pointer = event->pos();
    if (m_drag.isActive())
        extendSelection();
}

void GridView::mouseReleaseEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton)
        return;
    if (hasSelection() && topLine() < lastTopLine())
        setFollowing(false);
    m_drag.stop();
    copy(QClipboard::Selection);
    scheduleRefresh();
}

void GridView::mouseDoubleClickEvent(QMouseEvent *event)
{
    const Place place = placeAt(event->pos());
    if (event->button() != Qt::LeftButton || place.line < firstLine() || place.line >= endLine())
        return;
    const GridRow row = rowAt(place.line);
    m_anchor = m_head = place;
    while (isInWord(row, m_head.column))
        ++m_head.column;
    while (hasSelection() && isInWord(row, m_anchor.column - 1))
        --m_anchor.column;
    viewport()->update();
}

void GridView::refresh()
{
    {
        const QScopedValueRollback guard(m_isRefreshing, true);
        const QSize size = gridSize();
        m_scrollOrigin = firstLine();
        verticalScrollBar()->setRange(0, static_cast<int>(lastTopLine() - m_scrollOrigin));
        verticalScrollBar()->setPageStep(size.height());
        verticalScrollBar()->setValue(static_cast<int>(topLine() - m_scrollOrigin));
        horizontalScrollBar()->setRange(0, qMax(0, widestRow() - size.width()));
        horizontalScrollBar()->setPageStep(size.width());
    }
    viewport()->update();
    emit refreshed();
}

void GridView::extendSelection()
{
    m_head = gapAt(m_pointer);
    viewport()->update();
}

qint64 GridView::lastTopLine() const
{
    return qMax(firstLine(), endLine() - gridSize().height());
}

GridView::Place GridView::placeAt(QPoint point) const
{
    const QPoint inside = point - cellRect({topLine(), 0}).topLeft();
    return {topLine() + inside.y() / m_font.cell().height(), qMax(0, inside.x() / m_font.cell().width())};
}

GridView::Place GridView::gapAt(QPoint point) const
{
    return placeAt(point + QPoint(m_font.cell().width() / 2, 0));
}

QString GridView::textBetween(Place from, Place to) const
{
    QString text;
    for (qint64 line = qMax(from.line, firstLine()); line <= qMin(to.line, endLine() - 1); ++line) {
        const int start = line == from.line ? from.column : 0;
        if (line == to.line)
            text += rowAt(line).text(start, to.column);
        else
            text += wholeLine(line).sliced(start == 0 ? 0 : rowAt(line).text(0, start).size());
    }
    return text;
}

} // namespace gpuperch
