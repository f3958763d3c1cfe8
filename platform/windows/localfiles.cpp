#include "platform/localfiles.h"

#include "platform/portable/nativefiles.h"
#include "platform/windows/files.h"

#include <QFileInfo>

namespace gpuperch {
namespace {

/// Returns the path of something that exists, with every link resolved, or nothing.
QByteArray finalPathOf(const QByteArray &path)
{
    const windows::Handle file = windows::openExisting(path, 0, 0);
    const DWORD room = file ? GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0) : 0;
    std::wstring text(room, L'\0');
    const DWORD size = room > 0 ? GetFinalPathNameByHandleW(file.get(), text.data(), room, 0) : 0;
    return size < room ? windows::narrowPath(QString::fromWCharArray(text.data(), size)) : QByteArray();
}

bool takesNewEntries(const QByteArray &folder)
{
    return windows::openExisting(folder, FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY)
           || GetLastError() == ERROR_SHARING_VIOLATION;
}

} // namespace

std::error_code lastSystemError()
{
    return {static_cast<int>(GetLastError()), std::system_category()};
}

// The file gets the rights that its folder passes on, since Windows has nothing like these permissions.
bool createLocal(QFile &file, const QByteArray &path, int)
{
    windows::Handle created(CreateFileW(windows::widePath(path).c_str(), GENERIC_WRITE, windows::sharedWithAll, nullptr,
                                        CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
    return windows::openOn(file, std::move(created), QIODevice::WriteOnly);
}

bool openLocal(QFile &file, const QByteArray &path)
{
    // Without FILE_FLAG_BACKUP_SEMANTICS, a folder does not open.
    windows::Handle opened(CreateFileW(windows::widePath(path).c_str(), GENERIC_READ, windows::sharedWithAll, nullptr,
                                       OPEN_EXISTING, 0, nullptr));
    if (opened && GetFileType(opened.get()) != FILE_TYPE_DISK) {
        SetLastError(ERROR_BAD_FILE_TYPE);
        return false;
    }
    return windows::openOn(file, std::move(opened), QIODevice::ReadOnly);
}

PathType localPathType(const QByteArray &path)
{
    const std::optional<FileEntry> entry = native::entryAt(path, native::Links::NotFollowed);
    if (!entry)
        return PathType::Absent;
    if (entry->kind == FileEntry::Folder)
        return takesNewEntries(path) ? PathType::Folder : PathType::ReadOnlyFolder;
    return entry->kind == FileEntry::File   ? PathType::File
           : entry->kind == FileEntry::Link ? PathType::Link
                                            : PathType::Special;
}

QByteArray realLocalPath(const QByteArray &path)
{
    const QByteArray whole = QFileInfo(textFromUtf8(path)).absoluteFilePath().toUtf8();
    QByteArray real = whole;
    for (QByteArray head = whole; head.size() > 1; head = parentPath(head)) {
        if (const QByteArray resolved = finalPathOf(head); !resolved.isEmpty()) {
            real = (resolved.endsWith('/') ? resolved.chopped(1) : resolved) + whole.sliced(head.size());
            break;
        }
    }
    if (real.endsWith('/'))
        real.chop(1);
    return real.endsWith(':') ? real + '/' : real;
}

} // namespace gpuperch
