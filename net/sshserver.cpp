#include "net/sshserver.h"

#include <libssh/libssh.h>
#include <libssh/server.h>

namespace gpuperch::net {

// libssh reads from the socket in nearly every call, so callbacks could run in the middle of any other. Instead it is
// left to queue what arrives, and SshServer::work() collects that until nothing moves.

namespace {

constexpr qsizetype sshChunkBytes = 128 * 1024;
constexpr qsizetype maxUnsentSshBytes = 1024 * 1024;
constexpr int sshRoundsAtOnce = 256;

// libssh offers only callbacks in place of these.
QT_WARNING_PUSH
QT_WARNING_DISABLE_DEPRECATED
void readTerminal(ssh_message message, SshChannel::Request &request)
{
    if (ssh_message_subtype(message) == SSH_CHANNEL_REQUEST_PTY)
        request.terminalType = QString::fromUtf8(ssh_message_channel_request_pty_term(message));
    request.terminalSize = {ssh_message_channel_request_pty_width(message),
                            ssh_message_channel_request_pty_height(message)};
}
QT_WARNING_POP

bool acceptSshClient(ssh_session session, qintptr descriptor)
{
    const std::unique_ptr<ssh_bind_struct, decltype(&ssh_bind_free)> bind(ssh_bind_new(), ssh_bind_free);
    // The system's configuration is that of its own server.
    const bool readsConfiguration = false;
    ssh_key key = nullptr;
    return bind && ssh_bind_options_set(bind.get(), SSH_BIND_OPTIONS_PROCESS_CONFIG, &readsConfiguration) == SSH_OK
           && ssh_pki_generate(SSH_KEYTYPE_ED25519, 0, &key) == SSH_OK
           && ssh_bind_options_set(bind.get(), SSH_BIND_OPTIONS_IMPORT_KEY, key) == SSH_OK
           && ssh_bind_accept_fd(bind.get(), session, static_cast<socket_t>(descriptor)) == SSH_OK;
}

} // namespace

SshChannel::SshChannel(ssh_channel channel, SshServer &server) : QObject(&server), m_server(server), m_channel(channel)
{
}

SshChannel::~SshChannel()
{
    ssh_channel_free(m_channel);
}

void SshChannel::setPaused(bool isPaused)
{
    if (std::exchange(m_isPaused, isPaused) && !isPaused)
        m_server.wake();
}

void SshChannel::write(const QByteArray &bytes)
{
    queue({bytes});
}

void SshChannel::writeError(const QByteArray &bytes)
{
    queue({bytes, true});
}

void SshChannel::finish(std::optional<int> exitStatus)
{
    if (!std::exchange(m_isFinishing, true))
        m_exitStatus = exitStatus;
    m_server.wake();
}

void SshChannel::queue(Output output)
{
    if (output.bytes.isEmpty() || m_isFinishing)
        return;
    m_unsentBytes += output.bytes.size();
    m_isCongested |= m_unsentBytes > maxUnsentSshBytes;
    m_unsent.append(std::move(output));
    m_server.wake();
}

bool SshChannel::receive()
{
    if (m_isPaused || m_hasPeerFinished || m_isFinishing)
        return false;
    QByteArray bytes(sshChunkBytes, Qt::Uninitialized);
    const int count = ssh_channel_read_nonblocking(m_channel, bytes.data(), sshChunkBytes, 0);
    if (count > 0) {
        bytes.truncate(count);
        emit received(bytes);
    } else if (ssh_channel_is_eof(m_channel) != 0) {
        m_hasPeerFinished = true;
        emit peerFinishedSending();
    }
    return count > 0 || m_hasPeerFinished;
}

bool SshChannel::send()
{
    // libssh would buffer all that the peer's window allows.
    if (m_isClosed || (ssh_get_poll_flags(m_server.m_session) & SSH_WRITE_PENDING) != 0)
        return false;
    if (m_unsent.isEmpty()) {
        if (!m_isFinishing)
            return false;
        if (m_exitStatus)
            ssh_channel_request_send_exit_status(m_channel, *m_exitStatus);
        ssh_channel_close(m_channel);
        return m_isClosed = true;
    }
    Output &first = m_unsent.first();
    const auto wanted = static_cast<uint32_t>(
        std::min({first.bytes.size(), sshChunkBytes, qsizetype{ssh_channel_window_size(m_channel)}}));
    const int count = wanted == 0 ? 0
                                  : (first.isError ? ssh_channel_write_stderr
                                                   : ssh_channel_write)(m_channel, first.bytes.constData(), wanted);
    if (count <= 0)
        return false;
    m_unsentBytes -= count;
    if (first.bytes.remove(0, count).isEmpty())
        m_unsent.removeFirst();
    if (m_unsentBytes < maxUnsentSshBytes / 2 && std::exchange(m_isCongested, false))
        emit drained();
    return true;
}

SshServer::SshServer(qintptr descriptor, QObject *parent)
    : QObject(parent),
      m_session(ssh_new()),
      m_readable(descriptor, QSocketNotifier::Read),
      m_writable(descriptor, QSocketNotifier::Write)
{
    m_wakeUp.setSingleShot(true);
    m_wakeUp.callOnTimeout(this, &SshServer::work);
    connect(&m_readable, &QSocketNotifier::activated, this, &SshServer::work);
    connect(&m_writable, &QSocketNotifier::activated, this, &SshServer::work);
    if (acceptSshClient(m_session, descriptor)) {
        ssh_set_blocking(m_session, 0);
        return;
    }
    m_hasEnded = true;
    m_readable.setEnabled(false);
    m_writable.setEnabled(false);
    QMetaObject::invokeMethod(
        this, [this] { emit finished(QString::fromUtf8(ssh_get_error(m_session)).prepend(u"libssh: ")); },
        Qt::QueuedConnection);
}

SshServer::~SshServer()
{
    m_readable.setEnabled(false);
    m_writable.setEnabled(false);
    m_hasEnded = true;
    qDeleteAll(m_channels);
    ssh_free(m_session);
}

void SshServer::work()
{
    bool hasMoved = !m_hasEnded && (m_hasKeys || exchangeKeys());
    for (int round = 0; hasMoved && round < sshRoundsAtOnce; ++round) {
        hasMoved = false;
        while (ssh_message message = ssh_message_get(m_session)) {
            if (!answer(message))
                ssh_message_reply_default(message);
            ssh_message_free(message);
            hasMoved = true;
        }
        // Only now, when no message can refer to them. What the peer sent before it closed is passed on first.
        const auto isOver = [](const SshChannel *channel) {
            return channel->m_isClosed
                   || (ssh_channel_is_closed(channel->m_channel) != 0
                       && (channel->m_hasPeerFinished || channel->m_isFinishing
                           || ssh_channel_poll(channel->m_channel, 0) <= 0));
        };
        for (SshChannel *channel : QList(m_channels)) {
            if (isOver(channel)) {
                m_channels.removeOne(channel);
                delete channel;
                hasMoved = true;
            } else {
                hasMoved |= channel->receive();
                hasMoved |= channel->send();
            }
        }
    }
    if (m_hasEnded)
        return;
    if ((ssh_get_status(m_session) & (SSH_CLOSED | SSH_CLOSED_ERROR)) != 0) {
        end({});
        return;
    }
    m_writable.setEnabled((ssh_get_poll_flags(m_session) & SSH_WRITE_PENDING) != 0);
    if (hasMoved)
        wake();
}

bool SshServer::exchangeKeys()
{
    const int outcome = ssh_handle_key_exchange(m_session);
    if (outcome == SSH_ERROR)
        end(QString::fromUtf8(ssh_get_error(m_session)).prepend(u"libssh: "));
    return m_hasKeys = outcome == SSH_OK;
}

bool SshServer::answer(ssh_message message)
{
    switch (ssh_message_type(message)) {
    case SSH_REQUEST_AUTH:
        ssh_message_auth_reply_success(message, 0);
        return true;
    case SSH_REQUEST_CHANNEL_OPEN:
        return answerOpening(message);
    case SSH_REQUEST_CHANNEL:
        return answerRequest(message);
    default:
        return false;
    }
}

bool SshServer::answerOpening(ssh_message message)
{
    const bool isTunnel = ssh_message_subtype(message) == SSH_CHANNEL_DIRECT_TCPIP;
    ssh_channel opened = isTunnel || ssh_message_subtype(message) == SSH_CHANNEL_SESSION
                             ? ssh_message_channel_request_open_reply_accept(message)
                             : nullptr;
    if (!opened)
        return false;
    SshChannel *channel = m_channels.emplace_back(new SshChannel(opened, *this));
    if (isTunnel) {
        channel->m_request = {.kind = SshChannel::Request::Tunnel,
                              .host = QString::fromUtf8(ssh_message_channel_request_open_destination(message)),
                              .port = static_cast<quint16>(ssh_message_channel_request_open_destination_port(message))};
        announce(channel);
    }
    return true;
}

bool SshServer::answerRequest(ssh_message message)
{
    const auto found =
        std::ranges::find(m_channels, ssh_message_channel_request_channel(message), &SshChannel::m_channel);
    const int type = ssh_message_subtype(message);
    if (found == m_channels.end() || ((*found)->m_isAnnounced && type != SSH_CHANNEL_REQUEST_WINDOW_CHANGE))
        return false;
    SshChannel *channel = *found;
    SshChannel::Request &request = channel->m_request;
    if (type == SSH_CHANNEL_REQUEST_PTY || type == SSH_CHANNEL_REQUEST_WINDOW_CHANGE) {
        readTerminal(message, request);
        ssh_message_channel_request_reply_success(message);
        emit channel->resized();
        return true;
    }
    if (type == SSH_CHANNEL_REQUEST_EXEC) {
        request.kind = SshChannel::Request::Command;
        request.command = ssh_message_channel_request_command(message);
    } else if (type == SSH_CHANNEL_REQUEST_SUBSYSTEM
               && qstrcmp(ssh_message_channel_request_subsystem(message), "sftp") == 0) {
        request.kind = SshChannel::Request::Sftp;
    } else if (type != SSH_CHANNEL_REQUEST_SHELL) {
        return false;
    }
    ssh_message_channel_request_reply_success(message);
    announce(channel);
    return true;
}

void SshServer::announce(SshChannel *channel)
{
    channel->m_isAnnounced = true;
    emit opened(channel);
}

void SshServer::end(const QString &error)
{
    m_hasEnded = true;
    m_readable.setEnabled(false);
    m_writable.setEnabled(false);
    emit finished(error);
}

} // namespace gpuperch::net
