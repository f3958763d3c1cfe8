#include "app/cli/runloading.h"

namespace gpuperch::cli {

Result<Results> loadResults(Invocation &invocation, const Connection &connection, ResultsQuery query)
{
    if (!connection.cluster->files())
        return failure({Error::Refused, Tr::tr("This kind of cluster has no runs, and gives no files.")});
    query.nameSpace = connection.nameSpace;
    showProgress(Tr::tr("Reading the runs."));
    const Result<Results> results = invocation.await<Results>(
        [&](QObject *owner, const auto &done) { readResults(connection.cluster, query, owner, done); });
    showProgress({});
    return results;
}

Result<Run> loadRun(Invocation &invocation, const Connection &connection, const QString &name, bool readsCurves)
{
    return loadResults(invocation, connection, {.names = {name}, .readsCurves = readsCurves})
        .and_then([&name](const Results &results) -> Result<Run> {
            if (results.runs.size() == 1)
                return results.runs.first();
            return badInput(Tr::tr("“%1” means %2 runs. Name one of them, such as %3.")
                                .arg(name, QString::number(results.runs.size()), results.runs.first().name()));
        });
}

Result<void> reportTroubles(const Results &results)
{
    QMap<QString, QStringList> namesByTrouble;
    for (const Run &run : results.runs) {
        if (!run.trouble.isEmpty())
            namesByTrouble[run.trouble].append(run.name());
    }
    QStringList messages = results.troubles;
    for (const auto [trouble, names] : namesByTrouble.asKeyValueRange())
        messages.append(oneLine(names.join(u", "), 120) + ": "_L1 + trouble);
    for (const QString &message : std::as_const(messages))
        report({.message = message});
    return messages.isEmpty() ? Result<void>() : failure({Error::Refused});
}

} // namespace gpuperch::cli
