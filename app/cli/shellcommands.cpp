#include "app/cli/command.h"
#include "app/cli/remoteterminal.h"
#include "models/ssh/jobsshserver.h"
#include "models/ssh/sshconfig.h"
#include "net/localstream.h"
#include "platform/sockets.h"
#include "platform/terminal.h"

namespace gpuperch::cli {

namespace {

QList<QCommandLineOption> placeOptions()
{
    return {{u"pod"_s, Tr::tr("Which pod, by its name or as worker-1. By default the first."), u"POD"_s},
            {{u"c"_s, u"container"_s}, Tr::tr("Another container than the main one."), u"NAME"_s}};
}

Result<void> executeIn(Invocation &invocation, const QString &name, Execution execution)
{
    execution.replica = invocation.parser.value(u"pod"_s);
    execution.container = invocation.parser.value(u"container"_s);
    const Result<Connection> connection = invocation.connectFor(&Cluster::podAccess);
    if (!connection)
        return failure(connection.error());
    PodAccess *access = connection->cluster->podAccess();
    const auto start = [&](QObject *owner, const Callback<int> &done) {
        access->execute(connection->job(name), execution, owner, note, [=](const Result<RemoteProcess *> &process) {
            if (!process) {
                done(failure(process.error()));
                return;
            }
            joinStreams(*process, execution.input);
            QObject::connect(*process, &RemoteProcess::finished, owner, done);
        });
    };
    return invocation.await<int>(start).map([&invocation](int status) { invocation.exitStatus = status; });
}

Result<void> runExec(Invocation &invocation)
{
    const QStringList arguments = invocation.arguments();
    const QStringList command = arguments.mid(1) + invocation.words;
    if (arguments.value(0).isEmpty() || command.isEmpty() || (arguments.size() > 1 && !invocation.words.isEmpty()))
        return badInput(Tr::tr("Name one job and a command, as in: gpuperch exec NAME -- nvidia-smi"));
    const QCommandLineParser &parser = invocation.parser;
    const bool hasTerminal = parser.isSet(u"tty"_s) && inputIsTerminal();
    const bool hasInput = parser.isSet(u"tty"_s) || parser.isSet(u"stdin"_s);
    return executeIn(invocation, arguments.first(),
                     {command, hasTerminal ? Execution::Input::Terminal
                               : hasInput  ? Execution::Input::Stream
                                           : Execution::Input::None});
}

Result<void> runBash(Invocation &invocation)
{
    return invocation.jobName().and_then([&](const QString &name) {
        return executeIn(
            invocation, name,
            {Execution::shell(), inputIsTerminal() ? Execution::Input::Terminal : Execution::Input::Stream});
    });
}

Result<void> withReachableJob(Invocation &invocation, const std::function<Result<void>(Cluster &, const Job &)> &act)
{
    return invocation.withJob([&](const Connection &connection, const JobRef &job) -> Result<void> {
        Cluster &cluster = *connection.cluster;
        if (!cluster.podAccess())
            return invocation.refusal();
        return invocation
            .await<JobDetails>([&](QObject *owner, const auto &done) { cluster.jobs().describe(job, owner, done); })
            .and_then([&](const JobDetails &details) -> Result<void> {
                if (hasEnded(details.job.progress.state))
                    return failure({Error::Refused,
                                    Tr::tr("%1 has ended. “gpuperch ls” and “gpuperch cp” still reach its volumes.")
                                        .arg(job.name)});
                return act(cluster, details.job);
            });
    });
}

// libssh wants one socket, and a ProxyCommand has two pipes.
Result<void> serveOnStandardStreams(Invocation &invocation, Cluster &cluster, const Job &job)
{
    const std::optional<std::array<qintptr, 2>> ends = makeSocketPair();
    if (!ends)
        return failure({Error::Refused, Tr::tr("This computer has no sockets left. Close some programs.")});
    return invocation.await<void>([&](QObject *owner, const Callback<void> &done) {
        serveSsh(cluster, job, ends->front(), owner, done);
        auto *stream = new net::LocalStream(ends->back(), owner);
        auto *input = new StandardInput(owner, false);
        QObject::connect(input, &StandardInput::typed, stream, [=](const QByteArray &bytes) {
            stream->write(bytes);
            input->setPaused(stream->isCongested());
        });
        QObject::connect(stream, &net::LocalStream::drained, input, [input] { input->setPaused(false); });
        QObject::connect(input, &StandardInput::ended, owner, [done] { done({}); });
        QObject::connect(stream, &net::LocalStream::received, owner,
                         [](QByteArrayView bytes) { printRaw(bytes.toByteArray()); });
        stream->setPaused(false);
    });
}

Result<void> runSsh(Invocation &invocation)
{
    if (invocation.parser.isSet(u"stdio"_s))
        return withReachableJob(invocation, std::bind_front(serveOnStandardStreams, std::ref(invocation)));
    // One word is a line for the shell, as with ssh. Several stay as they are, which ssh gets wrong.
    const QStringList &words = invocation.words;
    const bool hasTerminal = inputIsTerminal() && (words.isEmpty() || invocation.parser.isSet(u"tty"_s));
    const QStringList command = words.isEmpty()     ? Execution::shell()
                                : words.size() == 1 ? shellCommandFor(words.first())
                                                    : words;
    return invocation.jobName().and_then([&](const QString &name) {
        return executeIn(invocation, name,
                         {command, hasTerminal ? Execution::Input::Terminal : Execution::Input::Stream});
    });
}

Result<void> runSshConfig(Invocation &invocation)
{
    return withReachableJob(invocation, [&invocation](Cluster &, const Job &job) {
        const SshTarget target{job.ref(), invocation.options.kubeconfig};
        return sshConfigFor(target).map([&](const QString &block) {
            invocation.format == Format::Table
                ? printText(block)
                : printData(invocation.format, Json{{"host", target.host()}, {"config", block}});
        });
    });
}

} // namespace

Command execCommand()
{
    QList<QCommandLineOption> options = placeOptions();
    options.append({{u"i"_s, u"stdin"_s}, Tr::tr("Pass standard input on.")});
    options.append({{u"t"_s, u"tty"_s}, Tr::tr("Give it a terminal, if this is one. Implies --stdin.")});
    return {u"exec"_s,
            u"NAME -- COMMAND..."_s,
            Tr::tr("Run a command in a job, and exit with its status."),
            options,
            runExec,
            true};
}

Command bashCommand()
{
    return {u"bash"_s, u"NAME"_s, Tr::tr("Open a shell in a job: bash, or sh if its image has no bash."),
            placeOptions(), runBash};
}

Command sshCommand()
{
    QList<QCommandLineOption> options = placeOptions();
    options.append({{u"t"_s, u"tty"_s}, Tr::tr("Give the command a terminal, if this is one.")});
    options.append({u"stdio"_s, Tr::tr("Be an SSH server on the standard streams, as ssh-config's ProxyCommand.")});
    return {u"ssh"_s, u"NAME [-- COMMAND...]"_s, Tr::tr("Open a session in a job, as with ssh."), options, runSsh,
            true};
}

Command sshConfigCommand()
{
    return {u"ssh-config"_s,
            u"NAME"_s,
            Tr::tr("Print the OpenSSH block with which ssh, scp, rsync and VS Code reach a job."),
            {},
            runSshConfig};
}

} // namespace gpuperch::cli
