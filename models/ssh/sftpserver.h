#pragma once

#include "models/ssh/remotefilesystem.h"

#include <QDataStream>

#include <map>

namespace gpuperch {

/// The server's side of SFTP version 3, which OpenSSH speaks. It reads ahead and gathers writes, since each call to the
/// container is a round trip. It is used by one thread at a time.
class SftpServer
{
public:
    /// See RemoteFileSystem for `home`.
    explicit SftpServer(QByteArray home) : m_home(std::move(home)) {}

    /// Takes what the client has sent, cut anywhere, and returns the replies. It stops after a few MiB of them, so call
    /// it again until it returns none. It blocks, and fails if the input is not SFTP.
    [[nodiscard]] Result<QByteArray> answer(RemoteShell &shell, const QByteArray &input);

private:
    struct Handle
    {
        QByteArray path;
        QList<NamedFile> unlisted;
        bool appends = false;
        bool writes = false;
        QByteArray buffer; ///< What has been read ahead or, if `isDirty`, has yet to be written.
        qint64 bufferOffset = 0;
        bool isDirty = false;
        bool isBufferAtEnd = false;
        Result<void> health; ///< A write that has failed fails all that follows.
    };

    /// A packet without its length and its request's ID.
    using Reply = Result<QByteArray>;

    [[nodiscard]] Reply answerPath(RemoteFileSystem &files, quint8 type, const QByteArray &path, QDataStream &in);
    [[nodiscard]] Reply answerHandle(RemoteFileSystem &files, quint8 type, const QByteArray &name, QDataStream &in);
    [[nodiscard]] Reply open(RemoteFileSystem &files, const QByteArray &path, QDataStream &in);
    [[nodiscard]] QByteArray add(Handle handle);
    [[nodiscard]] static Reply read(RemoteFileSystem &files, Handle &handle, qint64 offset, qint64 count);
    [[nodiscard]] static Result<void> write(RemoteFileSystem &files, Handle &handle, qint64 offset,
                                            const QByteArray &bytes);
    [[nodiscard]] static Result<void> flush(RemoteFileSystem &files, Handle &handle);

    const QByteArray m_home;
    QByteArray m_input;
    std::map<QByteArray, Handle> m_handles;
    quint64 m_lastHandle = 0;
};

} // namespace gpuperch
