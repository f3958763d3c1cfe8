#include "widgets/console/logview.h"

#include "base/text.h"
#include "widgets/console/ansipalette.h"
#include "widgets/look/theme.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QScrollBar>

#include <array>

namespace gpuperch {
namespace {

constexpr TextStyle remarkStyle{.isDim = true, .isItalic = true};

TextStyle styleOfSource(int source)
{
    // Red is left out: it would look like an error.
    static constexpr std::array colors{4, 5, 6, 2, 3};
    return {.foreground = TextColor::indexed(colors.at(source % colors.size()))};
}

QString cutRemark()
{
    return Tr::tr(" … The rest of this line is left out.");
}

} // namespace

LogView::LogView()
{
    setAccessibleName(Tr::tr("Log"));
}

void LogView::append(const QList<LogPiece> &pieces)
{
    const QList<qint64> changes = m_buffer.append(pieces);
    m_search.update(changes);
    for (const qint64 number : changes) {
        const LogLine &line = m_buffer.line(number);
        m_widestText = qMax(m_widestText, columnsOf(line.text) + (line.isCut ? columnsOf(cutRemark()) : 0));
    }
    for (const QString &source : m_buffer.sources()) {
        if (!source.isEmpty())
            m_prefixWidth = qMax(m_prefixWidth, static_cast<int>(source.size()) + 2);
    }
    scheduleRefresh();
}

void LogView::clear()
{
    m_buffer = LogBuffer();
    m_search.setText(m_search.text());
    m_heading.clear();
    m_widestText = m_prefixWidth = 0;
    horizontalScrollBar()->setValue(0);
    clearSelection();
    setFollowing(true);
}

void LogView::setHeading(const QString &heading)
{
    m_heading = heading;
    scheduleRefresh();
}

void LogView::find(const QString &text)
{
    const qint64 from = m_search.current() ? m_search.current()->line : topLine();
    m_search.setText(text);
    m_search.goNear(from);
    revealMatch();
}

void LogView::findNext()
{
    m_search.goForward();
    revealMatch();
}

void LogView::findPrevious()
{
    m_search.goBack();
    revealMatch();
}

qint64 LogView::firstLine() const
{
    const bool hasHeading = m_buffer.firstLine() > 0 || !m_heading.isEmpty();
    return m_buffer.firstLine() - (hasHeading ? 1 : 0);
}

GridRow LogView::rowAt(qint64 line) const
{
    GridRow row;
    if (line < m_buffer.firstLine()) {
        row.appendText(heading(), remarkStyle);
        return row;
    }
    const LogLine &content = m_buffer.line(line);
    row.appendText(prefixOf(content), styleOfSource(content.source));
    const QStringView text = content.text;
    LogLine::Span span;
    for (const LogLine::Span &next : content.spans) {
        row.appendText(text.sliced(span.start, next.start - span.start), span.style);
        span = next;
    }
    row.appendText(text.sliced(span.start), span.style);
    if (content.isCut)
        row.appendText(cutRemark(), remarkStyle);
    return row;
}

QString LogView::wholeLine(qint64 line) const
{
    // Laying out every row would make copying a full buffer take seconds.
    if (line < m_buffer.firstLine() || m_buffer.line(line).isCut)
        return GridView::wholeLine(line);
    return prefixOf(m_buffer.line(line)) + m_buffer.line(line).text + u'\n';
}

int LogView::widestRow() const
{
    return qMax(m_prefixWidth + m_widestText, columnsOf(heading()));
}

QList<Highlight> LogView::highlightsIn(qint64 line, const GridRow &row) const
{
    QList<Highlight> highlights;
    if (line < m_buffer.firstLine())
        return highlights;
    const Theme &theme = Theme::current();
    const QColor marker(0xffb81f);
    const QColor faintMarker = blend(theme.surface, marker, 0.3F);
    for (const qsizetype offset : m_search.offsetsIn(line)) {
        const bool isCurrent = m_search.current() == LogSearch::Match{line, highlights.size()};
        const qsizetype start = m_prefixWidth + offset;
        highlights.append(
            {row.columnAt(start), row.columnAt(start + m_search.text().size()), isCurrent ? marker : faintMarker});
    }
    return highlights;
}

void LogView::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Copy))
        copy();
    else if (event->matches(QKeySequence::SelectAll))
        selectAll();
    else if (event->key() == Qt::Key_Home)
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMinimum);
    else if (event->key() == Qt::Key_End)
        setFollowing(true);
    else
        GridView::keyPressEvent(event);
}

void LogView::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(Tr::tr("Copy"), QKeySequence::Copy, this, [this] { copy(); })->setEnabled(hasSelection());
    menu->addAction(Tr::tr("Select all"), QKeySequence::SelectAll, this, &LogView::selectAll);
    menu->popup(event->globalPos());
}

QString LogView::heading() const
{
    if (m_buffer.firstLine() == 0)
        return m_heading;
    return Tr::tr("Older lines were dropped from this view (%L1). Save the log to get them.").arg(m_buffer.firstLine());
}

QString LogView::prefixOf(const LogLine &line) const
{
    return m_buffer.sources().at(line.source).leftJustified(m_prefixWidth);
}

void LogView::revealMatch()
{
    scheduleRefresh();
    if (const std::optional<LogSearch::Match> match = m_search.current()) {
        const Highlight place = highlightsIn(match->line, rowAt(match->line)).at(match->index);
        reveal(match->line, place.from, place.to);
    }
}

} // namespace gpuperch
