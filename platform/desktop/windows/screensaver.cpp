#include "platform/desktop/screensaver.h"

#include <QObject>

#include <windows.h>

namespace gpuperch {

void keepScreenAwake(QObject *owner, const QString &reason)
{
    std::wstring text = reason.toStdWString();
    REASON_CONTEXT context{.Version = POWER_REQUEST_CONTEXT_VERSION, .Flags = POWER_REQUEST_CONTEXT_SIMPLE_STRING};
    context.Reason.SimpleReasonString = text.data();
    const HANDLE request = PowerCreateRequest(&context);
    if (request == INVALID_HANDLE_VALUE)
        return;
    // The first alone would let the computer sleep.
    PowerSetRequest(request, PowerRequestDisplayRequired);
    PowerSetRequest(request, PowerRequestSystemRequired);
    QObject::connect(owner, &QObject::destroyed, [request] { CloseHandle(request); });
}

} // namespace gpuperch
