#include "app/cli/runfolders.h"

#include "app/cli/runloading.h"
#include "models/operations/removerun.h"
#include "models/results/runchoice.h"

namespace gpuperch::cli {

Json runJson(const Run &run)
{
    return {{"name", run.name()},
            {"namespace", run.record.nameSpace},
            {"state", run.stateName()},
            {"code", run.record.code},
            {"runDir", run.folder},
            {"deleted", !run.job},
            {"startedAt", timeValue(run.times.startedAt)},
            {"seconds", run.times.seconds},
            {"gpuHours", run.times.gpuHours}};
}

Result<void> printRunFolders(Invocation &invocation, const Connection &connection)
{
    return loadResults(invocation, connection, {.readsCurves = false, .measuresSizes = true})
        .and_then([&](Results results) {
            results.runs.removeIf(
                [](const Run &run) { return run.folder.isEmpty() || (!run.hasFolder && run.trouble.isEmpty()); });
            JsonArray array;
            QList<QStringList> rows{u"NAME STAMP STATE JOB SIZE FOLDER"_s.split(u' ')};
            for (const Run &run : std::as_const(results.runs)) {
                array.emplace_back(runJson(run))["bytes"] = run.bytes ? Json(*run.bytes) : Json();
                rows.append({run.name(), run.stamp(), run.stateName(), run.job ? Tr::tr("exists") : Tr::tr("deleted"),
                             orDash(run.bytes ? QLocale().formattedDataSize(*run.bytes, 1) : QString()), run.folder});
            }
            if (invocation.format != Format::Table)
                printData(invocation.format, array);
            else
                array.empty() ? note(Tr::tr("No runs in %1.").arg(connection.nameSpace)) : printTable(rows);
            for (const auto [volume, bytes] : results.storeBytes.asKeyValueRange())
                note(Tr::tr("On %1, the code and packages that runs share take %2 in runs/.store.")
                         .arg(volume, QLocale().formattedDataSize(bytes, 1)));
            return reportTroubles(results);
        });
}

Result<CreatedObject> removeRunNamed(Invocation &invocation, const Connection &connection, const QString &name)
{
    return loadResults(invocation, connection, {.readsCurves = false})
        .and_then([&](Results results) -> Result<CreatedObject> {
            results.runs.removeIf(
                [&name](const Run &run) { return run.folder.isEmpty() || (run.name() != name && run.id() != name); });
            if (results.runs.isEmpty())
                return failure(noSuchRun(name, connection.nameSpace));
            const Run run = results.runs.first();
            if (results.runs.size() > 1)
                return badInput(Tr::tr("%1 runs are called %2. Name one as run/%3. “gpuperch list runs” shows them.")
                                    .arg(QString::number(results.runs.size()), name, run.id()));
            return invocation
                .await<void>(
                    [&](QObject *owner, const auto &done) { removeRunFolder(*connection.cluster, run, owner, done); })
                .map([&] { return CreatedObject{u"Run"_s, run.id(), connection.nameSpace}; });
        });
}

} // namespace gpuperch::cli
