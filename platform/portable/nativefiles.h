#pragma once

#include "base/filetree.h"

#include <QSet>

#include <optional>
#include <system_error>
#include <vector>

class QFile;
class QFileDevice;

// The calls on files that portable/ is written in, and that each system defines. One that returns false or -1 leaves
// its cause in lastSystemError(). One that returns nothing does its best.

namespace gpuperch::native {

enum class Links { Followed, NotFollowed };

[[nodiscard]] std::optional<FileEntry> entryAt(const QByteArray &path, Links links);
/// Returns as many of a folder's names as could be read.
[[nodiscard]] QByteArrayList namesIn(const QByteArray &folder, std::error_code &error);
/// Returns the identities of the files that some program is known to have open for writing.
[[nodiscard]] QSet<QByteArray> filesOpenForWriting();
/// Returns a number that two folders share if a file can be renamed from one to the other.
[[nodiscard]] std::optional<quint64> diskOf(const QByteArray &folder);

/// Returns whether the system takes each part of a FileTree's path for the plain name of a file.
[[nodiscard]] bool allowsPath(const QByteArray &path);
[[nodiscard]] bool allowsLinkTo(const QByteArray &target);

void makeFolderWithParents(const QByteArray &path);
/// Makes a folder that others cannot read more of than they could of the finished copy.
[[nodiscard]] bool makeStagedFolder(const QByteArray &path);
/// Opens or creates a file for reading and writing. It follows no link, and keeps what the file contains.
[[nodiscard]] bool openStagedFile(QFile &file, const QByteArray &path);
[[nodiscard]] bool makeSymbolicLink(const QByteArray &target, const QByteArray &path);
[[nodiscard]] bool makeHardLink(const QByteArray &target, const QByteArray &path);
/// Follows no link.
void removeTree(const QByteArray &path);
void removeEmptyFolder(const QByteArray &path);

void setModifiedTime(const QByteArray &path, qint64 seconds);
void setPermissions(const QByteArray &path, int permissions);
void setPermissions(QFile &file, int permissions);
void restrictToOwner(const QString &folder);
/// Returns the system's reason on failure.
[[nodiscard]] std::optional<QString> restrictToOwner(QFileDevice &file);

/// Creates a lock file that is held from the moment that it has this name, and returns its descriptor.
[[nodiscard]] int createLock(const QByteArray &path);
/// Takes a lock file that exists and that nobody holds, and returns its descriptor.
[[nodiscard]] int takeLock(const QByteArray &path);
void releaseLock(int descriptor);

// These wait until the disk has the data. A file system that cannot promise that counts as a success.
[[nodiscard]] bool flushToDisk(QFileDevice &file);
[[nodiscard]] bool flushToDisk(const QByteArray &path);
/// Flushes the whole file system that a file is on. Returns nullopt if the system has no such call.
[[nodiscard]] std::optional<bool> flushFileSystem(int descriptor);

using Renames = std::vector<std::pair<QByteArray, QByteArray>>;

/// Renames each first path to its second, replacing a file or a link there. Stops at the first that fails.
[[nodiscard]] Result<void> renameAll(const Renames &renames);

} // namespace gpuperch::native
