#include "widgets/charts/chartlegend.h"

#include "base/duration.h"
#include "models/rules/metrics/series.h"
#include "widgets/charts/marks.h"
#include "widgets/look/controls.h"

#include <QHelpEvent>
#include <QToolTip>

#include <cmath>

namespace gpuperch {
namespace {

constexpr int legendLineHeight = 19;
constexpr int legendIndent = 22;
constexpr int legendDigits = 4;

} // namespace

const ScalarPoint *pointAtStep(const ChartSeries &series, qint64 step)
{
    const auto [first, last] = std::ranges::minmax(series.points, {}, &ScalarPoint::step);
    if (step < first.step || step > last.step)
        return nullptr;
    return &series.points[nearestToStep(series.points, static_cast<double>(step))];
}

ChartLegend::ChartLegend()
{
    setAccessibleName(Tr::tr("Legend"));
}

void ChartLegend::setSeries(const QList<ChartSeries> &series)
{
    m_series = series;
    m_lines.clear();
    QStringList spoken;
    for (qsizetype position = 0; position < series.size(); ++position) {
        const ScalarPoints &points = series[position].points;
        const qsizetype firstLine = m_lines.size();
        m_lines.append({Line::Value, position, oneLine(series[position].name, 200)});
        const auto nan = std::ranges::find_if(points, [](const auto &point) { return !std::isfinite(point.value); });
        if (nan != points.end())
            m_lines.append(
                {Line::Nan, position, Tr::tr("first %1 at step %2").arg(scalarText(nan->value)).arg(nan->step)});
        if (series[position].isStalled)
            m_lines.append({Line::Stalled, position,
                            Tr::tr("stopped writing %1 ago").arg(ageText(qRound64(points.last().wallTime)))});
        std::ranges::transform(m_lines.mid(firstLine), std::back_inserter(spoken), &Line::text);
        spoken[firstLine] += ": "_L1 + scalarText(points.last().value, legendDigits);
    }
    setAccessibleDescription(spoken.join(u'\n'));
    setMinimumHeight(legendLineHeight * static_cast<int>(m_lines.size() + 1));
    update();
}

void ChartLegend::setStep(std::optional<qint64> step)
{
    m_step = step;
    update();
}

bool ChartLegend::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(m_lines.value(help->y() / legendLineHeight - 1).text), this);
    return true;
}

void ChartLegend::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = font();
    small.setPixelSize(12);
    painter.setFont(small);

    QRect area(0, 0, width() - 4, legendLineHeight);
    painter.setPen(Theme::current().muted);
    painter.drawText(area, Qt::AlignVCenter | Qt::AlignRight,
                     m_step ? Tr::tr("At step %1").arg(*m_step) : Tr::tr("Latest"));
    for (const Line &line : std::as_const(m_lines)) {
        area.translate(0, legendLineHeight);
        paintLine(&painter, area, line);
    }
}

void ChartLegend::paintLine(QPainter *painter, const QRect &area, const Line &line) const
{
    const Theme &theme = Theme::current();
    const double middle = QRectF(area).center().y();
    QRect textArea = area.adjusted(legendIndent, 0, 0, 0);
    if (line.kind == Line::Value) {
        QPen swatch = seriesPen(m_series[line.series].pen.value_or(line.series));
        swatch.setWidthF(swatch.style() == Qt::SolidLine ? 3 : 1.6);
        painter->setPen(swatch);
        painter->drawLine(QPointF(2, middle), QPointF(legendIndent - 7, middle));

        const ChartSeries &series = m_series[line.series];
        const ScalarPoint *point = m_step ? pointAtStep(series, *m_step) : &series.points.last();
        const QString value = point ? scalarText(point->value, legendDigits) : u"–"_s;
        painter->setPen(!point ? theme.muted : std::isfinite(point->value) ? theme.text : theme.bad.text);
        painter->drawText(textArea, Qt::AlignVCenter | Qt::AlignRight, value);
        textArea.setRight(textArea.right() - painter->fontMetrics().horizontalAdvance(value) - 10);
        painter->setPen(theme.text);
    } else {
        const QPointF mark(legendIndent + 4, middle);
        if (line.kind == Line::Nan)
            paintNanMark(painter, mark, seriesPen(m_series[line.series].pen.value_or(line.series)).color());
        else
            paintStalledMark(painter, mark);
        textArea.setLeft(legendIndent + 13);
        painter->setPen(line.kind == Line::Nan ? theme.bad.text : theme.waiting.text);
    }
    painter->drawText(textArea, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(line.text, Qt::ElideMiddle, textArea.width()));
}

} // namespace gpuperch
