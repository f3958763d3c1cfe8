#pragma once

#include "base/result.h"

#include <QByteArrayList>

#include <map>

// What a copy knows of its source and its target, on either side. All of this is pure.

namespace gpuperch {

/// Starts the name of a folder in which a copy is put together. Listings and copies pass over these.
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
    QByteArray linkTarget; ///< Of a hard link, the path of its file.

    /// From a `st_mode`.
    [[nodiscard]] static FileEntry withMode(uint mode);
};

/// By path: "" is the source itself, and "/a/b" lies in it. A folder comes before what it holds.
using FileTree = std::map<QByteArray, FileEntry>;

struct Survey
{
    FileTree tree;
    QString complaint; ///< Unless it is empty, something could not be looked at.
};

/// For `stat -c`, to be followed by the name: "." or "./a/b".
inline constexpr auto listingFormat = "//%f %s %Y %Z %h %d:%i %y %z /";

/// Reads a line with the time, a line for each identity that is open for writing, and then `listingFormat`s.
/// Whatever it is given, each path in the result lies in a folder of the result and has no "." or "..".
[[nodiscard]] FileTree treeInListing(const QByteArray &listing);

/// Makes each further name of a file a hard link to its first.
void findHardLinks(FileTree &tree);

/// Whether its name is that of a file which only grows, so that any beginning of it is a version that once was whole.
[[nodiscard]] bool isLogName(const QByteArray &path);

/// Without its last part.
[[nodiscard]] QByteArray parentPath(const QByteArray &path);

/// What is at a path of the target.
enum class PathType : char { Absent = '-', File = 'f', Link = 'l', Folder = 'd', ReadOnlyFolder = 'r', Special = 's' };

/// The paths that put `tree` in place when each is renamed, or why one cannot be. A folder that is there already is
/// kept and filled. `target` is for messages.
[[nodiscard]] Result<QByteArrayList> pathsToMove(const FileTree &tree, const QByteArray &target,
                                                 const std::function<PathType(const QByteArray &)> &pathTypeOf);

[[nodiscard]] QString shownPath(const QByteArray &path);
[[nodiscard]] tl::unexpected<Error> cannotWrite(const QByteArray &path, const QString &cause);

} // namespace gpuperch
