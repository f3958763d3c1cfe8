#include "widgets/gpus/fleetmap.h"

#include "models/rules/utilisation/readingtext.h"
#include "widgets/gpus/cellpainter.h"
#include "widgets/look/controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollArea>
#include <QToolTip>

namespace gpuperch {
namespace {

constexpr int cardGap = 12;
constexpr int cardInset = 14;
constexpr int cellsTop = 38;
constexpr int leastCardWidth = 226;
constexpr int roomyCardWidth = 330;
constexpr int headingHeight = 32;
constexpr int remarksHeight = 20;

// Where the cells of a card go. They shrink when there are many.
class CellGrid
{
public:
    CellGrid(int count, int cardWidth)
        : m_count(count),
          m_size(count <= 16   ? 22
                 : count <= 64 ? 14
                               : 9),
          m_pitch(m_size + (count <= 16 ? 3 : 2)),
          m_columns(std::max(1, (cardWidth - 2 * cardInset + m_pitch - m_size) / m_pitch))
    {
        // Sixteen cards read better as two rows of eight.
        m_columns = count <= 16 && m_columns < 16 ? std::min(m_columns, 8) : m_columns;
    }

    [[nodiscard]] int cardHeight() const
    {
        return cellsTop + std::max(1, (m_count + m_columns - 1) / m_columns) * m_pitch + cardInset - 3;
    }

    [[nodiscard]] QRect place(const QRect &card, int cell) const
    {
        return {card.x() + cardInset + cell % m_columns * m_pitch, card.y() + cellsTop + cell / m_columns * m_pitch,
                m_size, m_size};
    }

private:
    int m_count;
    int m_size;
    int m_pitch;
    int m_columns;
};

QString groupTitleOf(const NodeAccount &node)
{
    const QString model = oneLine(node.model, 80);
    if (model.isEmpty())
        return node.unit.title();
    return node.unit.kind == Unit::Whole ? model : Tr::tr("%1 · %2").arg(model, node.unit.title());
}

QString jobIdOf(const std::optional<GpuCell> &cell)
{
    return cell && cell->holding && cell->holding->job ? cell->holding->job->id : QString();
}

void scrollIntoView(const QWidget *widget, const QPoint &point)
{
    for (QWidget *outer = widget->parentWidget(); outer; outer = outer->parentWidget()) {
        if (auto *area = qobject_cast<QScrollArea *>(outer)) {
            const QPoint place = widget->mapTo(area->widget(), point);
            area->ensureVisible(place.x(), place.y());
        }
    }
}

// The note keeps some room, since a long name is still known by its ends.
void paintTitled(QPainter *painter, const QRect &line, const QFont &titleFont, const QString &title,
                 const QString &note)
{
    const QFont usual = painter->font();
    const int noteWidth = note.isEmpty() ? 0 : painter->fontMetrics().horizontalAdvance(note) + 8;
    const QFontMetrics metrics(titleFont);
    const QString shown =
        metrics.elidedText(title, Qt::ElideMiddle, std::max(line.width() - noteWidth, line.width() * 2 / 3));
    const int baseline = line.center().y() + metrics.capHeight() / 2 + 1;
    painter->setFont(titleFont);
    painter->setPen(Theme::current().text);
    painter->drawText(line.x(), baseline, shown);
    const int indent = metrics.horizontalAdvance(shown) + 7;
    painter->setFont(usual);
    painter->setPen(Theme::current().muted);
    painter->drawText(line.x() + indent, baseline,
                      painter->fontMetrics().elidedText(note, Qt::ElideRight, line.width() - indent + 1));
}

} // namespace

FleetMap::FleetMap()
{
    setAccessibleName(Tr::tr("Fleet map"));
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
}

void FleetMap::setNodes(const QList<NodeAccount> &nodes, const QMap<QString, QString> &faults)
{
    if (std::exchange(m_faults, faults) != faults) {
        QStringList lines;
        for (const auto [node, fault] : faults.asKeyValueRange())
            lines.append(Tr::tr("%1: %2").arg(node, fault));
        setAccessibleDescription(firstLinesOf(lines, 20));
    }
    m_nodes = nodes;
    layOut();
}

void FleetMap::setReadings(const ReadingIndex &readings, std::chrono::seconds idleAfter)
{
    m_readings = readings;
    m_idleAfter = idleAfter;
    update();
}

void FleetMap::setStale(bool isStale)
{
    m_isStale = isStale;
    update();
}

std::optional<GpuCell> FleetMap::cellAt(const QPoint &point) const
{
    const std::optional<qsizetype> position = cardAt(point);
    if (!position)
        return std::nullopt;
    const QRect &card = m_cards[*position];
    const int count = cellCountOf(m_nodes[*position]);
    const CellGrid grid(count, card.width());
    for (int cell = 0; cell < count; ++cell) {
        // With its share of the gaps, so that the highlight does not flicker along a row.
        if (grid.place(card, cell).adjusted(-1, -1, 2, 2).contains(point))
            return cellsOf(m_nodes[*position], m_readings, m_idleAfter).value(cell);
    }
    return std::nullopt;
}

QRect FleetMap::placeOf(const QString &jobId) const
{
    for (qsizetype position = 0; position < m_nodes.size(); ++position) {
        const QList<GpuCell> cells = cellsOf(m_nodes[position], m_readings, m_idleAfter);
        for (int cell = 0; cell < cells.size(); ++cell) {
            if (jobIdOf(cells[cell]) == jobId)
                return CellGrid(cellCountOf(m_nodes[position]), m_cards[position].width())
                    .place(m_cards[position], cell);
        }
    }
    return {};
}

bool FleetMap::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(tipAt(help->pos())), this);
    return true;
}

