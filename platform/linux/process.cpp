#include "platform/process.h"

#include <QFile>

#include <malloc.h>
#include <unistd.h>

#include <array>

namespace gpuperch {

// Left alone, glibc raises this threshold to the size of a list's page, and then keeps the pages for good.
void returnLargeBuffersToSystem()
{
    mallopt(M_MMAP_THRESHOLD, 256 * 1024);
}

bool hasDisplay()
{
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char *name) { return !qEnvironmentVariableIsEmpty(name); });
}

Error replaceProcess(const QString &program, const QStringList &arguments)
{
    QByteArrayList words{QFile::encodeName(program)};
    for (const QString &argument : arguments)
        words.append(argument.toLocal8Bit());
    std::vector<char *> pointers;
    for (QByteArray &word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    execv(pointers.front(), pointers.data());
    return {Error::NotFound, Tr::tr("Cannot start %1. Build or install gpuperch again.").arg(program),
            qt_error_string()};
}

void prepareForWebEngine()
{
    // Chromium refuses to run as root with its sandbox. Everybody else keeps it.
    if (geteuid() == 0)
        qputenv("QTWEBENGINE_DISABLE_SANDBOX", "1");
}

void startOwnSession()
{
    setsid();
}

} // namespace gpuperch
