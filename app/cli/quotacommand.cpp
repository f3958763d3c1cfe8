#include "app/cli/command.h"
#include "app/cli/occupancyloading.h"
#include "models/domain/names.h"
#include "models/operations/setquota.h"

namespace gpuperch::cli {

namespace {

Json quotaChangeData(const QuotaChange &change, bool isApplied)
{
    JsonArray limits;
    for (const GpuLimit &limit : change.limits)
        limits.push_back(Json{{"kind", Queue{.kind = limit.kind}.kindName()},
                              {"name", limit.name},
                              {"flavor", onlyIf(!limit.flavor.isEmpty(), limit.flavor)},
                              {"before", limit.gpus ? Json(*limit.gpus) : Json()},
                              {"created", !limit.exists},
                              {"sharedWith", jsonArrayOf(limit.sharedWith)}});
    JsonArray waiting;
    for (const WaiterOutlook &outlook : change.outlooks)
        waiting.push_back(Json{{"name", outlook.waiter.job.name},
                               {"namespace", outlook.waiter.job.nameSpace},
                               {"gpus", outlook.waiter.gpus},
                               {"outcome", outlook.outcomeName()}});
    return {{u"namespace"_s, change.request.team},
            {u"resource"_s, change.request.resource},
            {u"gpus"_s, change.request.gpus},
            {u"applied"_s, isApplied},
            {u"limits"_s, limits},
            {u"waiting"_s, waiting},
            {u"notes"_s, jsonArrayOf(change.notes)}};
}

void printQuotaPreview(const QuotaChange &change)
{
    std::ranges::for_each(change.sentences() + change.notes, printLine);
    QList<QStringList> rows{{u"WAITING JOB"_s, u"GPUS"_s, u"OUTCOME"_s}};
    for (const WaiterOutlook &outlook : change.outlooks)
        rows.append({outlook.waiter.title(), QString::number(outlook.waiter.gpus), outlook.title()});
    if (change.outlooks.isEmpty())
        printLine(Tr::tr("No job waits for it."));
    else
        printTable(rows);
}

// A misspelt name would otherwise look like a team that has no quota yet.
Result<void> checkTeamExists(Invocation &invocation, Cluster &cluster, const QString &team)
{
    const Result<QStringList> names = invocation.await<QStringList>(
        [&](QObject *owner, const auto &done) { cluster.namespaces()->list(owner, done); });
    if (names && !names->contains(team))
        return failure({Error::NotFound, Tr::tr("There is no namespace %1.").arg(team)});
    return names || names.error().kind == Error::Forbidden ? Result<void>() : failure(names.error());
}

Result<QuotaChange> loadQuotaChange(Invocation &invocation, const std::shared_ptr<Cluster> &cluster,
                                    const QuotaRequest &request)
{
    return loadOccupancy(invocation, {cluster, request.team})
        .and_then([&](const std::shared_ptr<Occupancy> &occupancy) {
            const QueueView view = occupancy->queuesWithWaiters();
            const FleetView fleet = occupancy->fleet();
            return planQuotaChange(request, view, fleet)
                .and_then([&](const QuotaChange &rough) {
                    return invocation.await<NeedsByJob>(
                        [&](QObject *owner, const auto &done) { fetchWaitersNeeds(*cluster, rough, {}, owner, done); });
                })
                .and_then([&](const NeedsByJob &needs) { return planQuotaChange(request, view, fleet, needs); });
        });
}

Result<void> setQuota(Invocation &invocation, const Connection &connection, const QuotaRequest &request)
{
    Cluster &cluster = *connection.cluster;
    const bool applies = !invocation.parser.isSet(u"dry-run"_s);
    if (!cluster.namespaces() || !cluster.queues() || (applies && !cluster.quotaControl()))
        return invocation.refusal();
    const Result<QuotaChange> change = checkTeamExists(invocation, cluster, request.team).and_then([&] {
        return loadQuotaChange(invocation, connection.cluster, request);
    });
    if (!change)
        return failure(change.error());
    if (invocation.format == Format::Table)
        printQuotaPreview(*change);
    if (applies) {
        // An interruption between two limits would leave the change half made, so the first one is not heeded.
        const Result<QStringList> warnings = invocation.await<QStringList>(
            [&](QObject *owner, const auto &done) { applyQuotaChange(*cluster.quotaControl(), *change, owner, done); },
            [] { note(Tr::tr("Finishing the change. Press Ctrl+C again to leave it as it is.")); });
        if (!warnings)
            return failure(warnings.error());
        std::ranges::for_each(*warnings, warn);
    }
    if (invocation.format == Format::Table)
        printLine(applies ? Tr::tr("The quota is set.") : Tr::tr("Nothing was changed."));
    else
        printData(invocation.format, quotaChangeData(*change, applies));
    return {};
}

Result<void> runQuota(Invocation &invocation)
{
    const QCommandLineParser &parser = invocation.parser;
    const QStringList words = invocation.arguments();
    if (words.size() != 2 || words[0] != u"set" || !parser.isSet(u"gpus"_s))
        return badInput(Tr::tr("Use: gpuperch quota set NAMESPACE --gpus N. “gpuperch queues” shows the quotas."));
    if (!isLabelName(words[1]))
        return badInput(Tr::tr("“%1” cannot be a namespace's name.").arg(oneLine(words[1], 80)));
    const QString resource = parser.value(u"gpu-resource"_s);
    if (!resource.isEmpty() && !isVendorResource(resource))
        return badInput(Tr::tr("--gpu-resource: give a name such as amd.com/gpu. “gpuperch gpus” lists them."));
    const Result<qint64> gpus = parseQuotaGpus(parser.value(u"gpus"_s));
    if (!gpus)
        return badInput("--gpus: "_L1 + gpus.error().message);
    return invocation.connect().and_then([&](const Connection &connection) {
        return setQuota(invocation, connection,
                        {words[1], *gpus, resource, parser.value(u"queue"_s), parser.value(u"flavor"_s)});
    });
}

} // namespace

Command quotaCommand()
{
    return {u"quota"_s,
            u"set NAMESPACE --gpus N"_s,
            Tr::tr("Change a team's GPUs in the quota or queue that limits it, or make a quota."),
            {{u"gpus"_s, Tr::tr("How many GPUs the team may use."), u"N"_s},
             {u"dry-run"_s, Tr::tr("Only say what would change, and which waiting jobs would start.")},
             {u"queue"_s, Tr::tr("Change this quota or queue, where the team has several."), u"NAME"_s},
             {u"flavor"_s, Tr::tr("Change this flavor of a Kueue queue, where it has several."), u"NAME"_s},
             {u"gpu-resource"_s,
              Tr::tr("Which kind of GPU --gpus counts, such as amd.com/gpu, where the team has several."), u"NAME"_s}},
            runQuota};
}

} // namespace gpuperch::cli
