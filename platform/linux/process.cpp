#include "platform/process.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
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

void prepareForWebEngine()
{
    // Chromium refuses to run as root with its sandbox. Everybody else keeps it.
    if (geteuid() == 0)
        qputenv("QTWEBENGINE_DISABLE_SANDBOX", "1");
}

QStringList systemProgramFolders()
{
    return {u"/usr/local/bin"_s};
}

} // namespace gpuperch
