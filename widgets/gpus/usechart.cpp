#include "widgets/gpus/usechart.h"

#include "models/rules/metrics/axis.h"
#include "models/rules/utilisation/uselog.h"
#include "widgets/look/controls.h"

#include <QDateTime>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace gpuperch {
namespace {

constexpr qint64 shortestChartSpan = 300;

QString clockText(qint64 at)
{
    return QDateTime::fromSecsSinceEpoch(at).toString(u"HH:mm");
}

void paintStretch(QPainter *painter, const QPolygonF &line, double floor)
{
    QColor wash = Theme::current().accent;
    wash.setAlpha(36);
    painter->setPen(Qt::NoPen);
    painter->setBrush(wash);
    painter->drawPolygon(QPolygonF(line) << QPointF(line.last().x(), floor) << QPointF(line.first().x(), floor));
    painter->setPen(QPen(Theme::current().accent, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->setBrush(Theme::current().accent);
    if (line.size() == 1)
        painter->drawEllipse(line.first(), 1.5, 1.5);
    else
        painter->drawPolyline(line);
}

} // namespace

UseChart::UseChart()
{
    setAccessibleName(Tr::tr("Use over time"));
    setFixedHeight(150);
}

void UseChart::setHistory(const QList<UsePoint> &history)
{
    m_history = history;
    if (!history.isEmpty()) {
        m_to = history.last().at;
        m_from = std::min(history.first().at, m_to - shortestChartSpan);
    }
    update();
}

bool UseChart::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || m_history.isEmpty())
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const UsePoint nearest = std::ranges::min(
        m_history, {}, [this, help](const UsePoint &point) { return std::abs(placeOf(point).x() - help->x()); });
    QToolTip::showText(help->globalPos(), Tr::tr("%1 % at %2").arg(qRound(nearest.use)).arg(clockText(nearest.at)),
                       this);
    return true;
}

void UseChart::resizeEvent(QResizeEvent *)
{
    setFixedHeight(std::clamp(width() / 6, 150, 400));
}

void UseChart::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    paintScales(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    QPolygonF stretch;
    for (qsizetype position = 0; position < m_history.size(); ++position) {
        const UsePoint &point = m_history.at(position);
        stretch.append(placeOf(point));
        if (position + 1 == m_history.size() || m_history.at(position + 1).at - point.at > longestReadingGap)
            paintStretch(&painter, std::exchange(stretch, {}), plot().bottom());
    }
}

void UseChart::paintScales(QPainter *painter) const
{
    const Theme &theme = Theme::current();
    const QRectF area = plot();
    QFont small = font();
    small.setPixelSize(11);
    painter->setFont(small);
    painter->setPen(theme.muted);
    for (const int use : {0, 50, 100}) {
        const double y = placeOf({m_to, static_cast<double>(use)}).y();
        painter->fillRect(QRectF(area.left(), y, area.width(), 1), theme.line);
        painter->drawText(QRectF(0, y - 8, area.left() - 8, 16), Qt::AlignRight | Qt::AlignVCenter,
                          Tr::tr("%1 %").arg(use));
    }
    qint64 step = 7200;
    for (const qint64 finer : {3600, 1800, 600, 300, 120, 60}) {
        if (placeOf({m_from + finer}).x() - area.left() >= 80)
            step = finer;
    }
    for (qint64 at = m_to - m_to % step; at >= m_from; at -= step)
        painter->drawText(QRectF(placeOf({at}).x() - 30, area.bottom() + 4, 60, 16), Qt::AlignCenter, clockText(at));
}

QRectF UseChart::plot() const
{
    return QRectF(rect()).adjusted(48, 8, -18, -22);
}

QPointF UseChart::placeOf(const UsePoint &point) const
{
    const QRectF area = plot();
    const double along =
        fractionBetween(static_cast<double>(m_from), static_cast<double>(m_to), static_cast<double>(point.at));
    return {area.left() + along * area.width(), area.bottom() - point.use / 100 * area.height()};
}

} // namespace gpuperch
