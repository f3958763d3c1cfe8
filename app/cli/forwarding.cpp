#include "app/cli/forwarding.h"

#include "app/cli/command.h"
#include "app/democluster.h"
#include "models/operations/boardsession.h"
#include "models/operations/portsession.h"

namespace gpuperch::cli {
namespace {

/// Tells what a forward is waiting for, and announces it once when it first works.
class ForwardReporter
{
public:
    explicit ForwardReporter(Callback<void> stop) : m_stop(std::move(stop)) {}

    void ready(const QString &announcement)
    {
        if (!std::exchange(m_wasReady, true))
            printLine(announcement);
        else if (!m_lastLine.isEmpty())
            note(Tr::tr("Connected again."));
        m_lastLine.clear();
    }

    void waiting(const QString &message, const std::optional<Error> &error, bool hasEnded)
    {
        // Once it has worked, it is worth waiting through anything but the job's end.
        if (hasEnded || (error && error->kind != Error::Refused && !m_wasReady))
            m_stop(failure(*error));
        else if (const QString line = error ? (error->message + u' ' + error->detail).trimmed() : message;
                 std::exchange(m_lastLine, line) != line)
            note(line);
    }

private:
    Callback<void> m_stop;
    QString m_lastLine;
    bool m_wasReady = false;
};

void reportProgress(Forward *forward, quint16 remotePort, const Callback<void> &stop,
                    const std::function<void()> &onReady)
{
    const QString announcement = u"Forwarding from 127.0.0.1:%1 -> %2"_s.arg(forward->localPort()).arg(remotePort);
    QObject::connect(forward, &Forward::statusChanged, forward, [=, reporter = ForwardReporter(stop)]() mutable {
        const ForwardStatus &status = forward->status();
        if (status.stage != ForwardStatus::Open) {
            reporter.waiting(status.message, status.error, status.stage == ForwardStatus::Ended);
            return;
        }
        reporter.ready(announcement);
        if (onReady)
            onReady();
    });
    QObject::connect(forward, &Forward::connectionFailed, forward, [](const Error &error) { warn(error.message); });
}

void reportProgress(BoardSession *session, const Callback<void> &stop)
{
    QObject::connect(session, &BoardSession::statusChanged, session,
                     [session, reporter = ForwardReporter(stop)]() mutable {
                         const BoardSession::Status &status = session->status();
                         if (status.isAnswering())
                             reporter.ready(session->url().toString(QUrl::FullyEncoded));
                         else
                             reporter.waiting(status.message, status.error, status.stage == BoardSession::Stage::Ended);
                         if (status.stage == BoardSession::Stage::NoData)
                             note(status.error ? status.error->message + u' ' + status.error->detail : status.message);
                     });
}

void reportProgress(PortSession *session, const Callback<void> &stop)
{
    QObject::connect(session, &PortSession::changed, session,
                     [session, reporter = ForwardReporter(stop), told = QString()]() mutable {
                         using enum PortSession::Stage;
                         if (session->stage() != Web && session->stage() != NotWeb) {
                             reporter.waiting(session->stage() == Silent
                                                  ? Tr::tr("Waiting for something to listen on that port.")
                                                  : session->forwardStatus().message,
                                              session->error(), session->stage() == Ended);
                             return;
                         }
                         // A new pod has a new token.
                         const QString way =
                             session->stage() == Web ? session->url().toString(QUrl::FullyEncoded) : session->address();
                         if (!told.isEmpty() && told != way)
                             printLine(way);
                         told = way;
                         reporter.ready(way);
                     });
}

Result<PortPair> portPairFrom(const QString &text)
{
    const Result<quint16> local = text.startsWith(u':') ? quint16{0} : portFrom(text.section(u':', 0, 0));
    const Result<quint16> remote = text.contains(u':') ? portFrom(text.section(u':', 1)) : local;
    if (!local || !remote)
        return failure(local ? remote.error() : local.error());
    if (*remote == 0)
        return badInput(Tr::tr("--port: the job's port cannot be 0. Write LOCAL:REMOTE, such as 0:8888."));
    return PortPair{*local, *remote};
}

Result<void> runPortForward(Invocation &invocation)
{
    QList<PortPair> pairs;
    for (const QString &text : invocation.parser.values(u"port"_s)) {
        const Result<PortPair> pair = portPairFrom(text);
        if (!pair)
            return failure(pair.error());
        pairs.append(*pair);
    }
    if (pairs.isEmpty())
        return badInput(Tr::tr("Give --port LOCAL[:REMOTE], such as --port 8888."));
    const Result<QString> name = invocation.jobName();
    return name.and_then([&](const QString &) { return connectForForwards(invocation); })
        .and_then([&](const Connection &connection) {
            return invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
                forwardPorts(*connection.cluster->forwards(), connection.job(*name), pairs, owner, stop);
                for (Forward *forward : owner->findChildren<Forward *>())
                    forward->makePlainPipe();
            });
        });
}

