#include "platform/localfiles.h"
#include "platform/portable/nativefiles.h"
#include "platform/windows/files.h"

#include <QDateTime>

#include <winioctl.h>

#include <cstring>

// Reading what is on the disk.

namespace gpuperch::native {
namespace {

// Windows has no bit that marks a program, and a script that arrived without one could not be run.
constexpr int assumedPermissions = 0755;

qint64 unixSecondsOf(LARGE_INTEGER time)
{
    return time.QuadPart / windows::ticksPerSecond - windows::secondsFrom1601To1970;
}

qint64 joinHalves(DWORD high, DWORD low)
{
    return static_cast<qint64>(quint64{high} << 32 | low);
}

/// Returns where a symbolic link or a junction leads, or nothing for any other kind of link.
QByteArray linkTargetOf(const windows::Handle &link)
{
    // The start of a REPARSE_DATA_BUFFER, which only the headers for drivers declare.
    struct
    {
        ULONG tag;
        USHORT dataSize, reserved, targetOffset, targetSize, shownOffset, shownSize;
    } header{};
    QByteArray data(MAXIMUM_REPARSE_DATA_BUFFER_SIZE, '\0');
    DWORD size = 0;
    if (!DeviceIoControl(link.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, data.data(), static_cast<DWORD>(data.size()),
                         &size, nullptr))
        return {};
    std::memcpy(&header, data.constData(), sizeof header);
    const bool isSymbolic = header.tag == IO_REPARSE_TAG_SYMLINK;
    // A symbolic link has flags before its texts.
    const size_t start = sizeof header + (isSymbolic ? sizeof(ULONG) : 0) + header.targetOffset;
    if ((!isSymbolic && header.tag != IO_REPARSE_TAG_MOUNT_POINT) || start + header.targetSize > size)
        return {};
    return windows::narrowPath(
        QString(reinterpret_cast<const QChar *>(data.constData() + start), header.targetSize / 2));
}

/// A file in cloud storage is a reparse point too, but stands for no other name.
bool isLink(const windows::Handle &file, DWORD attributes)
{
    FILE_ATTRIBUTE_TAG_INFO tag{};
    return (attributes & FILE_ATTRIBUTE_REPARSE_POINT)
           && (!GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &tag, sizeof tag)
               || IsReparseTagNameSurrogate(tag.ReparseTag));
}

} // namespace

std::optional<FileEntry> entryAt(const QByteArray &path, Links links)
{
    const windows::Handle file =
        windows::openExisting(path, FILE_READ_ATTRIBUTES, links == Links::Followed ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (!file)
        return std::nullopt;
    if (GetFileType(file.get()) != FILE_TYPE_DISK)
        return FileEntry{.kind = FileEntry::Special};
    BY_HANDLE_FILE_INFORMATION status{};
    FILE_BASIC_INFO times{};
    if (!GetFileInformationByHandle(file.get(), &status)
        || !GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times))
        return std::nullopt;

    FileEntry entry{.kind = (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) ? FileEntry::Folder : FileEntry::File,
                    .permissions = assumedPermissions,
                    .size = joinHalves(status.nFileSizeHigh, status.nFileSizeLow),
                    .modifiedAt = unixSecondsOf(times.LastWriteTime)};
    if (isLink(file, status.dwFileAttributes)) {
        entry.linkTarget = linkTargetOf(file);
        entry.kind = entry.linkTarget.isEmpty() ? FileEntry::Special : FileEntry::Link;
        entry.size = entry.linkTarget.size();
    }
    // FAT keeps no time of change.
    const LARGE_INTEGER changed = times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime;
    entry.age = QDateTime::currentSecsSinceEpoch() - unixSecondsOf(changed);
    for (const qint64 part : {entry.size, times.LastWriteTime.QuadPart, changed.QuadPart})
        entry.stamp += QByteArray::number(part) + ' ';
    // Some network disks number no files, and the digests of a run's files are cached by identity.
    const qint64 index = joinHalves(status.nFileIndexHigh, status.nFileIndexLow);
    entry.identity = QByteArray::number(quint64{status.dwVolumeSerialNumber}) + ':'
                     + (index == 0 || index == -1 ? path.toHex() : QByteArray::number(index));
    entry.hasOtherNames = status.nNumberOfLinks > 1;
    return entry;
}

QByteArrayList namesIn(const QByteArray &folder, std::error_code &error)
{
    std::wstring pattern = windows::widePath(folder);
    pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
    error.clear();
    WIN32_FIND_DATAW found{};
    const HANDLE search = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr, 0);
    if (search == INVALID_HANDLE_VALUE) {
        // The root of an empty drive has not even a ".".
        if (GetLastError() != ERROR_FILE_NOT_FOUND)
            error = lastSystemError();
        return {};
    }
    QByteArrayList names;
    do {
        const QString name = QString::fromWCharArray(found.cFileName);
        if (!name.isValidUtf16())
            error.assign(ERROR_NO_UNICODE_TRANSLATION, std::system_category());
        else if (name != u"." && name != u"..")
            names.append(name.toUtf8());
    } while (FindNextFileW(search, &found));
    if (GetLastError() != ERROR_NO_MORE_FILES)
        error = lastSystemError();
    FindClose(search);
    return names;
}

// The usual test is to open each file in a way that excludes writers, which would make a program that wanted to write
// at that moment fail. So a writer shows only by the changes that it makes.
QSet<QByteArray> filesOpenForWriting()
{
    return {};
}

std::optional<quint64> diskOf(const QByteArray &folder)
{
    const windows::Handle opened = windows::openExisting(folder, FILE_READ_ATTRIBUTES, 0);
    BY_HANDLE_FILE_INFORMATION status{};
    if (!opened || !GetFileInformationByHandle(opened.get(), &status))
        return std::nullopt;
    return status.dwVolumeSerialNumber;
}

} // namespace gpuperch::native
