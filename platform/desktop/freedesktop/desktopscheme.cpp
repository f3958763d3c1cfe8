#include "platform/desktop/desktopscheme.h"

#include "base/text.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>

namespace gpuperch {

namespace {

constexpr auto portalService = "org.freedesktop.portal.Desktop"_L1;
constexpr auto portalPath = "/org/freedesktop/portal/desktop"_L1;
constexpr auto portalSettings = "org.freedesktop.portal.Settings"_L1;
constexpr auto schemeGroup = "org.freedesktop.appearance"_L1;
constexpr auto schemeKey = "color-scheme"_L1;
constexpr uint prefersDark = 1;

class SchemeWatch : public QObject
{
    Q_OBJECT

public:
    SchemeWatch(QObject *owner, std::function<void(bool)> onChange) : QObject(owner), m_onChange(std::move(onChange))
    {
        // Qt D-Bus looks a slot's types up by name.
        qRegisterMetaType<QDBusVariant>();
        QDBusConnection bus = QDBusConnection::sessionBus();
        bus.connect(portalService, portalPath, portalSettings, u"SettingChanged"_s, {schemeGroup, schemeKey}, {}, this,
                    SLOT(takeChange(QString, QString, QDBusVariant)));
        QDBusMessage call = QDBusMessage::createMethodCall(portalService, portalPath, portalSettings, u"Read"_s);
        call.setArguments({QString(schemeGroup), QString(schemeKey)});
        bus.callWithCallback(call, this, SLOT(takeReply(QDBusVariant)));
    }

private slots:
    void takeChange(const QString &, const QString &, const QDBusVariant &value)
    {
        m_onChange(value.variant() == prefersDark);
    }
    // Read() wraps its value twice.
    void takeReply(const QDBusVariant &reply) { takeChange({}, {}, reply.variant().value<QDBusVariant>()); }

private:
    std::function<void(bool)> m_onChange;
};

} // namespace

void watchDesktopScheme(QObject *owner, std::function<void(bool)> onChange)
{
    new SchemeWatch(owner, std::move(onChange));
}

} // namespace gpuperch

#include "desktopscheme.moc"
