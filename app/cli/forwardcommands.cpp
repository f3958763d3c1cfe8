#include "app/cli/command.h"
#include "models/boards/boardsession.h"

namespace gpuperch::cli {
namespace {

struct PortPair
{
    quint16 local = 0;
    quint16 remote = 0;
};

Result<quint16> portFrom(const QString &text)
{
    bool isPort = false;
    const quint16 port = text.toUShort(&isPort);
    if (!isPort)
        return badInput(Tr::tr("--port: “%1” is not a port. Use 1 to 65535, or 0 for any free local one.").arg(text));
    return port;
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

/// Tells what a forward is waiting for, and announces it once when it first works.
class Narrator
{
public:
    explicit Narrator(Callback<void> stop) : m_stop(std::move(stop)) {}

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

void narrate(Forward *forward, quint16 remotePort, const Callback<void> &stop)
{
    const QString announcement = u"Forwarding from 127.0.0.1:%1 -> %2"_s.arg(forward->localPort()).arg(remotePort);
    QObject::connect(forward, &Forward::statusChanged, forward, [=, narrator = Narrator(stop)]() mutable {
        const ForwardStatus &status = forward->status();
        if (status.stage == ForwardStatus::Open)
            narrator.ready(announcement);
        else
            narrator.waiting(status.message, status.error, status.stage == ForwardStatus::Ended);
    });
    QObject::connect(forward, &Forward::connectionFailed, forward, [](const Error &error) { warn(error.message); });
}

void narrate(BoardSession *session, const Callback<void> &stop)
{
    QObject::connect(session, &BoardSession::statusChanged, session, [session, narrator = Narrator(stop)]() mutable {
        const BoardSession::Status &status = session->status();
        if (status.isAnswering())
            narrator.ready(session->url().toString(QUrl::FullyEncoded));
        if (status.stage == BoardSession::Stage::NoData)
            note(status.message);
        if (!status.isAnswering())
            narrator.waiting(status.message, status.error, status.stage == BoardSession::Stage::Ended);
    });
}

Result<Connection> connectForForwards(Invocation &invocation)
{
    return invocation.connect().and_then([](const Connection &connection) -> Result<Connection> {
        if (!connection.cluster->forwards())
            return failure({Error::Refused, Tr::tr("This kind of cluster cannot forward ports.")});
        return connection;
    });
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
    const Result<Connection> connection =
        name.and_then([&](const QString &) { return connectForForwards(invocation); });
    if (!connection)
        return failure(connection.error());

    return invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
        for (const PortPair &pair : std::as_const(pairs)) {
            connection->cluster->forwards()
                ->toPort({connection->nameSpace, *name}, pair.local, pair.remote, owner)
                .map([&](Forward *forward) { narrate(forward, pair.remote, stop); })
                .or_else([&stop](const Error &error) { stop(failure(error)); });
        }
    });
}

Result<void> changeLogDir(Invocation &invocation, Cluster &cluster, const JobRef &job)
{
    if (!cluster.control())
        return readOnlyRefusal();
    return invocation.await<void>([&](QObject *owner, const auto &done) {
        cluster.control()->setLogDir(job, invocation.parser.value(u"logdir"_s), owner, done);
    });
}

Result<void> runTensorboard(Invocation &invocation)
{
    const Result<quint16> port = portFrom(invocation.parser.value(u"port"_s));
    const Result<QString> name = port.and_then([&](quint16) { return invocation.jobName(); });
    const Result<Connection> connection =
        name.and_then([&](const QString &) { return connectForForwards(invocation); });
    if (!connection)
        return failure(connection.error());
    const JobRef job{connection->nameSpace, *name};
    if (invocation.parser.isSet(u"logdir"_s)) {
        if (const Result<void> changed = changeLogDir(invocation, *connection->cluster, job); !changed)
            return changed;
    }
    return invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
        connection->cluster->forwards()
            ->toBoard(job, *port, owner)
            .map([&](Forward *forward) { narrate(new BoardSession(forward, owner), stop); })
            .or_else([&stop](const Error &error) { stop(failure(error)); });
    });
}

} // namespace

Command tensorboardCommand()
{
    return {u"tensorboard"_s,
            u"NAME [--port N] [--logdir DIR]"_s,
            Tr::tr("Print the local URL of a job's TensorBoard, and forward it until interrupted."),
            {{u"port"_s, Tr::tr("The local port; by default any free one."), u"N"_s, u"0"_s},
             {u"logdir"_s, Tr::tr("First point the job's TensorBoard at this directory, for everybody."), u"DIR"_s}},
            runTensorboard};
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
