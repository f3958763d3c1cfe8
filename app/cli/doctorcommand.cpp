#include "app/cli/command.h"
#include "base/json.h"
#include "models/operations/setupreport.h"

namespace gpuperch::cli {

namespace {

void printFindings(Format format, const SetupReport &setupReport)
{
    if (format == Format::Table) {
        printTable(QList<QStringList>{{u"CHECK"_s, u"RESULT"_s, u"MESSAGE"_s}} + setupReport.table());
        return;
    }
    JsonArray checks;
    for (const CheckResult &finding : setupReport.findings()) {
        checks.push_back(Json{{"check", nameOf(finding.topic)},
                              {"result", nameOf(finding.verdict)},
                              {"message", finding.message},
                              {"detail", finding.detail}});
    }
    printData(format, checks);
}

Result<void> runDoctor(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return badInput(Tr::tr("doctor takes no arguments. Choose what it checks with --context and --namespace."));
    const Result<Connection> connection = invocation.connect();
    // Finding a project's namespace takes the cluster, so what went wrong there need not be the kubeconfig.
    if (!connection && !invocation.options.project.isEmpty()) {
        report(connection.error());
        return failure({connection.error().kind == Error::Cancelled ? Error::Cancelled : Error::Refused,
                        Tr::tr("To find out why, run gpuperch doctor without --project.")});
    }
    const SetupReport setupReport(connection.map([](const Connection &made) { return made.cluster; }),
                                  connection.value_or(Connection()).nameSpace);
    const Result<void> finished = invocation.await<void>([&setupReport](QObject *owner, const Callback<void> &done) {
        const auto look = [&setupReport, done] {
            if (setupReport.isFinished())
                done({});
            else
                showProgress(
                    Tr::tr("Checking: %1").arg(nameOf(static_cast<CheckResult::Topic>(setupReport.findings().size()))));
        };
        QObject::connect(&setupReport, &SetupReport::changed, owner, look);
        look();
    });
    showProgress({});
    return finished.map([&] {
        printFindings(invocation.format, setupReport);
        invocation.exitStatus = setupReport.hasFailed() ? 1 : 0;
    });
}

} // namespace

Command doctorCommand()
{
    return {u"doctor"_s,
            {},
            Tr::tr("Check kubeconfig, route, login, rights, GPUs and forwarding, and say what to fix."),
            {},
            runDoctor};
}

} // namespace gpuperch::cli
