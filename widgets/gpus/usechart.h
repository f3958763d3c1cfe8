#pragma once

#include "models/domain/utilisation.h"

#include <QWidget>

namespace gpuperch {

/// Charts the fleet's mean utilisation by the time of day. The line breaks where there are no readings.
class UseChart : public QWidget
{
public:
    UseChart();

    void setHistory(const QList<UsePoint> &history);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void paintScales(QPainter *painter) const;
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] QPointF placeOf(const UsePoint &point) const;

    QList<UsePoint> m_history;
    qint64 m_from = 0;
    qint64 m_to = 1;
};

} // namespace gpuperch
