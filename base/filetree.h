#pragma once

#include "base/result.h"

#include <QByteArrayList>

#include <map>

// Describes the source and the target of a file copy, whether local or remote. Nothing here does any I/O.

namespace gpuperch {

/// The name prefix of the staging folder in which a copy is assembled. Listings and copies skip such folders.
inline constexpr auto stagePrefix = ".gpuperch-part-";

struct FileEntry
{
    enum Kind { File, Folder, Link, HardLink, Special };

    Kind kind = File;
    int permissions = 0;
    qint64 size = 0;
    qint64 modifiedAt = 0;
    qint64 age = 0;      ///< Seconds since it last changed in any way.
    QByteArray stamp;    ///< Differs after any change.
    QByteArray identity; ///< Its device and inode.
    bool hasOtherNames = false;
    bool isOpenForWriting = false;
    QByteArray linkTarget; ///< For a hard link, the path of the file that it links to.

    /// Makes an entry from a `st_mode` value.
    [[nodiscard]] static FileEntry withMode(uint mode);
};

/// Entries by path: "" is the source itself, and "/a/b" lies in it. A folder comes before its contents.
using FileTree = std::map<QByteArray, FileEntry>;

/// The result of listing the source of a copy.
struct SourceListing
{
    FileTree tree;
    QString complaint; ///< Non-empty if part of the source could not be read.
};

/// The format for `stat -c`. The file's name, "." or "./a/b", must follow it.
inline constexpr auto listingFormat = "//%f %s %Y %Z %h %d:%i %y %z /";

/// Parses a line with the time, a line for each identity that is open for writing, and then `listingFormat` records.
/// Whatever the input, each path in the result lies in a folder of the result and has no "." or "..".
[[nodiscard]] FileTree treeInListing(const QByteArray &listing);

/// Turns every name of a file after the first into a hard link to the first.
void findHardLinks(FileTree &tree);

/// Returns whether the name suggests a file that only grows, so that any prefix of it was once the whole file.
[[nodiscard]] bool isLogName(const QByteArray &path);

/// Returns `path` without its last component.
[[nodiscard]] QByteArray parentPath(const QByteArray &path);

/// The kind of file that exists at a path of the target.
enum class PathType : char { Absent = '-', File = 'f', Link = 'l', Folder = 'd', ReadOnlyFolder = 'r', Special = 's' };

/// Returns the paths to rename to put `tree` in place, or why one cannot be renamed. A folder that already exists is
/// kept and filled. `target` is used in messages.
[[nodiscard]] Result<QByteArrayList> pathsToMove(const FileTree &tree, const QByteArray &target,
                                                 const std::function<PathType(const QByteArray &)> &pathTypeOf);

[[nodiscard]] QString shownPath(const QByteArray &path);
[[nodiscard]] tl::unexpected<Error> cannotWrite(const QByteArray &path, const QString &cause);

} // namespace gpuperch