void FleetMap::paintEvent(QPaintEvent *event)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setOpacity(m_isStale ? 0.45 : 1);
    QFont headingFont = font();
    headingFont.setPixelSize(15);
    headingFont.setWeight(QFont::DemiBold);
    for (const Heading &heading : std::as_const(m_headings)) {
        if (heading.place.intersects(event->rect()))
            paintTitled(&painter, heading.place, headingFont, heading.title, heading.note);
    }
    const auto first = std::ranges::lower_bound(std::as_const(m_cards), event->rect().top(), {}, &QRect::bottom);
    for (auto card = first; card != m_cards.cend() && card->top() <= event->rect().bottom(); ++card)
        paintCard(&painter, card - m_cards.cbegin());
}

void FleetMap::resizeEvent(QResizeEvent *event)
{
    if (event->size().width() != event->oldSize().width())
        layOut();
}

void FleetMap::mouseMoveEvent(QMouseEvent *event)
{
    setHoveredJob(jobIdOf(cellAt(event->position().toPoint())));
}

void FleetMap::mouseReleaseEvent(QMouseEvent *event)
{
    const std::optional<GpuCell> cell = cellAt(event->position().toPoint());
    if (event->button() == Qt::LeftButton && cell && cell->holding && cell->holding->job)
        emit jobRequested(cell->holding->job->ref());
}

void FleetMap::leaveEvent(QEvent *)
{
    setHoveredJob({});
}

// Left and right go from job to job; up and down are left to scroll.
void FleetMap::keyPressEvent(QKeyEvent *event)
{
    const QList<JobPtr> jobs = jobsShown();
    const qsizetype current = std::ranges::find(jobs, m_hoveredJob, &Job::id) - jobs.begin();
    const int key = event->key();
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && current < jobs.size()) {
        emit jobRequested(jobs[current]->ref());
    } else if ((key == Qt::Key_Left || key == Qt::Key_Right) && !jobs.isEmpty()) {
        const qsizetype step = key == Qt::Key_Right ? 1 : jobs.size() - 1;
        setHoveredJob(jobs[current == jobs.size() ? 0 : (current + step) % jobs.size()]->id);
        const QPoint centre = placeOf(m_hoveredJob).center();
        scrollIntoView(this, centre);
        setAccessibleDescription(tipAt(centre));
        QToolTip::showText(mapToGlobal(centre), plainToolTip(accessibleDescription()), this);
    } else {
        QWidget::keyPressEvent(event);
    }
}

QList<JobPtr> FleetMap::jobsShown() const
{
    QList<JobPtr> jobs;
    QSet<QString> seen{QString()};
    for (const NodeAccount &node : m_nodes) {
        for (const GpuCell &cell : cellsOf(node, m_readings, m_idleAfter)) {
            if (!seen.contains(jobIdOf(cell)))
                seen.insert(jobs.emplace_back(cell.holding.value_or(GpuAllocation()).job)->id);
        }
    }
    return jobs;
}

