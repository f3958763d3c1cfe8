#include "app/cli/command.h"
#include "app/democluster.h"
#include "base/json.h"
#include "base/shellwords.h"
#include "platform/process.h"

namespace gpuperch::cli {
namespace {

Result<QString> runScript(Invocation &invocation, const QStringList &arguments)
{
    QString lastShown;
    const auto show = [&lastShown](const QString &line) { note(lastShown = line); };
    return invocation.await<QString>([&](QObject *owner, const auto &done) { demo::run(arguments, owner, show, done); })
        .map_error([&lastShown](const Error &error) { return error.message == lastShown ? Error{error.kind} : error; });
}

Result<void> showWithoutWindow(Invocation &invocation, const QString &kubeconfig)
{
    const Result<void> listed = invocation.connect(demoContext).and_then([&invocation](const Connection &connection) {
        return printJobs(invocation, *connection.cluster, connection.nameSpace);
    });
    if (!listed)
        return listed;
    note({});
    note(Tr::tr("There is no display, so the window stays closed. Go on from the command line (in a checkout, gpuperch "
                "is ./run):"));
    for (
        const QString &line : {
            u"export KUBECONFIG=%1"_s.arg(joinShellWords({kubeconfig})),
            u"gpuperch submit first -i gpuperch.local/trainer:1 -g 1 -v /mnt/nfs_share:/data --tensorboard --command -- python /opt/demo/train.py"_s,
            u"gpuperch list"_s,
            u"gpuperch tensorboard first"_s,
            u"gpuperch demo down"_s,
        })
        note("  "_L1 + line);
    return {};
}

Result<void> runDemo(Invocation &invocation)
{
    const QString action = invocation.arguments().join(u' ');
    if (action == u"down")
        return runScript(invocation, {action}).map([](const QString &) {});
    if (!action.isEmpty() && action != u"up" && action != u"reset")
        return badInput(Tr::tr("“demo %1” is not a command. Use demo, demo up, demo reset or demo down.").arg(action));

    QStringList arguments{action.isEmpty() ? u"up"_s : action};
    if (invocation.parser.isSet(u"network"_s))
        arguments.append(u"--network"_s);
    const Result<QString> kubeconfig = runScript(invocation, arguments);
    if (!kubeconfig)
        return failure(kubeconfig.error());
    if (!action.isEmpty()) {
        if (invocation.format == Format::Table)
            printLine(*kubeconfig);
        else
            printData(invocation.format, Json{{"kubeconfig", *kubeconfig}});
        return {};
    }
    if (!hasDisplay())
        return showWithoutWindow(invocation, *kubeconfig);
    note(Tr::tr("The demo cluster keeps running after the window closes. Stop it with: gpuperch demo down"));
    GlobalOptions options = invocation.options;
    options.context = demoContext;
    return openWindow(options);
}

} // namespace

Command demoCommand()
{
    return {u"demo"_s,
            u"[up|reset|down]"_s,
            Tr::tr("Open the window on a demo cluster on this computer, or only start, reset or stop it."),
            {{u"network"_s, Tr::tr("Let it reach the network, to pull real images.")}},
            runDemo};
}

} // namespace gpuperch::cli
