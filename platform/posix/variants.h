#pragma once

#include <QByteArray>

#include <sys/stat.h>

#include <array>

// What posix/ needs and POSIX leaves open. linux/ and macos/ define these. Those that can fail set errno.

namespace gpuperch::posix {

using FileStatus = struct stat;

/// Returns a FileEntry's identity.
[[nodiscard]] inline QByteArray identityOf(dev_t device, ino_t inode)
{
    return QByteArray::number(static_cast<qulonglong>(device)) + ':' + QByteArray::number(qulonglong{inode});
}

[[nodiscard]] timespec modifiedTime(const FileStatus &status);
[[nodiscard]] timespec changedTime(const FileStatus &status);
/// Waits until a file's data would survive a power cut.
[[nodiscard]] bool syncFile(int descriptor);

// The ends of these do not block, and no other program inherits them.
[[nodiscard]] bool openPipe(std::array<int, 2> &ends);
[[nodiscard]] bool openSocketPair(std::array<int, 2> &ends);

} // namespace gpuperch::posix
