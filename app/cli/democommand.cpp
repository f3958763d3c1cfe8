#include "app/cli/command.h"
#include "app/democluster.h"
#include "base/json.h"
#include "base/shellwords.h"
#include "platform/process.h"

#include <QDir>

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
        return printJobs(invocation, connection);
    });
    if (!listed)
        return listed;
    note({});
    note(Tr::tr("There is no display, so the window stays closed. Go on from the command line (in a checkout, gpuperch "
                "is ./run):"));
    for (const QString &line : {
             u"export KUBECONFIG=%1"_s.arg(joinShellWords({kubeconfig})),
             u"gpuperch demo project spirals"_s,
             u"gpuperch run first --code spirals"_s,
             u"gpuperch results"_s,
             u"gpuperch demo down"_s,
         })
        note("  "_L1 + line);
    return {};
}

Result<void> copyProject(const Invocation &invocation, const QDir &target)
{
    if (!target.isEmpty() && target.exists())
        return badInput(Tr::tr("%1 is not empty. Name a new folder.").arg(target.path()));
    for (const QFileInfo &file : QDir(dataPath(u"demo/project"_s)).entryInfoList(QDir::Files)) {
        if (QFile source(file.filePath()); !target.mkpath(u"."_s) || !source.copy(target.filePath(file.fileName())))
            return badInput(Tr::tr("Cannot write to %1. Name a folder that you may make.").arg(target.path()));
    }
    if (invocation.format == Format::Table)
        note(Tr::tr("Run it with: cd %1 && gpuperch run").arg(joinShellWords({target.path()})));
    else
        printData(invocation.format, Json{{"folder", target.absolutePath()}});
    return {};
}

Result<void> runDemo(Invocation &invocation)
{
    if (const QStringList words = invocation.arguments(); words.value(0) == u"project" && words.size() <= 2)
        return copyProject(invocation, QDir(QDir(words.value(1, u"spirals"_s)).absolutePath()));
    const QString action = invocation.arguments().join(u' ');
    if (action == u"down")
        return runScript(invocation, {action}).map([](const QString &) {});
    if (!action.isEmpty() && action != u"up" && action != u"reset")
        return badInput(Tr::tr("“demo %1” is not a command. Use demo, demo up, demo reset, demo down or demo project.")
                            .arg(action));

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
            u"[up|reset|down] | project [DIR]"_s,
            Tr::tr("Open the window on a demo cluster on this computer, or only start, reset or stop it, or copy a "
                   "project to run on it."),
            {{u"network"_s, Tr::tr("Let it reach the network, to pull real images.")}},
            runDemo};
}

} // namespace gpuperch::cli
