#include "platform/localuser.h"

#include "platform/windows/account.h"

#include <lmcons.h>

#include <array>

namespace gpuperch {

// Windows has no IDs that a file server for Linux would know. The relative ones are at least stable, and not root's.
LocalUser LocalUser::current()
{
    LocalUser local{QString::number(windows::relativeIdOf(windows::userOf(GetCurrentProcess()))),
                    QString::number(windows::relativeIdOf(windows::primaryGroupOf(GetCurrentProcess())))};
    std::array<wchar_t, UNLEN + 1> name{};
    DWORD size = name.size();
    local.name = GetUserNameW(name.data(), &size) ? QString::fromWCharArray(name.data()) : local.user;
    return local;
}

} // namespace gpuperch
