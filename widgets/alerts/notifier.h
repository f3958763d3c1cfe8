#pragma once

#include "models/alerts/alert.h"
#include "platform/desktop/desktopnotifications.h"

#include <QTimer>

class QWidget;

namespace gpuperch {

/// Shows alerts as desktop notifications. A burst makes one notification for each event.
class Notifier : public QObject
{
    Q_OBJECT

public:
    /// `window` is flashed, and is the notifier's parent.
    explicit Notifier(QWidget *window, std::unique_ptr<DesktopNotifications> desktop = DesktopNotifications::create());

    void announce(const Alert &alert);

signals:
    /// Emitted when a notification is clicked. `job` is set if it was about one job.
    void clicked(const std::optional<gpuperch::JobRef> &job);

private:
    void showGathered();

    QWidget *m_window;
    std::unique_ptr<DesktopNotifications> m_desktop;
    QList<Alert> m_gathered;
    QTimer m_gathering;
};

} // namespace gpuperch
