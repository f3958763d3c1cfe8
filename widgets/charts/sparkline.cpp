#include "widgets/charts/sparkline.h"

#include "models/rules/metrics/axis.h"
#include "widgets/charts/marks.h"
#include "widgets/look/theme.h"

#include <cmath>

namespace gpuperch {
namespace {

constexpr double sparkHeight = 18;
constexpr int leastSparkWidth = 20;
constexpr int usualSparkWidth = 64;
constexpr int sparkMarkWidth = 13;

void paintSpark(QPainter *painter, const QRectF &box, const LossCurve &curve)
{
    const Theme &theme = Theme::current();
    double low = qInf();
    double high = -qInf();
    for (const ScalarPoint &point : curve.points) {
        if (std::isfinite(point.value)) {
            low = std::min(low, point.value);
            high = std::max(high, point.value);
        }
    }
    const auto steps = std::ranges::minmax(curve.points, {}, &ScalarPoint::step);
    const auto xOf = [&](const ScalarPoint &point) {
        const double fraction = fractionBetween(static_cast<double>(steps.min.step),
                                                static_cast<double>(steps.max.step), static_cast<double>(point.step));
        return box.left() + box.width() * fraction;
    };

    const QColor line = theme.isDark ? theme.accent.lighter(125) : theme.accent;
    painter->setPen(QPen(curve.isStalled ? theme.faint : line, 1.3, Qt::SolidLine, Qt::RoundCap));
    paintCurve(painter, curve.points, [&](const ScalarPoint &point) -> std::optional<QPointF> {
        if (!std::isfinite(point.value))
            return std::nullopt;
        return QPointF(xOf(point), box.bottom() - box.height() * fractionBetween(low, high, point.value));
    });
    double lastMark = -qInf();
    for (const ScalarPoint &point : curve.points) {
        if (!std::isfinite(point.value) && std::abs(xOf(point) - lastMark) >= sparkMarkWidth) {
            lastMark = xOf(point);
            paintNanMark(painter, {lastMark, box.center().y()}, theme.bad.text);
        }
    }
}

// The same room for most values, so that those of a column line up.
int figureWidthOf(const QFontMetrics &metrics, const LossCurve &curve)
{
    return std::max(metrics.horizontalAdvance(u"0.00000"_s), metrics.horizontalAdvance(curve.text())) + 1;
}

} // namespace

int sparklineWidthOf(const QFontMetrics &metrics, const LossCurve &curve)
{
    return usualSparkWidth + sparkMarkWidth + figureWidthOf(metrics, curve);
}

void paintSparkline(QPainter *painter, const QRect &area, const LossCurve &curve)
{
    const Theme &theme = Theme::current();
    painter->save();
    painter->setClipRect(area, Qt::IntersectClip);
    painter->setRenderHint(QPainter::Antialiasing);

    const QFontMetrics metrics = painter->fontMetrics();
    const int textWidth = figureWidthOf(metrics, curve);
    QRect textArea = area;
    if (const int width = area.width() - textWidth - sparkMarkWidth - 4; width >= leastSparkWidth) {
        const double middle = QRectF(area).center().y();
        paintSpark(painter, QRectF(area.left() + 4, middle - sparkHeight / 2, width - 4, sparkHeight), curve);
        textArea.setLeft(area.right() + 1 - textWidth);
    } else if (curve.isStalled) {
        textArea.setLeft(area.left() + sparkMarkWidth);
    }
    if (curve.isStalled)
        paintStalledMark(painter, QPointF(textArea.left() - 8, QRectF(area).center().y()));

    painter->setPen(curve.isNan ? theme.bad.text : curve.isStalled ? theme.waiting.text : theme.text);
    painter->drawText(textArea, Qt::AlignVCenter, metrics.elidedText(curve.text(), Qt::ElideRight, textArea.width()));
    painter->restore();
}

} // namespace gpuperch
