#pragma once

#include "models/feeds/scalaroverlay.h"
#include "models/rules/metrics/axis.h"

#include <QPixmap>
#include <QWidget>

namespace gpuperch {

/// Plots scalar series against the training step. The pointer or the arrow keys pick a step to read out.
class ScalarChart : public QWidget
{
    Q_OBJECT

public:
    ScalarChart();

    void setSeries(const QList<ChartSeries> &series);
    [[nodiscard]] const QList<ChartSeries> &series() const { return m_series; }
    void setLogarithmic(bool isLogarithmic);
    void setSmoothed(bool isSmoothed);

signals:
    void stepPicked(std::optional<qint64> step);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void focusInEvent(QFocusEvent *event) override;
    void focusOutEvent(QFocusEvent *event) override;

private:
    void layOut();
    void pickAt(std::optional<double> fraction);
    void paintAxes(QPainter *painter) const;
    void paintSeries(QPainter *painter, qsizetype position) const;
    void paintPick(QPainter *painter) const;
    [[nodiscard]] QFont tickFont() const;
    [[nodiscard]] double xOf(double step) const;
    [[nodiscard]] std::optional<QPointF> placeOf(const ScalarPoint &point) const;

    QList<ChartSeries> m_series;
    bool m_isLogarithmic = false;
    bool m_isSmoothed = false;
    Axis m_steps;
    Axis m_values;
    bool m_hasValues = false;
    QRectF m_plot;
    QPixmap m_picture; ///< A cache of all but the picked step, so that moving the pointer is cheap. Null if stale.
    std::optional<double> m_pickedFraction;
    std::optional<qint64> m_pickedStep;
};

} // namespace gpuperch
