#include "widgets/charts/scalarchart.h"

#include "models/rules/metrics/series.h"
#include "widgets/charts/chartlegend.h"
#include "widgets/charts/marks.h"
#include "widgets/look/theme.h"

#include <QKeyEvent>
#include <QMouseEvent>

#include <cmath>

namespace gpuperch {
namespace {

constexpr int valueTickSpacing = 30;
constexpr int stepTickSpacing = 80;
constexpr int tickLabelHeight = 18;
constexpr int tickLabelGap = 8;
constexpr double nanMarkSpacing = 10;
// Off the top line of the scale, on which the marks would pass for that value.
constexpr double nanMarkLift = 7;
constexpr double arrowKeyFraction = 0.02;

/// Lighter for a few points, such as one an epoch, or the line would lag far behind them.
double smoothingWeightFor(const ScalarPoints &points)
{
    return 1 - 1 / std::clamp(static_cast<double>(points.size()) / 25, 1.5, 12.0);
}

} // namespace

ScalarChart::ScalarChart()
{
    setAccessibleName(Tr::tr("Chart"));
    setMinimumSize(200, 90);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
}

void ScalarChart::setSeries(const QList<ChartSeries> &series)
{
    const auto looksSame = [](const ChartSeries &one, const ChartSeries &other) {
        return one.points == other.points && one.isStalled == other.isStalled && one.pen == other.pen;
    };
    if (!std::ranges::equal(std::exchange(m_series, series), series, looksSame))
        layOut();
}

void ScalarChart::setLogarithmic(bool isLogarithmic)
{
    m_isLogarithmic = isLogarithmic;
    layOut();
}

void ScalarChart::setSmoothed(bool isSmoothed)
{
    m_isSmoothed = isSmoothed;
    layOut();
}

void ScalarChart::layOut()
{
    double firstStep = qInf();
    double lastStep = -qInf();
    double low = qInf();
    double high = -qInf();
    for (const ChartSeries &series : std::as_const(m_series)) {
        for (const ScalarPoint &point : series.points) {
            firstStep = std::min(firstStep, static_cast<double>(point.step));
            lastStep = std::max(lastStep, static_cast<double>(point.step));
            if (std::isfinite(point.value) && (!m_isLogarithmic || point.value > 0)) {
                low = std::min(low, point.value);
                high = std::max(high, point.value);
            }
        }
    }
    m_hasValues = low <= high;
    m_plot = QRectF(rect()).adjusted(0, 12, -20, -tickLabelHeight - 2);
    const int valueTicks = std::min(static_cast<int>(m_plot.height()) / valueTickSpacing, 10);
    m_values = m_hasValues ? (m_isLogarithmic ? Axis::logarithmic : Axis::linear)(low, high, valueTicks) : Axis();

    const QFontMetrics metrics(tickFont());
    int labelWidth = metrics.horizontalAdvance(Tr::tr("Step"));
    for (const Axis::Tick &tick : m_values.ticks())
        labelWidth = std::max(labelWidth, metrics.horizontalAdvance(tick.label));
    m_plot.setLeft(labelWidth + tickLabelGap + 2);
    m_steps = firstStep <= lastStep
                  ? Axis::ofSteps(firstStep, lastStep, static_cast<int>(m_plot.width()) / stepTickSpacing)
                  : Axis();
    m_picture = {};
    pickAt(m_pickedFraction);
}

void ScalarChart::pickAt(std::optional<double> fraction)
{
    m_pickedFraction = fraction;
    std::optional<qint64> nearest;
    if (fraction) {
        const double wanted = m_steps.valueAt(*fraction);
        const auto distance = [wanted](qint64 step) { return std::abs(static_cast<double>(step) - wanted); };
        for (const ChartSeries &series : std::as_const(m_series)) {
            const qint64 step = series.points[nearestToStep(series.points, wanted)].step;
            if (!nearest || distance(step) < distance(*nearest))
                nearest = step;
        }
    }
    if (std::exchange(m_pickedStep, nearest) != nearest)
        emit stepPicked(nearest);
    update();
}

QFont ScalarChart::tickFont() const
{
    QFont small = font();
    small.setPixelSize(11);
    return small;
}

double ScalarChart::xOf(double step) const
{
    return m_plot.left() + m_plot.width() * m_steps.fractionOf(step);
}

std::optional<QPointF> ScalarChart::placeOf(const ScalarPoint &point) const
{
    if (!m_hasValues || !m_values.canShow(point.value))
        return std::nullopt;
    return QPointF(xOf(static_cast<double>(point.step)),
                   m_plot.bottom() - m_plot.height() * m_values.fractionOf(point.value));
}

void ScalarChart::paintEvent(QPaintEvent *)
{
    if (m_picture.isNull() || m_picture.devicePixelRatio() != devicePixelRatioF()) {
        m_picture = QPixmap(size() * devicePixelRatioF());
        m_picture.setDevicePixelRatio(devicePixelRatioF());
        m_picture.fill(Theme::current().surface);
        QPainter painter(&m_picture);
        paintAxes(&painter);
        painter.setRenderHint(QPainter::Antialiasing);
        for (qsizetype position = 0; position < m_series.size(); ++position)
            paintSeries(&painter, position);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    if (m_pickedStep)
        paintPick(&painter);
}

void ScalarChart::paintAxes(QPainter *painter) const
{
    const Theme &theme = Theme::current();
    painter->setFont(tickFont());
    for (const auto &[value, label] : m_values.ticks()) {
        const double y = std::round(m_plot.bottom() - m_plot.height() * m_values.fractionOf(value));
        painter->fillRect(QRectF(m_plot.left(), y, m_plot.width(), 1), theme.line);
        painter->setPen(theme.muted);
        painter->drawText(QRectF(0, y - tickLabelHeight / 2.0, m_plot.left() - tickLabelGap, tickLabelHeight),
                          Qt::AlignRight | Qt::AlignVCenter, label);
    }
    painter->fillRect(QRectF(m_plot.left(), m_plot.bottom(), m_plot.width(), 1), theme.faint);
    painter->setPen(theme.muted);
    QRectF taken(0, m_plot.bottom() + 4, m_plot.left() - tickLabelGap, tickLabelHeight);
    painter->drawText(taken, Qt::AlignRight | Qt::AlignVCenter, Tr::tr("Step"));
    for (const auto &[step, label] : m_steps.ticks()) {
        const double x = std::round(xOf(step));
        painter->fillRect(QRectF(x, m_plot.bottom(), 1, 4), theme.faint);
        const double labelWidth = painter->fontMetrics().horizontalAdvance(label) + 2;
        const QRectF box(std::min(x - labelWidth / 2, width() - labelWidth), taken.top(), labelWidth, taken.height());
        if (box.left() > taken.right() + 2) {
            painter->drawText(box, Qt::AlignCenter, label);
            taken = box;
        }
    }
    if (!m_hasValues && !m_series.isEmpty())
        painter->drawText(m_plot, Qt::AlignCenter,
                          m_isLogarithmic ? Tr::tr("A log scale shows only finite values above zero.")
                                          : Tr::tr("Every value is NaN or infinite."));
}

void ScalarChart::paintSeries(QPainter *painter, qsizetype position) const
{
    const ChartSeries &series = m_series[position];
    const QPen pen = seriesPen(series.pen.value_or(position));
    const qsizetype limit = std::max(static_cast<qsizetype>(m_plot.width()), qsizetype(100));
    const auto place = std::bind_front(&ScalarChart::placeOf, this);
    if (m_isSmoothed) {
        QColor pale = pen.color();
        pale.setAlphaF(0.3F);
        painter->setPen(QPen(pale, 1));
        paintCurve(painter, downsampled(series.points, limit), place);
    }
    const ScalarPoints line =
        downsampled(m_isSmoothed ? smoothed(series.points, smoothingWeightFor(series.points)) : series.points, limit);
    painter->setPen(pen);
    paintCurve(painter, line, place);

    double lastMark = -qInf();
    for (const ScalarPoint &point : line) {
        const double x = xOf(static_cast<double>(point.step));
        if (!std::isfinite(point.value) && std::abs(x - lastMark) >= nanMarkSpacing) {
            paintNanMark(painter, {x, point.value < 0 ? m_plot.bottom() : m_plot.top() - nanMarkLift}, pen.color());
            lastMark = x;
        }
    }
    if (const std::optional<QPointF> end = placeOf(line.last()); end && series.isStalled)
        paintStalledMark(painter, *end + QPointF(9, 0));
}

void ScalarChart::paintPick(QPainter *painter) const
{
    const Theme &theme = Theme::current();
    const double x = std::round(xOf(static_cast<double>(*m_pickedStep)));
    painter->fillRect(QRectF(x, m_plot.top(), 1, m_plot.height()), theme.faint);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(theme.surface, 1.5));
    for (qsizetype position = 0; position < m_series.size(); ++position) {
        const ScalarPoint *point = pointAtStep(m_series[position], *m_pickedStep);
        if (const std::optional<QPointF> place = point ? placeOf(*point) : std::nullopt) {
            painter->setBrush(seriesPen(m_series[position].pen.value_or(position)).color());
            painter->drawEllipse(*place, 4, 4);
        }
    }
}

void ScalarChart::resizeEvent(QResizeEvent *)
{
    layOut();
}

void ScalarChart::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        layOut();
    QWidget::changeEvent(event);
}

void ScalarChart::mouseMoveEvent(QMouseEvent *event)
{
    pickAt(fractionBetween(m_plot.left(), m_plot.right(), event->position().x()));
}

void ScalarChart::leaveEvent(QEvent *)
{
    pickAt(std::nullopt);
}

void ScalarChart::keyPressEvent(QKeyEvent *event)
{
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) {
        QWidget::keyPressEvent(event);
        return;
    }
    const double move = event->key() == Qt::Key_Left ? -arrowKeyFraction : arrowKeyFraction;
    pickAt(std::clamp(m_pickedFraction.value_or(1) + move, 0.0, 1.0));
}

void ScalarChart::focusInEvent(QFocusEvent *)
{
    pickAt(m_pickedFraction.value_or(1));
}

void ScalarChart::focusOutEvent(QFocusEvent *)
{
    pickAt(std::nullopt);
}

} // namespace gpuperch
