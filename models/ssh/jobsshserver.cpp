#include "models/ssh/jobsshserver.h"

#include "base/filenames.h"
#include "base/text.h"
#include "models/ssh/sftpserver.h"
#include "net/localstream.h"
#include "net/sshserver.h"
#include "net/tcprelay.h"
#include "platform/sockets.h"

#include <QHostAddress>
#include <QPointer>
#include <QRegularExpression>
#include <QUuid>

namespace gpuperch {

using namespace std::chrono_literals;
using net::SshChannel;

namespace {

constexpr int sshFailureStatus = 255;

// For a host beyond the pod. Few images have nc, and bash is in nearly all others.
constexpr auto relayScript = R"sh(
command -v bash >/dev/null || exec nc "$1" "$2"
exec bash -c 'exec 3<>"/dev/tcp/$1/$2" || exit; cat <&0 >&3 & cat <&3; kill $! 2>/dev/null; :' bash "$1" "$2"
)sh";

// A container's runtime leaves a terminal's program running when its client has gone. This waits for the end of its own
// input, and then hangs up on the session's first process, whose parent is outside the container.
constexpr auto hangUpScript = R"sh(
cat >/dev/null
for file in $(grep -ls "$1" /proc/[0-9]*/environ); do
  process=${file%/*}
  ! grep -qs '^PPid:.0$' "$process/status" || kill -HUP "${process##*/}"
done
)sh";

void failChannel(SshChannel *channel, const Error &error)
{
    const bool isTunnel = channel->request().kind == SshChannel::Request::Tunnel;
    if (!isTunnel)
        channel->writeError(("gpuperch: "_L1 + oneLine(error.message + u' ' + error.detail) + "\r\n"_L1).toUtf8());
    channel->finish(isTunnel ? std::nullopt : std::optional(sshFailureStatus));
}

void joinProcess(SshChannel *channel, RemoteProcess *process)
{
    const bool isTunnel = channel->request().kind == SshChannel::Request::Tunnel;
    const bool isTerminal = channel->request().terminalType.has_value();
    // A process does not signal when it has caught up.
    auto *retry = new QTimer(process);
    retry->setSingleShot(true);
    const auto pace = [=] {
        channel->setPaused(process->isCongested());
        if (process->isCongested())
            retry->start(2ms);
    };
    retry->callOnTimeout(pace);
    QObject::connect(process, &RemoteProcess::started, channel, [=] {
        const auto resize = [=] { process->resize(channel->request().terminalSize); };
        if (isTerminal) {
            QObject::connect(channel, &SshChannel::resized, process, resize);
            resize();
        }
        pace();
    });
    QObject::connect(channel, &SshChannel::received, process, [=](const QByteArray &bytes) {
        process->write(bytes);
        pace();
    });
    if (!isTerminal)
        QObject::connect(channel, &SshChannel::peerFinishedSending, process, &RemoteProcess::closeInput);
    const auto passTo = [=](void (SshChannel::*write)(const QByteArray &), const QByteArray &bytes) {
        (channel->*write)(bytes);
        process->setPaused(channel->isCongested());
    };
    QObject::connect(process, &RemoteProcess::output, channel,
                     [=](const QByteArray &bytes) { passTo(&SshChannel::write, bytes); });
    if (!isTunnel)
        QObject::connect(process, &RemoteProcess::errorOutput, channel,
                         [=](const QByteArray &bytes) { passTo(&SshChannel::writeError, bytes); });
    QObject::connect(channel, &SshChannel::drained, process, [process] { process->setPaused(false); });
    QObject::connect(process, &RemoteProcess::finished, channel, [=](const Result<int> &status) {
        status ? channel->finish(isTunnel ? std::nullopt : std::optional(*status))
               : failChannel(channel, status.error());
    });
}

void joinLocalPort(SshChannel *channel, quint16 port)
{
    const std::optional<std::array<qintptr, 2>> ends = makeSocketPair();
    if (!ends) {
        channel->finish();
        return;
    }
    new net::TcpRelay(ends->front(), u"127.0.0.1"_s, port, channel);
    auto *stream = new net::LocalStream(ends->back(), channel);
    QObject::connect(stream, &net::LocalStream::received, channel, [=](QByteArrayView bytes) {
        channel->write(bytes.toByteArray());
        stream->setPaused(channel->isCongested());
    });
    QObject::connect(channel, &SshChannel::received, stream, [=](const QByteArray &bytes) {
        stream->write(bytes);
        channel->setPaused(stream->isCongested());
    });
    QObject::connect(channel, &SshChannel::drained, stream, [stream] { stream->setPaused(false); });
    QObject::connect(stream, &net::LocalStream::drained, channel, [channel] { channel->setPaused(false); });
    QObject::connect(channel, &SshChannel::peerFinishedSending, stream, &net::LocalStream::finishSending);
    for (const auto end : {&net::LocalStream::peerFinishedSending, &net::LocalStream::broken})
        QObject::connect(stream, end, channel, [channel] { channel->finish(); });
    stream->setPaused(false);
    channel->setPaused(false);
}