void FleetMap::layOut()
{
    // A few nodes get wider cards, for their names' sake.
    const auto columnsFor = [this](int cardWidth) { return std::max(1, (width() + cardGap) / (cardWidth + cardGap)); };
    const int columns =
        std::clamp(static_cast<int>(m_nodes.size()), columnsFor(roomyCardWidth), columnsFor(leastCardWidth));
    const auto leftOf = [this, columns](qsizetype column) {
        return static_cast<int>(column) * (width() + cardGap) / columns;
    };
    const int cardWidth = leftOf(1) - cardGap;
    m_cards.clear();
    m_headings.clear();
    int top = 0;
    for (auto node = m_nodes.cbegin(); node != m_nodes.cend();) {
        const auto groupEnd = std::find_if(node, m_nodes.cend(), [&first = *node](const NodeAccount &other) {
            return other.unit != first.unit || other.model != first.model;
        });
        const qsizetype count = groupEnd - node;
        m_headings.append({{0, top, width(), headingHeight - 6},
                           groupTitleOf(*node),
                           count == 1 ? Tr::tr("1 node") : Tr::tr("%1 nodes").arg(count)});
        top += headingHeight;
        while (node != groupEnd) {
            const qsizetype inRow = std::min<qsizetype>(columns, groupEnd - node);
            int height = 0;
            for (qsizetype column = 0; column < inRow; ++column)
                height = std::max(height, CellGrid(cellCountOf(node[column]), cardWidth).cardHeight()
                                              + (remarksOn(node[column]).isEmpty() ? 0 : remarksHeight));
            for (qsizetype column = 0; column < inRow; ++column)
                m_cards.append({leftOf(column), top, cardWidth, height});
            top += height + cardGap;
            node += inRow;
        }
    }
    setFixedHeight(std::max(0, top - cardGap));
    update();
}

void FleetMap::paintCard(QPainter *painter, qsizetype position) const
{
    const Theme &theme = Theme::current();
    const NodeAccount &node = m_nodes[position];
    const QRect &card = m_cards[position];
    const bool isUnhealthy = m_faults.contains(node.node);
    painter->setPen(isUnhealthy ? theme.bad.text : theme.isDark ? theme.line.lighter(127) : theme.line.darker(106));
    painter->setBrush(theme.surface);
    painter->drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    QFont nameFont = font();
    nameFont.setWeight(QFont::DemiBold);
    paintTitled(painter, {card.x() + cardInset, card.y() + 10, card.width() - 2 * cardInset, 20}, nameFont, node.node,
                node.tally.free > 0 ? Tr::tr("%1 free").arg(*node.tally.free) : QString());
    const QRect bottomLine(card.x() + cardInset, card.bottom() - remarksHeight - 7, card.width() - 2 * cardInset,
                           remarksHeight);
    painter->setPen(isUnhealthy ? theme.bad.text : theme.muted);
    painter->drawText(bottomLine, Qt::AlignVCenter,
                      fontMetrics().elidedText(remarksOn(node), Qt::ElideRight, bottomLine.width()));

    const QList<GpuCell> cells = cellsOf(node, m_readings, m_idleAfter);
    const CellGrid grid(static_cast<int>(cells.size()), card.width());
    for (int cell = 0; cell < cells.size(); ++cell) {
        const QRect place = grid.place(card, cell);
        paintGpuCell(painter, place, cells[cell].state);
        if (isUnhealthy && cells[cell].isFaulty)
            paintFaultBadge(painter, place);
        if (!m_hoveredJob.isEmpty() && jobIdOf(cells[cell]) == m_hoveredJob) {
            painter->setPen(QPen(theme.text, 2));
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(place, 4, 4);
        }
    }
}

QString FleetMap::remarksOn(const NodeAccount &node) const
{
    return nodeRemarksOf(node, m_faults.value(node.node));
}

void FleetMap::setHoveredJob(const QString &jobId)
{
    if (std::exchange(m_hoveredJob, jobId) == jobId)
        return;
    setCursor(jobId.isEmpty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
    update();
}

std::optional<qsizetype> FleetMap::cardAt(const QPoint &point) const
{
    const auto found = std::ranges::find_if(m_cards, [&point](const QRect &card) { return card.contains(point); });
    return found == m_cards.end() ? std::nullopt : std::optional(found - m_cards.begin());
}

QString FleetMap::tipAt(const QPoint &point) const
{
    const std::optional<qsizetype> position = cardAt(point);
    if (!position)
        return {};
    const NodeAccount &node = m_nodes[*position];
    if (const std::optional<GpuCell> cell = cellAt(point))
        return descriptionOf(*cell, node);
    QStringList lines{node.node, remarksOn(node)};
    for (const GpuReading &gpu : m_readings.on(node.node))
        lines.append(readingText(gpu));
    lines.removeAll(QString());
    lines.removeDuplicates();
    return firstLinesOf(lines, 20);
}

} // namespace gpuperch
