#include "widgets/wall/walldisplay.h"

#include "platform/desktop/screensaver.h"
#include "widgets/look/controls.h"
#include "widgets/wall/wallpainter.h"

#include <QLocale>
#include <QScreen>
#include <QTime>

namespace gpuperch {

WallDisplay::WallDisplay(Workspace &workspace, QWidget *parent) : QWidget(parent, Qt::Window), m_feed(workspace)
{
    setWindowTitle(Tr::tr("Wall Display"));
    setCursor(Qt::BlankCursor);
    // A kiosk may have no window manager to make it full screen.
    setGeometry(screen()->geometry());
    keepScreenAwake(this, windowTitle());
    addAction(Tr::tr("Close the Wall Display"), Qt::Key_Escape, this, &QWidget::close);
    addAction(Tr::tr("Full Screen"), Qt::Key_F11, this,
              [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    m_nextMinute.setSingleShot(true);
    m_nextMinute.setTimerType(Qt::PreciseTimer);
    connect(&m_nextMinute, &QTimer::timeout, this, &WallDisplay::tick);
    connect(&m_feed, &WallFeed::changed, this, &WallDisplay::tick);
    tick();
}

void WallDisplay::tick()
{
    const WallContent &shown = content();
    QStringList spoken{shown.trouble,
                       (shown.free ? QString::number(*shown.free) + u' ' : QString()) + shown.freeCaption,
                       shown.queueTitle};
    std::ranges::transform(shown.alerts, std::back_inserter(spoken), &WallContent::Line::title);
    setAccessibleDescription(spoken.join(u'\n').trimmed());
    m_nextMinute.start(60'000 - QTime::currentTime().msecsSinceStartOfDay() % 60'000);
    update();
}

void WallDisplay::paintEvent(QPaintEvent *)
{
    paintWall(*this, content(), QLocale().toString(QTime::currentTime(), u"HH:mm"_s));
}

} // namespace gpuperch
