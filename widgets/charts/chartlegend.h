#pragma once

#include "models/feeds/scalaroverlay.h"

#include <QWidget>

namespace gpuperch {

/// Names a chart's lines, each with its latest value or with the one under the pointer. Its height fits its contents.
class ChartLegend : public QWidget
{
public:
    ChartLegend();

    void setSeries(const QList<ChartSeries> &series);
    /// Shows the values at `step`, or the latest values for nullopt.
    void setStep(std::optional<qint64> step);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    struct Line
    {
        enum Kind { Value, Nan, Stalled };

        Kind kind = Value;
        qsizetype series = 0;
        QString text;
    };

    void paintLine(QPainter *painter, const QRect &area, const Line &line) const;

    QList<ChartSeries> m_series;
    QList<Line> m_lines;
    std::optional<qint64> m_step;
};

/// Returns the point of a series that is nearest to `step`, or null if `step` is outside the series.
[[nodiscard]] const ScalarPoint *pointAtStep(const ChartSeries &series, qint64 step);

} // namespace gpuperch
