#include "platform/process.h"

#include <QProcess>

#include <windows.h>

#include <cstdio>
#include <cstdlib>

namespace gpuperch {

// The heap does so by itself.
void returnLargeBuffersToSystem() {}

// A service, and a login through SSH, have a window station that nobody sees.
bool hasDisplay()
{
    USEROBJECTFLAGS station{};
    return !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")
           || (GetUserObjectInformationW(GetProcessWindowStation(), UOI_FLAGS, &station, sizeof station, nullptr)
               && (station.dwFlags & WSF_VISIBLE));
}

Error replaceProcess(const QString &program, const QStringList &arguments)
{
    QProcess successor;
    successor.setProgram(program);
    successor.setArguments(arguments);
    if (successor.startDetached()) {
        std::fflush(nullptr);
        // Other threads are still running, so no destructors may.
        std::_Exit(EXIT_SUCCESS);
    }
    return {Error::NotFound, Tr::tr("Cannot start %1. Build or install gpuperch again.").arg(program),
            successor.errorString()};
}

// Chromium's sandbox works for every user here.
void prepareForWebEngine() {}

// Installers add to the PATH, which the desktop and a terminal share.
QStringList systemProgramFolders()
{
    return {};
}

QString loginShell()
{
    return {};
}

void detachFromTerminal(QProcess &process)
{
    process.setCreateProcessArgumentsModifier(
        [](QProcess::CreateProcessArguments *arguments) { arguments->flags |= CREATE_NO_WINDOW; });
}

} // namespace gpuperch
