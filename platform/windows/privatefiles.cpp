#include "platform/portable/nativefiles.h"
#include "platform/windows/account.h"
#include "platform/windows/files.h"

#include <aclapi.h>

// QFile::setPermissions() reports success on Windows, but changes only the read-only mark. These set the access list.

namespace gpuperch::native {
namespace {

constexpr DWORD accessToRights = READ_CONTROL | WRITE_DAC;

/// Gives this user every right, and takes away all that the file has inherited. Returns the error.
DWORD admitOnlyThisUser(const windows::Handle &file, DWORD inheritance)
{
    if (!file)
        return GetLastError();
    // FAT has no access lists, and cannot be trusted to say so when it is given one.
    if (DWORD features = 0;
        !GetVolumeInformationByHandleW(file.get(), nullptr, 0, nullptr, nullptr, &features, nullptr, 0)
        || !(features & FILE_PERSISTENT_ACLS))
        return ERROR_NO_SECURITY_ON_OBJECT;
    QByteArray user = windows::userOf(GetCurrentProcess());
    if (user.isEmpty())
        return ERROR_NO_TOKEN;
    EXPLICIT_ACCESS_W grant{FILE_ALL_ACCESS, SET_ACCESS, inheritance};
    BuildTrusteeWithSidW(&grant.Trustee, user.data());
    PACL list = nullptr;
    if (const DWORD error = SetEntriesInAclW(1, &grant, nullptr, &list); error != ERROR_SUCCESS)
        return error;
    const DWORD error =
        SetSecurityInfo(file.get(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                        nullptr, nullptr, list, nullptr);
    LocalFree(list);
    return error;
}

} // namespace

void restrictToOwner(const QString &folder)
{
    admitOnlyThisUser(windows::openExisting(folder.toUtf8(), accessToRights), SUB_CONTAINERS_AND_OBJECTS_INHERIT);
}

std::optional<QString> restrictToOwner(QFileDevice &file)
{
    const windows::Handle reopened(ReOpenFile(windows::handleOf(file), accessToRights, windows::sharedWithAll, 0));
    const DWORD error = admitOnlyThisUser(reopened, NO_INHERITANCE);
    return error == ERROR_SUCCESS ? std::nullopt : std::optional(qt_error_string(static_cast<int>(error)));
}

} // namespace gpuperch::native
