#include "platform/localfiles.h"
#include "platform/portable/nativefiles.h"
#include "platform/windows/files.h"

#include <QDir>

#include <io.h>

// Assembling a copy, and putting it in place.

namespace gpuperch::native {
namespace {

using windows::Handle;
using windows::widePath;

/// While it is open, nobody else can open the file, though it can be removed.
int openLock(const QByteArray &path, DWORD disposition)
{
    return windows::descriptorFor(
        Handle(CreateFileW(widePath(path).c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, nullptr,
                           disposition, FILE_FLAG_OPEN_REPARSE_POINT, nullptr)));
}

bool flushHandle(HANDLE file)
{
    return FlushFileBuffers(file) || GetLastError() == ERROR_INVALID_FUNCTION || GetLastError() == ERROR_NOT_SUPPORTED;
}

/// Returns the error that replacing the path would meet. Windows replaces no file that is open or read-only, and no
/// link to a folder.
DWORD obstacleAt(const QByteArray &path)
{
    const DWORD attributes = GetFileAttributesW(widePath(path).c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return lastSystemError() == std::errc::no_such_file_or_directory ? ERROR_SUCCESS : GetLastError();
    if (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY))
        return ERROR_ACCESS_DENIED;
    return windows::openExisting(path, DELETE, FILE_FLAG_OPEN_REPARSE_POINT, 0) ? ERROR_SUCCESS : GetLastError();
}

} // namespace

void makeFolderWithParents(const QByteArray &path)
{
    QDir().mkpath(textFromUtf8(path + '/'));
}

// A file keeps its rights when it is moved, so the stage must inherit those of the place that it is in.
bool makeStagedFolder(const QByteArray &path)
{
    return CreateDirectoryW(widePath(path).c_str(), nullptr);
}

bool openStagedFile(QFile &file, const QByteArray &path)
{
    Handle opened(CreateFileW(widePath(path).c_str(), GENERIC_READ | GENERIC_WRITE, windows::sharedWithAll, nullptr,
                              OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
    return windows::openOn(file, std::move(opened), QIODevice::ReadWrite);
}

// This needs Developer Mode or an administrator. A link must say whether it leads to a folder, and only what has been
// staged can tell.
bool makeSymbolicLink(const QByteArray &target, const QByteArray &path)
{
    const std::optional<FileEntry> reached = entryAt(parentPath(path) + '/' + target, Links::Followed);
    const DWORD kind = reached && reached->kind == FileEntry::Folder ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0;
    const std::wstring text = QDir::toNativeSeparators(textFromUtf8(target)).toStdWString();
    return CreateSymbolicLinkW(widePath(path).c_str(), text.c_str(),
                               kind | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE);
}

bool makeHardLink(const QByteArray &target, const QByteArray &path)
{
    return CreateHardLinkW(widePath(path).c_str(), widePath(target).c_str(), nullptr);
}

void removeTree(const QByteArray &path)
{
    if (const std::optional<FileEntry> entry = entryAt(path, Links::NotFollowed);
        entry && entry->kind == FileEntry::Folder) {
        std::error_code ignored;
        for (const QByteArray &name : namesIn(path, ignored))
            removeTree(path + '/' + name);
    }
    // A link to a folder is removed as a folder.
    if (!DeleteFileW(widePath(path).c_str()))
        removeEmptyFolder(path);
}

void removeEmptyFolder(const QByteArray &path)
{
    RemoveDirectoryW(widePath(path).c_str());
}

void setModifiedTime(const QByteArray &path, qint64 seconds)
{
    // The cluster may give any number, and Windows gives those below 1 other meanings.
    constexpr qint64 lastSecondOf9999 = 253'402'300'799;
    FILE_BASIC_INFO times{};
    times.LastWriteTime.QuadPart =
        (std::clamp<qint64>(seconds, 0, lastSecondOf9999) + windows::secondsFrom1601To1970) * windows::ticksPerSecond;
    if (const Handle file = windows::openExisting(path, FILE_WRITE_ATTRIBUTES))
        SetFileInformationByHandle(file.get(), FileBasicInfo, &times, sizeof times);
}

// The nearest thing to permissions is the read-only mark, which would keep the next copy from replacing the file.
void setPermissions(const QByteArray &, int) {}

void setPermissions(QFile &, int) {}

int createLock(const QByteArray &path)
{
    return openLock(path, CREATE_NEW);
}

int takeLock(const QByteArray &path)
{
    return openLock(path, OPEN_EXISTING);
}

void releaseLock(int descriptor)
{
    _close(descriptor);
}

bool flushToDisk(QFileDevice &file)
{
    return flushHandle(windows::handleOf(file));
}

bool flushToDisk(const QByteArray &path)
{
    const Handle file = windows::openExisting(path, GENERIC_WRITE);
    return file && flushHandle(file.get());
}

// Only an administrator may flush a volume.
std::optional<bool> flushFileSystem(int)
{
    return std::nullopt;
}

Result<void> renameAll(const Renames &renames)
{
    for (const auto &[from, to] : renames) {
        if (const DWORD obstacle = obstacleAt(to); obstacle != ERROR_SUCCESS)
            return cannotWrite(to, qt_error_string(static_cast<int>(obstacle)));
    }
    for (const auto &[from, to] : renames) {
        if (!MoveFileExW(widePath(from).c_str(), widePath(to).c_str(), MOVEFILE_REPLACE_EXISTING))
            return cannotWrite(to, qt_error_string());
    }
    return {};
}

} // namespace gpuperch::native
