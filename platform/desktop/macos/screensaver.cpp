#include "platform/desktop/screensaver.h"

#include <QObject>

#include <IOKit/pwr_mgt/IOPMLib.h>

namespace gpuperch {

void keepScreenAwake(QObject *owner, const QString &reason)
{
    const CFStringRef name = reason.toCFString();
    IOPMAssertionID assertion = kIOPMNullAssertionID;
    const IOReturn outcome = IOPMAssertionCreateWithName(kIOPMAssertionTypePreventUserIdleDisplaySleep,
                                                         kIOPMAssertionLevelOn, name, &assertion);
    CFRelease(name);
    if (outcome == kIOReturnSuccess)
        QObject::connect(owner, &QObject::destroyed, [assertion] { IOPMAssertionRelease(assertion); });
}

} // namespace gpuperch
