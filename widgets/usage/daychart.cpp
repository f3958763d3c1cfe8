#include "widgets/usage/daychart.h"

#include "base/duration.h"
#include "models/rules/metrics/axis.h"
#include "models/usage/periods.h"
#include "widgets/look/controls.h"
#include "widgets/usage/usagefigures.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace gpuperch {
namespace {

struct BarPart
{
    QString title;
    QColor color;
    double hours = 0;
};

// Without any readings there is nothing to tell apart, and the bars take the full colour.
QList<BarPart> barPartsOf(const UsageLine &day, bool hasReadings)
{
    const Theme &theme = Theme::current();
    if (!hasReadings)
        return {{Tr::tr("GPU-hours"), theme.accent, day.gpuHours}};
    QColor pale = theme.accent;
    pale.setAlpha(theme.isDark ? 110 : 90);
    return {{Tr::tr("Busy"), theme.accent, day.busyHours},
            {Tr::tr("Idle"), QColor(0xe8, 0xa3, 0x3d), day.idleHours},
            {Tr::tr("No readings"), pale, day.unmeasuredHours()}};
}

void paintUnobserved(QPainter *painter, const QRectF &area)
{
    // Faint, since on the first day it covers nearly the whole chart.
    QColor hatching = Theme::current().faint;
    hatching.setAlphaF(0.3F);
    painter->fillRect(area, QBrush(hatching, Qt::BDiagPattern));
}

} // namespace

DayChart::DayChart()
{
    setAccessibleName(Tr::tr("GPU-hours by day"));
    setFixedHeight(180);
}

void DayChart::present(const UsageReport &report)
{
    m_report = report;
    update();
}

bool DayChart::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || m_report.days.isEmpty())
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const qsizetype day =
        std::clamp<qsizetype>(qFloor((help->x() - plot().left()) / dayWidth()), 0, m_report.days.size() - 1);
    QToolTip::showText(help->globalPos(), plainToolTip(descriptionOf(m_report.days.at(day))), this);
    return true;
}

QString DayChart::descriptionOf(const UsageLine &day) const
{
    QStringList lines{QLocale().toString(day.day, u"ddd d MMM yyyy"_s),
                      Tr::tr("%1 GPU-hours").arg(hoursText(day.gpuHours))};
    if (day.hasReadings())
        lines.append(Tr::tr("%1 busy, %2 idle").arg(hoursText(day.busyHours), hoursText(day.idleHours)));
    if (day.pricedHours > 0)
        lines.append(costText(day.cost, m_report.currency));
    if (day.unobservedHours > 0)
        lines.append(
            Tr::tr("Not recorded for %1").arg(durationText(std::chrono::seconds(qRound(day.unobservedHours * 3600)))));
    return lines.join(u'\n');
}

void DayChart::resizeEvent(QResizeEvent *)
{
    setFixedHeight(std::clamp(width() / 6, 180, 400));
}

void DayChart::paintEvent(QPaintEvent *)
{
    if (m_report.days.isEmpty())
        return;
    const Theme &theme = Theme::current();
    QPainter painter(this);
    paintLegend(&painter);
    paintGaps(&painter);
    const double highest = std::ranges::max(m_report.days, {}, &UsageLine::gpuHours).gpuHours;
    const Axis axis = Axis::linear(0, highest > 0 ? highest : 1, 4);
    const QRectF area = plot();
    for (const Axis::Tick &tick : axis.ticks()) {
        const int y = qRound(area.bottom() - axis.fractionOf(tick.value) * area.height());
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), theme.line);
        painter.drawText(QRectF(0, y - 8, area.left() - 8, 16), Qt::AlignRight | Qt::AlignVCenter, tick.label);
    }
    paintBars(&painter, axis);
    paintDates(&painter);
}