/// Passes a channel's requests to an SftpServer on the session's thread, a batch at a time.
class SftpChannel : public QObject
{
public:
    SftpChannel(SshChannel *channel, FileSession *session, const QString &home)
        : QObject(session),
          m_channel(channel),
          m_session(session),
          m_server(std::make_shared<SftpServer>(bytesOfFileName(home)))
    {
        connect(channel, &SshChannel::received, this, [this](const QByteArray &bytes) {
            m_input += bytes;
            advance();
        });
        connect(channel, &SshChannel::peerFinishedSending, this, [this] {
            m_hasInputEnded = true;
            advance();
        });
        connect(channel, &SshChannel::drained, this, &SftpChannel::advance);
        advance();
    }

private:
    void advance()
    {
        m_channel->setPaused(m_input.size() > 4 * 1024 * 1024);
        if (m_isBusy || m_channel->isCongested())
            return;
        if (m_input.isEmpty() && !m_mayHaveMore) {
            if (m_hasInputEnded)
                m_channel->finish(0);
            return;
        }
        m_isBusy = true;
        const auto work = [server = m_server, input = std::exchange(m_input, {})](RemoteShell &shell) {
            return server->answer(shell, input);
        };
        m_session->call<QByteArray>(work, this, [this](const Result<QByteArray> &replies) {
            if (!replies) {
                failChannel(m_channel, replies.error());
                return;
            }
            m_isBusy = false;
            m_mayHaveMore = !replies->isEmpty();
            m_channel->write(*replies);
            advance();
        });
        m_channel->setPaused(false);
    }

    SshChannel *const m_channel;
    FileSession *const m_session;
    const std::shared_ptr<SftpServer> m_server;
    QByteArray m_input;
    bool m_isBusy = false;
    bool m_mayHaveMore = false;
    bool m_hasInputEnded = false;
};

class JobSshServer : public net::SshServer
{
public:
    JobSshServer(Cluster &cluster, Job job, qintptr descriptor, QObject *owner)
        : SshServer(descriptor, owner), m_cluster(cluster), m_job(std::move(job))
    {
        connect(this, &SshServer::opened, this, &JobSshServer::serve);
    }

private:
    void serve(SshChannel *channel)
    {
        static const QRegularExpression hostName(uR"(\A\w[\w.:-]*\z)"_s);
        const SshChannel::Request &request = channel->request();
        if (request.kind == SshChannel::Request::Sftp) {
            serveFiles(channel);
        } else if (request.terminalType) {
            serveTerminal(channel);
        } else if (request.kind != SshChannel::Request::Tunnel) {
            execute(channel, shellCommandFor(QString::fromUtf8(request.command)));
        } else if (request.host == u"localhost" || request.host == u"127.0.0.1" || request.host == u"::1") {
            forward(channel);
        } else if (request.host.contains(hostName)) {
            execute(channel, {u"sh"_s, u"-c"_s, QString::fromLatin1(relayScript), u"sh"_s, request.host,
                              QString::number(request.port)});
        } else {
            channel->finish();
        }
    }

    void serveTerminal(SshChannel *channel)
    {
        const SshChannel::Request &request = channel->request();
        const QString mark = "GPUPERCH_SESSION="_L1 + QUuid::createUuid().toString(QUuid::Id128);
        execute(channel, QStringList{u"env"_s, "TERM="_L1 + request.terminalType.value_or(QString()), mark}
                             + shellCommandFor(QString::fromUtf8(request.command)));
        const Execution guard{{u"sh"_s, u"-c"_s, QString::fromLatin1(hangUpScript), u"sh"_s, mark},
                              Execution::Input::Stream};
        m_cluster.podAccess()->execute(
            m_job.ref(), guard, channel, [](const QString &) {}, [](const Result<RemoteProcess *> &) {});
    }

    void execute(SshChannel *channel, const QStringList &command)
    {
        const Execution execution{command, channel->request().terminalType ? Execution::Input::Terminal
                                                                           : Execution::Input::Stream};
        m_cluster.podAccess()->execute(
            m_job.ref(), execution, channel, [](const QString &) {},
            [channel](const Result<RemoteProcess *> &process) {
                process ? joinProcess(channel, *process) : failChannel(channel, process.error());
            });
    }

    // The root is on no volume, so this is always the job's own container.
    void serveFiles(SshChannel *channel)
    {
        m_cluster.files()->open(FilePlace::of(m_job.ref(), u"/"_s, FilePlace::Copying), channel, {},
                                [this, channel](const Result<FileSession *> &session) {
                                    if (session)
                                        new SftpChannel(channel, *session, m_job.runDir);
                                    else
                                        failChannel(channel, session.error());
                                });
    }

    void forward(SshChannel *channel)
    {
        const quint16 port = channel->request().port;
        Forward *&forward = m_forwards[port];
        if (!forward) {
            forward = m_cluster.forwards()->toPort(m_job.ref(), 0, port, this).value_or(nullptr);
            if (forward)
                forward->makePlainPipe();
        }
        if (!forward) {
            channel->finish();
            return;
        }
        auto *waiting = new QObject(channel);
        const auto joinIfOpen = [=] {
            const ForwardStatus &status = forward->status();
            if (status.stage != ForwardStatus::Open && !status.error)
                return;
            forward->disconnect(waiting);
            status.error ? channel->finish() : joinLocalPort(channel, forward->localPort());
        };
        connect(forward, &Forward::statusChanged, waiting, joinIfOpen);
        joinIfOpen();
    }

    Cluster &m_cluster;
    const Job m_job;
    QHash<quint16, Forward *> m_forwards;
};

} // namespace

QStringList shellCommandFor(const QString &line)
{
    const QString script =
        uR"sh(SHELL=$(command -v bash) || SHELL=$(command -v sh); export SHELL; exec "$SHELL" "$@")sh"_s;
    return QStringList{u"sh"_s, u"-c"_s, script, u"sh"_s}
           + (line.isEmpty() ? QStringList() : QStringList{u"-c"_s, line});
}

void serveSsh(Cluster &cluster, const Job &job, qintptr descriptor, QObject *owner, const Callback<void> &done)
{
    QObject::connect(
        new JobSshServer(cluster, job, descriptor, owner), &net::SshServer::finished, owner,
        [done](const QString &error) {
            done(error.isEmpty() ? Result<void>()
                                 : failure({Error::Refused, Tr::tr("The SSH connection could not be set up."), error}));
        });
}

} // namespace gpuperch
