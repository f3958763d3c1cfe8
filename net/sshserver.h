#pragma once

#include <QObject>
#include <QSize>
#include <QSocketNotifier>
#include <QTimer>

#include <optional>

struct ssh_channel_struct;
struct ssh_message_struct;
struct ssh_session_struct;

namespace gpuperch::net {

class SshServer;

/// One channel of an SSH connection. It is a child of its server, which deletes it when either side has closed it.
class SshChannel : public QObject
{
    Q_OBJECT

public:
    struct Request
    {
        enum Kind { Shell, Command, Sftp, Tunnel };

        Kind kind = Shell;
        QByteArray command;
        std::optional<QString> terminalType; ///< Set if a terminal is wanted.
        QSize terminalSize;
        QString host;
        quint16 port = 0;
    };

    ~SshChannel() override;
    Q_DISABLE_COPY_MOVE(SshChannel)

    [[nodiscard]] const Request &request() const { return m_request; }
    /// A channel starts paused. While it is, the peer soon has to stop sending on it, and on no other.
    void setPaused(bool isPaused);
    void write(const QByteArray &bytes);
    void writeError(const QByteArray &bytes);
    /// Returns true from when the peer falls behind until drained() is emitted.
    [[nodiscard]] bool isCongested() const { return m_isCongested; }
    /// Closes the channel once all that was written has been sent.
    void finish(std::optional<int> exitStatus = {});

signals:
    void received(const QByteArray &bytes);
    void peerFinishedSending();
    void drained();
    void resized();

private:
    friend class SshServer;

    struct Output
    {
        QByteArray bytes;
        bool isError = false;
    };

    SshChannel(ssh_channel_struct *channel, SshServer &server);
    void queue(Output output);
    /// Each returns whether it has moved anything.
    bool receive();
    bool send();

    SshServer &m_server;
    ssh_channel_struct *const m_channel;
    Request m_request;
    QList<Output> m_unsent;
    qsizetype m_unsentBytes = 0;
    std::optional<int> m_exitStatus;
    bool m_isAnnounced = false;
    bool m_isPaused = true;
    bool m_isCongested = false;
    bool m_hasPeerFinished = false;
    bool m_isFinishing = false;
    bool m_isClosed = false;
};

/// The server's side of one SSH connection, on libssh. It lets anybody in, so the socket must lead only to this user,
/// as a ProxyCommand's streams do. Its host key is made anew each time. It works on its owner's thread, and never
/// blocks.
class SshServer : public QObject
{
    Q_OBJECT

public:
    /// Takes ownership of a connected socket.
    SshServer(qintptr descriptor, QObject *parent);
    ~SshServer() override;
    Q_DISABLE_COPY_MOVE(SshServer)

signals:
    void opened(gpuperch::net::SshChannel *channel);
    /// Emitted last. `error` is empty if the connection was set up, however it has ended.
    void finished(const QString &error);

private:
    friend class SshChannel;

    void wake() { m_wakeUp.start(); }
    void work();
    [[nodiscard]] bool exchangeKeys();
    [[nodiscard]] bool answer(ssh_message_struct *message);
    [[nodiscard]] bool answerOpening(ssh_message_struct *message);
    [[nodiscard]] bool answerRequest(ssh_message_struct *message);
    void announce(SshChannel *channel);
    void end(const QString &error);

    ssh_session_struct *const m_session;
    QList<SshChannel *> m_channels;
    QSocketNotifier m_readable;
    QSocketNotifier m_writable;
    QTimer m_wakeUp;
    bool m_hasKeys = false;
    bool m_hasEnded = false;
};

} // namespace gpuperch::net