Result<void> connectTo(Invocation &invocation, const Connection &connection, const Job &job)
{
    const QString given = invocation.parser.value(u"port"_s);
    if (given.isEmpty() && job.ports.isEmpty())
        return badInput(Tr::tr("%1 declares no port. Give --port, such as --port 8888.").arg(job.name));
    const Result<PortPair> pair =
        given.isEmpty() ? PortPair{0, job.ports.first()} : portPairFrom(given.contains(u':') ? given : u':' + given);
    return pair.and_then([&](const PortPair &ports) {
        return invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
            const Result<Forward *> forward =
                connection.cluster->forwards()->toPort(job.ref(), ports.local, ports.remote, owner);
            forward ? reportProgress(new PortSession(*forward, owner), stop) : stop(failure(forward.error()));
        });
    });
}

Result<void> runConnect(Invocation &invocation)
{
    const Result<QString> name = invocation.jobName();
    return name.and_then([&](const QString &) { return connectForForwards(invocation); })
        .and_then([&](const Connection &connection) {
            const auto describe = [&](QObject *owner, const auto &done) {
                connection.cluster->jobs().describe(connection.job(*name), owner, done);
            };
            return invocation.await<JobDetails>(describe).and_then(
                [&](const JobDetails &details) { return connectTo(invocation, connection, details.job); });
        });
}

} // namespace

Result<quint16> portFrom(const QString &text)
{
    bool isPort = false;
    const quint16 port = text.toUShort(&isPort);
    if (!isPort)
        return badInput(Tr::tr("--port: “%1” is not a port. Use 1 to 65535, or 0 for any free local one.").arg(text));
    return port;
}

Result<Connection> connectForForwards(Invocation &invocation)
{
    return invocation.connect().and_then([](const Connection &connection) -> Result<Connection> {
        if (!connection.cluster->forwards())
            return failure({Error::Refused, Tr::tr("This kind of cluster cannot forward ports.")});
        return connection;
    });
}

void forwardPorts(Forwards &forwards, const JobRef &job, const QList<PortPair> &pairs, QObject *owner,
                  const Callback<void> &stop, const std::function<void()> &onReady)
{
    for (const PortPair &pair : pairs) {
        if (const Result<Forward *> forward = forwards.toPort(job, pair.local, pair.remote, owner))
            reportProgress(*forward, pair.remote, stop, onReady);
        else
            stop(failure(forward.error()));
    }
}

void forwardBoard(Forwards &forwards, const JobRef &board, quint16 localPort, QObject *owner,
                  const Callback<void> &stop)
{
    if (const Result<Forward *> forward = forwards.toBoard(board, localPort, owner))
        reportProgress(new BoardSession(*forward, owner), stop);
    else
        stop(failure(forward.error()));
}

Command connectCommand()
{
    return {
        u"connect"_s,
        u"NAME [--port [LOCAL:]REMOTE]"_s,
        Tr::tr(
            "Print the local URL of a job's web page, logged in if it is Jupyter, and forward it until interrupted."),
        {{u"port"_s, Tr::tr("The job's port; by default the first that it declares."), u"[LOCAL:]REMOTE"_s}},
        runConnect};
}

Command portForwardCommand()
{
    return {u"port-forward"_s,
            u"NAME --port LOCAL[:REMOTE]"_s,
            Tr::tr("Forward a local port to a job until interrupted."),
            {{u"port"_s, Tr::tr("The local port (0 for any free one) and the job's. Repeats."), u"LOCAL[:REMOTE]"_s}},
            runPortForward};
}

} // namespace gpuperch::cli
