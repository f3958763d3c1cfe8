#include "widgets/gpus/cellpainter.h"

#include "widgets/look/controls.h"

#include <QPainter>
#include <QPixmapCache>
#include <QtMath>

namespace gpuperch {
namespace {

constexpr QRgb idleAmber = 0xf0b429;
constexpr QRgb idleInk = 0x4a3203;

class CellSwatch : public QWidget
{
public:
    explicit CellSwatch(GpuCell::State state) : m_state(state) { setFixedSize(15, 15); }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        paintGpuCell(&painter, rect(), m_state);
    }

private:
    const GpuCell::State m_state;
};

void drawCellShape(QPainter *painter, const QRect &place, GpuCell::State state)
{
    const Theme &theme = Theme::current();
    const QRectF box = QRectF(place).adjusted(0.5, 0.5, -0.5, -0.5);
    const auto at = [&box](double x, double y) { return box.topLeft() + QPointF(x * box.width(), y * box.height()); };
    const auto tile = [painter, &box](const QPen &edge, const QBrush &fill) {
        painter->setPen(edge);
        painter->setBrush(fill);
        painter->drawRoundedRect(box, box.width() / 6, box.width() / 6);
        painter->setPen(Qt::NoPen);
    };
    switch (state) {
    case GpuCell::InUse:
        tile(theme.accent, theme.accent);
        break;
    case GpuCell::Busy:
        tile(theme.accent, theme.accent);
        painter->setBrush(Qt::white);
        painter->drawPolygon(QPolygonF({at(0.38, 0.3), at(0.7, 0.5), at(0.38, 0.7)}));
        break;
    case GpuCell::Light:
        tile(theme.accent, theme.selection);
        painter->setBrush(theme.accent);
        painter->drawRoundedRect(QRectF(at(0, 0.62), at(1, 1)), box.width() / 8, box.width() / 8);
        break;
    case GpuCell::Idle:
        tile(QColor(idleAmber), QColor(idleAmber));
        painter->setBrush(QColor(idleInk));
        painter->drawRect(QRectF(at(0.31, 0.3), at(0.44, 0.7)));
        painter->drawRect(QRectF(at(0.56, 0.3), at(0.69, 0.7)));
        break;
    case GpuCell::Free:
        tile(theme.faint, Qt::NoBrush);
        break;
    case GpuCell::Unavailable:
        tile(theme.neutral.fill, theme.neutral.fill);
        painter->setPen(QPen(theme.muted, 1.3));
        painter->drawLine(at(0.33, 0.33), at(0.67, 0.67));
        painter->drawLine(at(0.67, 0.33), at(0.33, 0.67));
        break;
    case GpuCell::Unknown: {
        tile(QPen(theme.faint, 1, Qt::DotLine), Qt::NoBrush);
        QFont font = painter->font();
        font.setPixelSize(place.height() * 2 / 3);
        painter->setFont(font);
        painter->setPen(theme.muted);
        painter->drawText(box, Qt::AlignCenter, u"?"_s);
        break;
    }
    }
}

} // namespace

// A screen holds hundreds of cells, and stamping one is several times quicker than drawing it.
void paintGpuCell(QPainter *painter, const QRect &place, GpuCell::State state)
{
    const double ratio = painter->device()->devicePixelRatio();
    const QString key =
        u"gpu-cell %1 %2 %3 %4"_s.arg(state).arg(place.width()).arg(ratio).arg(Theme::current().isDark ? 1 : 0);
    QPixmap stamp;
    if (!QPixmapCache::find(key, &stamp)) {
        stamp = QPixmap(qCeil(place.width() * ratio), qCeil(place.height() * ratio));
        stamp.setDevicePixelRatio(ratio);
        stamp.fill(Qt::transparent);
        QPainter drawing(&stamp);
        drawing.setRenderHint(QPainter::Antialiasing);
        drawCellShape(&drawing, {QPoint(), place.size()}, state);
        drawing.end();
        QPixmapCache::insert(key, stamp);
    }
    painter->drawPixmap(place.topLeft(), stamp);
}

void paintFaultBadge(QPainter *painter, const QRect &cell)
{
    const Theme &theme = Theme::current();
    QRectF badge(0, 0, cell.width() * 0.7, cell.width() * 0.7);
    badge.moveTopRight(QPointF(cell.right() + 3, cell.top() - 4));
    QFont font = painter->font();
    font.setBold(true);
    font.setPixelSize(qCeil(badge.height() * 0.75));
    painter->save();
    painter->setPen(theme.surface);
    painter->setBrush(theme.bad.text);
    painter->drawEllipse(badge);
    painter->setFont(font);
    painter->drawText(badge, Qt::AlignCenter, u"!"_s);
    painter->restore();
}

QWidget *makeLegendEntry(GpuCell::State state)
{
    return fill(new QWidget, row({new CellSwatch(state), makeLabel(titleOf(state), role::muted)}, 6));
}

} // namespace gpuperch
