#include "widgets/charts/scatterchart.h"

#include "base/text.h"
#include "models/rules/metrics/series.h"
#include "widgets/charts/marks.h"
#include "widgets/look/controls.h"
#include "widgets/look/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace gpuperch {

namespace {

constexpr double dotRadius = 5;
constexpr double scatterLabelHeight = 18;
constexpr double scatterInset = 40;

bool isFiniteNumber(const QString &text)
{
    bool isNumber = false;
    return std::isfinite(text.toDouble(&isNumber)) && isNumber;
}

// Learning rates and the like are tried a factor apart.
Axis axisFor(double low, double high, int tickCount)
{
    return (low > 0 && high / low > 20 ? Axis::logarithmic : Axis::linear)(low, high, tickCount);
}

} // namespace

ScatterChart::ScatterChart()
{
    setAccessibleName(Tr::tr("Parameter plot"));
    setMinimumSize(200, 110);
}

void ScatterChart::setDots(const QList<Dot> &dots, const QString &paramTitle, const QString &valueTitle)
{
    m_dots = dots;
    m_paramTitle = oneLine(paramTitle, 80);
    m_valueTitle = oneLine(valueTitle, 80);
    QStringList spoken;
    std::ranges::transform(dots, std::back_inserter(spoken), std::bind_front(&ScatterChart::textOf, this));
    setAccessibleDescription(spoken.join(u'\n'));
    update();
}

void ScatterChart::layOut()
{
    m_plot = QRectF(rect()).adjusted(64, scatterLabelHeight + 10, -12, -2 * scatterLabelHeight - 2);
    m_params.clear();
    double low = qInf();
    double high = -qInf();
    for (const Dot &dot : std::as_const(m_dots)) {
        m_params.append(dot.param);
        low = std::isfinite(dot.value) ? std::min(low, dot.value) : low;
        high = std::isfinite(dot.value) ? std::max(high, dot.value) : high;
    }
    m_values = low <= high ? axisFor(low, high, static_cast<int>(m_plot.height()) / 30) : Axis();
    m_params.removeDuplicates();
    m_params.sort();
    m_numbers.reset();
    if (!m_params.isEmpty() && std::ranges::all_of(m_params, isFiniteNumber)) {
        std::ranges::sort(m_params, {}, [](const QString &text) { return text.toDouble(); });
        m_numbers = axisFor(m_params.first().toDouble(), m_params.last().toDouble(), 20);
    }
}

double ScatterChart::xOf(const QString &param) const
{
    const double fraction =
        m_numbers ? m_numbers->fractionOf(param.toDouble())
                  : (static_cast<double>(m_params.indexOf(param)) + 0.5) / static_cast<double>(m_params.size());
    return m_plot.left() + scatterInset + (m_plot.width() - 2 * scatterInset) * fraction;
}

QPointF ScatterChart::placeOf(const Dot &dot) const
{
    const double fraction = std::isfinite(dot.value) ? m_values.fractionOf(dot.value) : dot.value < 0 ? 0 : 1;
    return {xOf(dot.param), m_plot.bottom() - m_plot.height() * fraction};
}

QString ScatterChart::textOf(const Dot &dot) const
{
    return u"%1: %2 %3, %4 %5"_s.arg(dot.name, m_paramTitle, oneLine(dot.param, 80), m_valueTitle,
                                     scalarText(dot.value, 5));
}

bool ScatterChart::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QStringList lines;
    for (const Dot &dot : std::as_const(m_dots)) {
        if (QLineF(placeOf(dot), help->pos()).length() < 2 * dotRadius)
            lines.append(textOf(dot));
    }
    QToolTip::showText(help->globalPos(), plainToolTip(firstLinesOf(lines, 8)), this);
    return true;
}

void ScatterChart::paintEvent(QPaintEvent *)
{
    layOut();
    const Theme &theme = Theme::current();
    QPainter painter(this);
    QFont small = font();
    small.setPixelSize(11);
    painter.setFont(small);
    painter.setPen(theme.muted);
    painter.drawText(QRectF(4, 0, width(), scatterLabelHeight), Qt::AlignVCenter, m_valueTitle);
    painter.drawText(QRectF(m_plot.left(), height() - scatterLabelHeight, m_plot.width(), scatterLabelHeight),
                     Qt::AlignCenter, m_paramTitle);
    for (const auto &[value, label] : m_values.ticks()) {
        const double y = std::round(m_plot.bottom() - m_plot.height() * m_values.fractionOf(value));
        painter.fillRect(QRectF(m_plot.left(), y, m_plot.width(), 1), theme.line);
        painter.drawText(QRectF(0, y - scatterLabelHeight / 2, m_plot.left() - 8, scatterLabelHeight),
                         Qt::AlignRight | Qt::AlignVCenter, label);
    }
    painter.fillRect(QRectF(m_plot.left(), m_plot.bottom(), m_plot.width(), 1), theme.faint);
    double takenTo = 0;
    for (const QString &param : std::as_const(m_params)) {
        const QString label = oneLine(param, 24);
        const double x = std::round(xOf(param));
        const double half = painter.fontMetrics().horizontalAdvance(label) / 2.0 + 3;
        painter.fillRect(QRectF(x, m_plot.bottom(), 1, 4), theme.faint);
        if (x - half > takenTo) {
            painter.drawText(QRectF(x - half, m_plot.bottom() + 4, 2 * half, scatterLabelHeight), Qt::AlignCenter,
                             label);
            takenTo = x + half;
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Dot &dot : std::as_const(m_dots)) {
        painter.setPen(QPen(theme.surface, 1.5));
        painter.setBrush(seriesPen(dot.pen).color());
        if (std::isfinite(dot.value))
            painter.drawEllipse(placeOf(dot), dotRadius, dotRadius);
        else
            paintNanMark(&painter, placeOf(dot), seriesPen(dot.pen).color());
    }
}

} // namespace gpuperch
