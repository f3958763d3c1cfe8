#include "platform/desktop/desktopnotifications.h"

#include <QApplication>
#include <QStyle>
#include <QSystemTrayIcon>

namespace gpuperch {
namespace {

/// Qt shows a notification only from an icon in the tray, so one appears there with the first. It does not say which
/// notification was clicked, so a click stands for the latest.
class TrayNotifications : public DesktopNotifications
{
public:
    TrayNotifications()
    {
        connect(&m_tray, &QSystemTrayIcon::messageClicked, this, [this] { emit clicked(m_latestToken); });
    }

    void show(const QString &title, const QString &body, const QString &token) override
    {
        if (!QSystemTrayIcon::isSystemTrayAvailable() || !QSystemTrayIcon::supportsMessages())
            return;
        if (!m_tray.isVisible()) {
            const QIcon own = QApplication::windowIcon();
            m_tray.setIcon(own.isNull() ? QApplication::style()->standardIcon(QStyle::SP_ComputerIcon) : own);
            m_tray.setToolTip(QApplication::applicationDisplayName());
            m_tray.show();
        }
        m_latestToken = token;
        m_tray.showMessage(title, body);
    }

private:
    QSystemTrayIcon m_tray;
    QString m_latestToken;
};

} // namespace

std::unique_ptr<DesktopNotifications> DesktopNotifications::create()
{
    return std::make_unique<TrayNotifications>();
}

} // namespace gpuperch
