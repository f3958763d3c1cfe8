#include "platform/desktop/screensaver.h"

#include "base/text.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingReply>

namespace gpuperch {
namespace {

QDBusPendingCall callScreenSaver(const QString &method, const QVariantList &arguments)
{
    const auto service = u"org.freedesktop.ScreenSaver"_s;
    QDBusMessage call = QDBusMessage::createMethodCall(service, u"/org/freedesktop/ScreenSaver"_s, service, method);
    call.setArguments(arguments);
    return QDBusConnection::sessionBus().asyncCall(call);
}

} // namespace

void keepScreenAwake(QObject *owner, const QString &reason)
{
    const QDBusPendingReply<uint> cookie = callScreenSaver(u"Inhibit"_s, {QCoreApplication::applicationName(), reason});
    QObject::connect(owner, &QObject::destroyed, [cookie] {
        if (cookie.isFinished() && cookie.isValid())
            callScreenSaver(u"UnInhibit"_s, {cookie.value()});
    });
}

} // namespace gpuperch
