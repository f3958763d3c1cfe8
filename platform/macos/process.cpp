#include "platform/process.h"

#include <Security/AuthSession.h>

namespace gpuperch {

// The allocator does so by itself.
void returnLargeBuffersToSystem() {}

// A login through SSH has no access to the window server.
bool hasDisplay()
{
    SessionAttributeBits attributes{};
    return !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")
           || (SessionGetInfo(callerSecuritySession, nullptr, &attributes) == errSessionSuccess
               && (attributes & sessionHasGraphicAccess));
}

// Chromium's sandbox works for every user here.
void prepareForWebEngine() {}

// Homebrew installs in the first on Apple silicon, and in the second on Intel.
QStringList systemProgramFolders()
{
    return {u"/opt/homebrew/bin"_s, u"/usr/local/bin"_s};
}

} // namespace gpuperch
