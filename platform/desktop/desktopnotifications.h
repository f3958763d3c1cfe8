#pragma once

#include <QObject>

#include <memory>

namespace gpuperch {

/// The platform's way to show a notification. Another platform replaces the file that defines create().
class DesktopNotifications : public QObject
{
    Q_OBJECT

public:
    [[nodiscard]] static std::unique_ptr<DesktopNotifications> create();

    /// Both texts are plain. It does not wait for the desktop, and is silent if that shows no notifications.
    virtual void show(const QString &title, const QString &body, const QString &token) = 0;

signals:
    void clicked(const QString &token);
};

} // namespace gpuperch
