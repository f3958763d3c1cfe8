#pragma once

#include "base/filetree.h"

#include <QFile>

// This computer's side of a copy. Paths are bytes, which Qt's file classes cannot take unless they are UTF-8.

namespace gpuperch {

/// The source itself is followed if it is a link, since the user named it. It gives up when the thread is asked to
/// stop.
[[nodiscard]] Result<Survey> surveyLocal(const QByteArray &source);
/// Only if it is a regular file.
[[nodiscard]] bool openLocal(QFile &file, const QByteArray &path);
[[nodiscard]] PathType localPathType(const QByteArray &path);
/// With every link followed, as far as it exists.
[[nodiscard]] QByteArray realLocalPath(const QByteArray &path);

/// A hidden folder beside or in a target, in which its new contents are put together. It goes with this object, or if
/// the program is killed, with the next one that is made there. Paths are those of a FileTree.
class LocalStage
{
public:
    /// `target` is absolute.
    explicit LocalStage(QByteArray target) : m_target(std::move(target)) {}
    ~LocalStage();
    Q_DISABLE_COPY_MOVE(LocalStage)

    [[nodiscard]] Result<void> create();
    [[nodiscard]] Result<void> makeFolder(const QByteArray &path) const;
    /// For reading and writing, with what it has so far.
    [[nodiscard]] Result<void> openFile(QFile &file, const QByteArray &path) const;
    /// Gives it its permissions and time.
    [[nodiscard]] Result<void> closeFile(QFile &file, const QByteArray &path, const FileEntry &entry) const;
    void discard(const QByteArray &path) const;
    /// Adds the links, and moves everything to the target. Nothing is moved if anything is in the way.
    [[nodiscard]] Result<void> place(const FileTree &tree) const;

private:
    [[nodiscard]] QByteArray staged(const QByteArray &path) const { return m_folder + "/new" + path; }
    [[nodiscard]] Result<void> makeLinks(const FileTree &tree) const;
    [[nodiscard]] Result<void> prepareMoves(const QByteArrayList &paths) const;
    [[nodiscard]] tl::unexpected<Error> lastFailure(const QByteArray &path) const;

    const QByteArray m_target;
    QByteArray m_folder;
    int m_lock = -1;
};

} // namespace gpuperch
