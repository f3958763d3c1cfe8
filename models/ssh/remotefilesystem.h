#pragma once

#include "models/domain/remoteshell.h"

#include <QHash>

namespace gpuperch {

struct FileAttributes
{
    std::optional<quint64> size;
    std::optional<std::pair<quint32, quint32>> owner; ///< The user's and the group's ID.
    std::optional<quint32> mode;
    std::optional<quint32> modifiedAt;
};

struct NamedFile
{
    QByteArray name;
    FileAttributes attributes;
};

/// The calls of a file system, each made as a short script in a container. It blocks. An error's message is what the
/// container's program said.
class RemoteFileSystem
{
public:
    struct Opening
    {
        bool writes = false;
        bool creates = false;
        bool truncates = false;
        bool mustBeNew = false;
        std::optional<quint32> mode;
    };

    /// Relative paths start at `home` or, if that is empty, at the container's working directory.
    RemoteFileSystem(RemoteShell &shell, const QByteArray &home);

    [[nodiscard]] Result<QByteArray> realPath(const QByteArray &path);
    [[nodiscard]] Result<FileAttributes> stat(const QByteArray &path, bool followsLink);
    [[nodiscard]] Result<void> change(const QByteArray &path, const FileAttributes &attributes);
    [[nodiscard]] Result<QList<NamedFile>> list(const QByteArray &folder);
    [[nodiscard]] Result<void> open(const QByteArray &path, const Opening &opening);
    [[nodiscard]] Result<QByteArray> read(const QByteArray &path, qint64 offset, qint64 count);
    /// Without an offset, it appends.
    [[nodiscard]] Result<void> write(const QByteArray &path, std::optional<qint64> offset, const QByteArray &bytes);
    [[nodiscard]] Result<void> removeFile(const QByteArray &path);
    [[nodiscard]] Result<void> makeFolder(const QByteArray &path, std::optional<quint32> mode);
    [[nodiscard]] Result<void> removeFolder(const QByteArray &path);
    [[nodiscard]] Result<void> rename(const QByteArray &from, const QByteArray &to, bool replaces);
    [[nodiscard]] Result<QByteArray> readLink(const QByteArray &path);
    [[nodiscard]] Result<void> makeLink(const QByteArray &target, const QByteArray &path);

private:
    [[nodiscard]] QByteArray whole(const QByteArray &path) const;
    [[nodiscard]] QByteArray word(const QByteArray &path) const;
    [[nodiscard]] Result<void> run(const QByteArray &script);

    RemoteShell &m_shell;
    const QByteArray m_home;
};

} // namespace gpuperch
