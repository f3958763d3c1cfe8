#pragma once

#include "models/domain/job.h"
#include "platform/desktop/desktopnotifications.h"

#include <QTimer>

class QWidget;

namespace gpuperch {

/// Shows desktop notifications for jobs that started or ended. A burst makes one notification for each state.
class Notifier : public QObject
{
    Q_OBJECT

public:
    /// `window` is flashed, and is the notifier's parent.
    explicit Notifier(QWidget *window, std::unique_ptr<DesktopNotifications> desktop = DesktopNotifications::create());

    /// `job` is Running, Succeeded or Failed.
    void announce(const JobPtr &job);

signals:
    /// Emitted when a notification is clicked. If it is about several jobs, `jobId` is the first of them.
    void jobClicked(const QString &jobId);

private:
    void showGathered();

    QWidget *m_window;
    std::unique_ptr<DesktopNotifications> m_desktop;
    QList<JobPtr> m_gathered;
    QTimer m_gathering;
};

} // namespace gpuperch
