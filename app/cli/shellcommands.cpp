#include "app/cli/command.h"
#include "app/cli/remoteterminal.h"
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

} // namespace gpuperch::cli
