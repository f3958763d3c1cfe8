#pragma once

#include "models/workspace/wallfeed.h"

#include <QTimer>
#include <QWidget>

namespace gpuperch {

/// A window that shows the free GPUs, the queue and the alerts to a whole room. It has no controls; Esc closes it, and
/// F11 leaves and enters full screen. `workspace` must outlive it.
class WallDisplay : public QWidget
{
    Q_OBJECT

public:
    explicit WallDisplay(Workspace &workspace, QWidget *parent = nullptr);

    [[nodiscard]] const WallContent &content() const { return m_feed.content(); }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void tick();

    WallFeed m_feed;
    QTimer m_nextMinute;
};

} // namespace gpuperch
