#pragma once

#include "models/usage/usagereport.h"

#include <QWidget>

namespace gpuperch {

class Axis;

/// GPU-hours by day, as bars divided into busy, idle and unmeasured. The time that nobody observed is hatched.
class DayChart : public QWidget
{
public:
    DayChart();

    void present(const UsageReport &report);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void paintLegend(QPainter *painter) const;
    void paintGaps(QPainter *painter) const;
    void paintBars(QPainter *painter, const Axis &axis) const;
    void paintDates(QPainter *painter) const;
    [[nodiscard]] QString descriptionOf(const UsageLine &day) const;
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] double dayWidth() const;
    [[nodiscard]] double xOf(qint64 at) const;

    UsageReport m_report;
};

} // namespace gpuperch