// It also sets the font and the pen for the scales.
void DayChart::paintLegend(QPainter *painter) const
{
    QFont heading = font();
    heading.setWeight(QFont::DemiBold);
    painter->setFont(heading);
    painter->setPen(Theme::current().text);
    painter->drawText(QRectF(0, 0, width(), 18), Qt::AlignVCenter, accessibleName());
    QFont small = font();
    small.setPixelSize(11);
    painter->setFont(small);
    painter->setPen(Theme::current().muted);

    QList<BarPart> parts = m_report.total.hasReadings() ? barPartsOf({}, true) : QList<BarPart>();
    if (!m_report.unobserved.isEmpty())
        parts.append({Tr::tr("Not recorded")});
    double x = plot().right();
    for (const auto &part : QList(parts.crbegin(), parts.crend())) {
        x -= painter->fontMetrics().horizontalAdvance(part.title);
        painter->drawText(QRectF(x, 0, width(), 18), Qt::AlignVCenter, part.title);
        const QRectF swatch(x - 17, 3, 12, 12);
        part.color.isValid() ? painter->fillRect(swatch, part.color) : paintUnobserved(painter, swatch);
        if (!part.color.isValid())
            painter->drawRect(swatch);
        x -= 33;
    }
}

void DayChart::paintGaps(QPainter *painter) const
{
    // A restart of a few seconds is named in the text, but is too short to draw.
    constexpr double thinnest = 0.25;
    for (const Period &gap : m_report.unobserved) {
        if (const double width = xOf(gap.to) - xOf(gap.from); width >= thinnest)
            paintUnobserved(painter, {xOf(gap.from), plot().top(), std::max(width, 1.0), plot().height()});
    }
}

void DayChart::paintBars(QPainter *painter, const Axis &axis) const
{
    const QRectF area = plot();
    const double margin = dayWidth() < 4 ? 0 : std::max({dayWidth() * 0.14, (dayWidth() - 72) / 2, 0.5});
    for (qsizetype index = 0; index < m_report.days.size(); ++index) {
        const double left = area.left() + static_cast<double>(index) * dayWidth();
        double below = 0;
        for (const BarPart &part : barPartsOf(m_report.days.at(index), m_report.total.hasReadings())) {
            const auto yOf = [&](double hours) {
                return qRound(area.bottom() - axis.fractionOf(hours) * area.height());
            };
            const QRectF bar(QPointF(qRound(left + margin), yOf(below + part.hours)),
                             QPointF(qRound(left + dayWidth() - margin), yOf(below)));
            // The hatching must not show through a pale bar.
            painter->fillRect(bar, Theme::current().surface);
            painter->fillRect(bar, part.color);
            below += part.hours;
        }
    }
}

void DayChart::paintDates(QPainter *painter) const
{
    constexpr double labelWidth = 64;
    const int daysPerLabel = qCeil(labelWidth / dayWidth());
    const int monthsPerLabel = (daysPerLabel + 29) / 30;
    const bool namesMonths = daysPerLabel > 14;
    for (qsizetype index = 0; index < m_report.days.size(); ++index) {
        const QDate day = m_report.days.at(index).day;
        if (namesMonths ? day.day() != 1 || (day.year() * 12 + day.month() - 1) % monthsPerLabel != 0
                        : index % daysPerLabel != 0)
            continue;
        const double middle = plot().left() + (static_cast<double>(index) + 0.5) * dayWidth();
        painter->drawText(QRectF(middle - labelWidth / 2, plot().bottom() + 4, labelWidth, 16), Qt::AlignCenter,
                          QLocale().toString(day, namesMonths ? u"MMM yyyy"_s : u"d MMM"_s));
    }
}

QRectF DayChart::plot() const
{
    return QRectF(rect()).adjusted(48, 32, -12, -22);
}

double DayChart::dayWidth() const
{
    return std::max(plot().width(), 1.0) / static_cast<double>(m_report.days.size());
}

double DayChart::xOf(qint64 at) const
{
    const QDate date = dateAt(at);
    const Period day = periodOfDays(date, date);
    const double days = static_cast<double>(m_report.days.first().day.daysTo(date))
                        + static_cast<double>(at - day.from) / static_cast<double>(day.seconds());
    return plot().left() + days * dayWidth();
}

} // namespace gpuperch
