#include "widgets/look/toggle.h"

#include "widgets/look/theme.h"

#include <QPainter>

namespace gpuperch {

Toggle::Toggle()
{
    setCheckable(true);
    setFixedSize(42, 26);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
}

void Toggle::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    const QRectF track = QRectF(rect()).adjusted(3, 3, -3, -3);
    const qreal radius = track.height() / 2;

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRoundedRect(track.adjusted(-2, -2, 2, 2), radius + 2, radius + 2);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(isChecked() ? theme.accent : theme.faint);
    painter.drawRoundedRect(track, radius, radius);
    painter.setBrush(Qt::white);
    const QPointF knob(isChecked() ? track.right() - radius : track.left() + radius, track.center().y());
    painter.drawEllipse(knob, radius - 2.5, radius - 2.5);
}

} // namespace gpuperch
