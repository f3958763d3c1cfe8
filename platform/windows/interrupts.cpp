#include "platform/interrupts.h"

#include <QMutex>

#include <windows.h>

namespace gpuperch {
namespace {

// Windows calls the handler on a new thread, which may still be running when the receiver is destroyed.
QBasicMutex receiverMutex;
Interrupts *interruptReceiver = nullptr;

void setInterruptReceiver(Interrupts *receiver)
{
    const QMutexLocker locker(&receiverMutex);
    interruptReceiver = receiver;
}

BOOL WINAPI passInterruptOn(DWORD event)
{
    {
        const QMutexLocker locker(&receiverMutex);
        if (!interruptReceiver)
            return FALSE;
        QMetaObject::invokeMethod(interruptReceiver, &Interrupts::interrupted, Qt::QueuedConnection);
    }
    // When the console closes, the process ends as soon as this returns, or else after a few seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

} // namespace

Interrupts::Interrupts()
{
    setInterruptReceiver(this);
    [[maybe_unused]] static const bool isInstalled = SetConsoleCtrlHandler(passInterruptOn, TRUE);
}

// The handler stays, and declines. Removing it would wait for a call that is under way, which may never return.
Interrupts::~Interrupts()
{
    setInterruptReceiver(nullptr);
}

} // namespace gpuperch
