#include "widgets/charts/marks.h"

#include "widgets/look/theme.h"

#include <array>

namespace gpuperch {

QPen seriesPen(qsizetype position)
{
    // After Okabe and Ito's hues, darkened or lightened to stand out from each theme's surface.
    static constexpr std::array<QRgb, 8> onLight{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                 0xc99400, 0x3fa9e0, 0x30343c, 0x7a4fb5};
    static constexpr std::array<QRgb, 8> onDark{0x56b4e9, 0xf07f2e, 0x2cc499, 0xe08fbd,
                                                0xf0e442, 0x4f7ff0, 0xe0e3e9, 0xa585e0};
    const auto &colors = Theme::current().isDark ? onDark : onLight;
    return {QColor::fromRgb(colors[position % std::ssize(colors)]), 1.6,
            position < std::ssize(colors) ? Qt::SolidLine : Qt::DashLine, Qt::RoundCap, Qt::RoundJoin};
}

void paintCurve(QPainter *painter, const ScalarPoints &points,
                const std::function<std::optional<QPointF>(const ScalarPoint &)> &place)
{
    const QPen pen = painter->pen();
    QPolygonF stretch;
    const auto paintStretch = [&] {
        if (stretch.size() == 1) {
            painter->setPen(QPen(pen.color(), pen.widthF() * 3, Qt::SolidLine, Qt::RoundCap));
            painter->drawPoint(stretch.first());
            painter->setPen(pen);
        } else if (pen.style() == Qt::SolidLine && pen.color().alpha() == 255) {
            // Qt fills one wide path that crosses itself far more slowly than its pieces.
            for (qsizetype index = 1; index < stretch.size(); ++index)
                painter->drawLine(stretch[index - 1], stretch[index]);
        } else {
            painter->drawPolyline(stretch);
        }
        stretch.clear();
    };
    for (const ScalarPoint &point : points) {
        if (const std::optional<QPointF> position = place(point))
            stretch.append(*position);
        else
            paintStretch();
    }
    paintStretch();
}

void paintNanMark(QPainter *painter, QPointF centre, const QColor &color)
{
    constexpr double arm = 2.8;
    painter->setPen(QPen(color, 1.6, Qt::SolidLine, Qt::RoundCap));
    painter->drawLine(centre + QPointF(-arm, -arm), centre + QPointF(arm, arm));
    painter->drawLine(centre + QPointF(-arm, arm), centre + QPointF(arm, -arm));
}

void paintStalledMark(QPainter *painter, QPointF centre)
{
    const QPoint pixel = centre.toPoint();
    for (const int offset : {-3, 1})
        painter->fillRect(pixel.x() + offset, pixel.y() - 4, 2, 8, Theme::current().waiting.text);
}

} // namespace gpuperch
