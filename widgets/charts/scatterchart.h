#pragma once

#include "models/rules/metrics/axis.h"

#include <QWidget>

namespace gpuperch {

/// Plots a result against a parameter, with a dot for each run. Parameters that are not all numbers are spread evenly.
class ScatterChart : public QWidget
{
public:
    struct Dot
    {
        QString name;
        QString param;
        double value = 0;
        qsizetype pen = 0;
    };

    ScatterChart();

    void setDots(const QList<Dot> &dots, const QString &paramTitle, const QString &valueTitle);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void layOut();
    [[nodiscard]] double xOf(const QString &param) const;
    [[nodiscard]] QPointF placeOf(const Dot &dot) const;
    [[nodiscard]] QString textOf(const Dot &dot) const;

    QList<Dot> m_dots;
    QString m_paramTitle;
    QString m_valueTitle;
    QStringList m_params;          ///< Each once, from left to right.
    std::optional<Axis> m_numbers; ///< Set if the parameters are numbers.
    Axis m_values;
    QRectF m_plot;
};

} // namespace gpuperch
