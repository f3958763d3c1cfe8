#include "widgets/boards/stagelist.h"

#include "widgets/look/controls.h"

#include <QPainter>

namespace gpuperch {
namespace {

constexpr int stepWidth = 125;
constexpr int radius = 10;
constexpr int centreY = 14;

} // namespace

StageList::StageList()
{
    setFixedSize(4 * stepWidth, 76);
}

void StageList::setStage(BoardSession::Stage stage, bool isObstructed)
{
    m_stage = stage;
    m_isObstructed = isObstructed;
    update();
}

void StageList::paintEvent(QPaintEvent *)
{
    using Stage = BoardSession::Stage;
    const QList<std::pair<Stage, QString>> steps{{Stage::Scheduling, Tr::tr("Scheduling")},
                                                 {Stage::Pulling, Tr::tr("Pulling")},
                                                 {Stage::Starting, Tr::tr("Starting")},
                                                 {Stage::NoData, Tr::tr("Event files")}};
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPoint centre(stepWidth / 2, centreY);
    for (const auto &[stage, title] : steps) {
        const bool isDone = stage < m_stage;
        const QColor current = m_isObstructed ? theme.bad.text : theme.accent;
        const QColor color = isDone ? theme.accent : stage == m_stage ? current : theme.faint;
        if (stage != steps.last().first) {
            painter.setPen(QPen(isDone ? theme.accent : theme.line, 2));
            painter.drawLine(centre + QPoint(radius + 6, 0), centre + QPoint(stepWidth - radius - 6, 0));
        }
        painter.setPen(QPen(color, 2));
        painter.setBrush(isDone ? color : theme.surface);
        painter.drawEllipse(centre, radius, radius);
        if (isDone) {
            icon(u"white/check-lg"_s).paint(&painter, QRect(centre - QPoint(7, 7), QSize(14, 14)));
        } else if (stage == m_stage) {
            painter.setBrush(color);
            painter.drawEllipse(centre, 3, 3);
        }
        painter.setPen(stage == m_stage ? theme.text : theme.muted);
        painter.drawText(QRect(centre.x() - stepWidth / 2, centreY + radius + 8, stepWidth, 24), Qt::AlignHCenter,
                         title);
        centre.rx() += stepWidth;
    }
}

} // namespace gpuperch
