#include "app/cli/command.h"
#include "app/cli/occupancyloading.h"
#include "app/cli/utilisationoutput.h"
#include "base/duration.h"
#include "base/json.h"
#include "models/domain/utilisation.h"
#include "models/rules/capacity/usagereport.h"

#include <QDateTime>

namespace gpuperch::cli {

namespace {

const QList<std::pair<QString, std::optional<qint64> Tally::*>> &tallyFigures()
{
    static const QList<std::pair<QString, std::optional<qint64> Tally::*>> figures{
        {u"total"_s, &Tally::total},
        {u"unavailable"_s, &Tally::unavailable},
        {u"used"_s, &Tally::used},
        {u"free"_s, &Tally::free},
        {u"largestFree"_s, &Tally::largestFree}};
    return figures;
}

Json withTally(Json object, const Unit &unit, const Tally &tally)
{
    object["unit"] = unit.kindName();
    for (const auto &[name, figure] : tallyFigures())
        object[jsonKey(name)] = tally.*figure ? Json(*(tally.*figure)) : Json();
    return object;
}

QStringList tallyCells(const Tally &tally)
{
    QStringList cells;
    for (const auto &[name, figure] : tallyFigures())
        cells.append(tally.*figure ? QString::number(*(tally.*figure)) : Tr::tr("unknown"));
    return cells;
}

JsonArray sharesJson(const QList<ShareAccount> &shares)
{
    JsonArray array;
    for (const auto &[name, unit, used, waiting] : shares)
        array.push_back(Json{{"name", name},
                             {"resource", unit.resource},
                             {"unit", unit.kindName()},
                             {"used", used},
                             {"waiting", waiting}});
    return array;
}

Json accountsJson(const Accounts &accounts)
{
    JsonArray resources;
    for (const PoolAccount &pool : accounts.resources)
        resources.push_back(withTally({{u"name"_s, pool.unit.resource}}, pool.unit, pool.tally));
    JsonArray models;
    for (const PoolAccount &pool : accounts.models)
        models.push_back(
            withTally({{u"name"_s, pool.model}, {u"resource"_s, pool.unit.resource}}, pool.unit, pool.tally));
    JsonArray nodes;
    for (const NodeAccount &node : accounts.nodes) {
        JsonArray pods;
        for (const GpuAllocation &holding : node.holdings)
            pods.push_back(Json{{"namespace", holding.nameSpace},
                                {"name", holding.pod},
                                {"job", holding.job ? holding.job->name : QString()},
                                {"count", holding.count}});
        nodes.push_back(withTally({{u"name"_s, node.node},
                                   {u"resource"_s, node.unit.resource},
                                   {u"model"_s, node.model},
                                   {u"condition"_s, node.condition},
                                   {u"reserved"_s, node.isReserved},
                                   {u"unhealthy"_s, node.unhealthy},
                                   {u"pods"_s, pods}},
                                  node.unit, node.tally));
    }
    return {{u"resources"_s, resources},
            {u"models"_s, models},
            {u"nodes"_s, nodes},
            {u"teams"_s, sharesJson(accounts.teams)},
            {u"owners"_s, sharesJson(accounts.owners)}};
}

QList<QStringList> shareRows(const QString &heading, const QList<ShareAccount> &shares)
{
    QList<QStringList> rows{{heading, u"UNIT"_s, u"USED"_s, u"WAITING"_s}};
    for (const auto &[name, unit, used, waiting] : shares)
        rows.append({orDash(name), unit.title(), QString::number(used), QString::number(waiting)});
    return rows;
}

void printAccounts(const Accounts &accounts)
{
    QList<QStringList> resources{u"RESOURCE UNIT TOTAL UNAVAILABLE USED FREE MOST-ON-A-NODE"_s.split(u' ')};
    for (const PoolAccount &pool : accounts.resources)
        resources.append(QStringList{pool.unit.resource, pool.unit.title()} + tallyCells(pool.tally));
    QList<QStringList> nodes{u"NODE MODEL UNIT TOTAL UNAVAILABLE USED FREE NOTE"_s.split(u' ')};
    for (const NodeAccount &node : accounts.nodes) {
        const QString remark = node.condition + (node.isReserved ? u" reserved"_s : QString());
        nodes.append(QStringList{node.node, orDash(node.model), node.unit.title()} + tallyCells(node.tally).first(4)
                     + QStringList{remark.trimmed()});
    }
    if (accounts.resources.isEmpty())
        note(Tr::tr("No node has GPUs."));
    for (const QList<QStringList> &rows :
         {resources, nodes, shareRows(u"TEAM"_s, accounts.teams), shareRows(u"OWNER"_s, accounts.owners)}) {
        if (rows.size() > 1) {
            printText(rows == resources ? QString() : u"\n"_s);
            printTable(rows);
        }
    }
}

Result<void> printUtilisation(Invocation &invocation, const Occupancy &occupancy)
{
    Telemetry *telemetry = occupancy.cluster()->telemetry();
    if (!telemetry)
        return failure({Error::Refused, Tr::tr("This kind of cluster gives no utilisation data.")});
    const auto start = [&](QObject *owner, const Callback<Utilisation> &done) {
        telemetry->watchUtilisation(occupancy.nameSpace(), owner, [done](const Utilisation &reading) {
            if (reading.status.state != FeedStatus::Loading)
                done(reading);
        });
    };
    return invocation.await<Utilisation>(start).map([&](const Utilisation &reading) {
        if (invocation.format != Format::Table)
            printData(invocation.format, utilisationJson(reading, occupancy.accounts()));
        else if (reading.gpus.isEmpty())
            note(Tr::tr("No utilisation data. %1").arg(reading.origin));
        else
            printTable(utilisationRows(reading, occupancy.accounts()));
    });
}

Result<void> runGpus(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return badInput(Tr::tr("gpus takes no names. See: gpuperch gpus --help"));
    return invocation.connect()
        .and_then(std::bind_front(loadOccupancy, std::ref(invocation)))
        .and_then([&](const std::shared_ptr<Occupancy> &occupancy) -> Result<void> {
            const Accounts accounts = occupancy->accounts();
            std::ranges::for_each(accounts.caveats, warn);
            if (invocation.parser.isSet(u"utilisation"_s))
                return printUtilisation(invocation, *occupancy);
            invocation.format == Format::Table ? printAccounts(accounts)
                                               : printData(invocation.format, accountsJson(accounts));
            return {};
        });
}

void printUsage(const Invocation &invocation, const QList<UsageLine> &lines)
{
    JsonArray array;
    QList<QStringList> rows{u"TEAM OWNER JOBS GPU-HOURS OF-WHICH-ESTIMATED UNKNOWN"_s.split(u' ')};
    for (const auto &[team, owner, jobs, hours, estimated, unknownJobs, unknownHours] : lines) {
        array.push_back(Json{{"team", team},
                             {"owner", owner},
                             {"jobs", jobs},
                             {"gpuHours", hours},
                             {"estimatedHours", estimated},
                             {"unknownJobs", unknownJobs},
                             {"unknownHoursAtMost", unknownHours}});
        rows.append({team, orDash(owner), QString::number(jobs), QString::number(hours, 'f', 2),
                     QString::number(estimated, 'f', 2),
                     unknownJobs == 0 ? u"-"_s : Tr::tr("up to %1 more").arg(unknownHours, 0, 'f', 2)});
    }
    if (invocation.parser.isSet(u"csv"_s))
        printRaw(usageCsv(lines));
    else
        invocation.format == Format::Table ? printTable(rows) : printData(invocation.format, array);
}

Result<void> runUsage(Invocation &invocation)
{
    const QString text = invocation.parser.value(u"since"_s);
    const std::optional<std::chrono::seconds> span = parseDuration(text);
    if (!span)
        return badInput(Tr::tr("--since: “%1” is not a length of time. Write it like 12h or 7d.").arg(text));
    return invocation.connect()
        .and_then([&](const Connection &connection) {
            return loadJobs(invocation, *connection.cluster,
                            invocation.parser.isSet(u"A"_s) ? QString() : connection.nameSpace);
        })
        .map([&](const QList<JobPtr> &jobs) {
            const qint64 now = QDateTime::currentSecsSinceEpoch();
            printUsage(invocation, usageOf(jobs, now - span->count(), now));
        });
}

} // namespace

Command gpusCommand()
{
    return {u"gpus"_s,
            u"[--utilisation]"_s,
            Tr::tr("Show how many GPUs there are, who holds them and how many are free."),
            {{{u"utilisation"_s, u"utilization"_s}, Tr::tr("How busy each is instead, from DCGM or Prometheus.")}},
            runGpus};
}

Command usageCommand()
{
    return {u"usage"_s,
            u"[-A] [--since TIME] [--csv]"_s,
            Tr::tr("Report GPU-hours by team and owner, from the jobs that the cluster still has."),
            {{{u"A"_s, u"all-namespaces"_s}, Tr::tr("Of all namespaces.")},
             {u"since"_s, Tr::tr("How far back; by default 30d."), u"TIME"_s, u"30d"_s},
             {u"csv"_s, Tr::tr("For a spreadsheet.")}},
            runUsage};
}

} // namespace gpuperch::cli
