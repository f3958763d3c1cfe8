#include "base/text.h"
#include "platform/desktop/desktopnotifications.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QGuiApplication>
#include <QMap>

namespace gpuperch {
namespace {

constexpr auto notificationService = "org.freedesktop.Notifications"_L1;
constexpr auto notificationPath = "/org/freedesktop/Notifications"_L1;
// The action of a click on the notification itself.
constexpr auto clickAction = "default"_L1;
constexpr qsizetype maxClickableNotifications = 100;

/// Notifications know fewer entities than HTML does, so quotes stay as they are.
QString escapedForNotification(QString text)
{
    return text.replace(u'&', "&amp;"_L1).replace(u'<', "&lt;"_L1).replace(u'>', "&gt;"_L1);
}

class FreedesktopNotifications : public DesktopNotifications
{
    Q_OBJECT

public:
    void show(const QString &title, const QString &body, const QString &token) override
    {
        QDBusConnection bus = QDBusConnection::sessionBus();
        if (!bus.isConnected())
            return;
        if (!m_isListening)
            m_isListening = bus.connect(notificationService, notificationPath, notificationService, u"ActionInvoked"_s,
                                        this, SLOT(noteAction(uint, QString)));

        const QString desktopEntry = QGuiApplication::desktopFileName();
        QVariantMap hints;
        if (!desktopEntry.isEmpty())
            hints.insert(u"desktop-entry"_s, desktopEntry);
        constexpr uint replacesNone = 0;
        constexpr int usualTimeout = -1;
        QDBusMessage call =
            QDBusMessage::createMethodCall(notificationService, notificationPath, notificationService, u"Notify"_s);
        call.setArguments({QGuiApplication::applicationDisplayName(), replacesNone, desktopEntry, title,
                           escapedForNotification(body), QStringList{clickAction, Tr::tr("Show")}, hints,
                           usualTimeout});

        auto *watcher = new QDBusPendingCallWatcher(bus.asyncCall(call), this);
        connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher, token] {
            watcher->deleteLater();
            if (const QDBusPendingReply<uint> id = *watcher; id.isValid())
                m_tokens.insert(id.value(), token);
            if (m_tokens.size() > maxClickableNotifications)
                m_tokens.erase(m_tokens.cbegin());
        });
    }

private slots:
    /// The clicks on other programs' notifications arrive here too.
    void noteAction(uint id, const QString &action)
    {
        if (action == clickAction && m_tokens.contains(id))
            emit clicked(m_tokens.take(id));
    }

private:
    bool m_isListening = false;
    QMap<uint, QString> m_tokens;
};

} // namespace

std::unique_ptr<DesktopNotifications> DesktopNotifications::create()
{
    return std::make_unique<FreedesktopNotifications>();
}

} // namespace gpuperch

#include "freedesktopnotifications.moc"
