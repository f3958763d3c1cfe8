#pragma once

#include <QObject>

#include <memory>

namespace gpuperch {

/// Shows desktop notifications, from the main thread. Each system has a file that defines create().
class DesktopNotifications : public QObject
{
    Q_OBJECT

public:
    [[nodiscard]] static std::unique_ptr<DesktopNotifications> create();

    /// Shows plain text without waiting for the desktop. Does nothing if the desktop shows no notifications.
    virtual void show(const QString &title, const QString &body, const QString &token) = 0;

signals:
    void clicked(const QString &token);
};

} // namespace gpuperch
