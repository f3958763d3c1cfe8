#pragma once

#include "base/filetree.h"

#include <QFile>

#include <system_error>

// This computer's side of a copy. Paths are bytes, which Qt's file classes cannot take unless they are UTF-8.

namespace gpuperch {

/// Returns why the last call of this thread failed. qt_error_string() puts its value in words.
[[nodiscard]] std::error_code lastSystemError();

/// Lists the source of a copy. The source itself is followed if it is a link, since the user named it. Fails with
/// Error::Cancelled when the thread is asked to stop.
[[nodiscard]] Result<SourceListing> surveyLocal(const QByteArray &source);
/// Returns what is directly in a folder, by name. No link in it is followed.
[[nodiscard]] Result<FileTree> listLocalFolder(const QByteArray &folder);
/// Creates a file with exactly these permissions, and opens it for writing. Returns false if it cannot.
[[nodiscard]] bool createLocal(QFile &file, const QByteArray &path, int permissions);
/// Opens `path` for reading. Returns false unless it is a regular file.
[[nodiscard]] bool openLocal(QFile &file, const QByteArray &path);
[[nodiscard]] PathType localPathType(const QByteArray &path);
/// Returns the absolute path with every link resolved, as far as the path exists.
[[nodiscard]] QByteArray realLocalPath(const QByteArray &path);

/// A hidden staging folder beside or in a target, in which the new contents are assembled. It is removed with this
/// object or, if the program is killed, when the next one is made there. Paths are those of a FileTree.
/// One that this system would take for something else, such as `a\..\b` on Windows, is refused.
class StagingFolder
{
public:
    /// `target` is absolute.
    explicit StagingFolder(QByteArray target) : m_target(std::move(target)) {}
    ~StagingFolder();
    Q_DISABLE_COPY_MOVE(StagingFolder)

    [[nodiscard]] Result<void> create();
    [[nodiscard]] Result<void> makeFolder(const QByteArray &path) const;
    /// Opens a staged file for reading and writing, and keeps what it already contains.
    [[nodiscard]] Result<void> openFile(QFile &file, const QByteArray &path) const;
    /// Closes a staged file, and sets its permissions and modification time from `entry`.
    [[nodiscard]] Result<void> closeFile(QFile &file, const QByteArray &path, const FileEntry &entry) const;
    void discard(const QByteArray &path) const;
    /// Adds the links, and moves everything to the target. Nothing is moved if anything is in the way.
    [[nodiscard]] Result<void> place(const FileTree &tree) const;

private:
    [[nodiscard]] QByteArray staged(const QByteArray &path) const { return m_folder + "/new" + path; }
    [[nodiscard]] Result<void> makeLinks(const FileTree &tree) const;
    [[nodiscard]] Result<void> checkNamesAreApart(const FileTree &tree) const;
    [[nodiscard]] Result<void> prepareMoves(const QByteArrayList &paths) const;
    [[nodiscard]] tl::unexpected<Error> lastFailure(const QByteArray &path) const;

    const QByteArray m_target;
    QByteArray m_folder;
    int m_lock = -1;
};

} // namespace gpuperch
