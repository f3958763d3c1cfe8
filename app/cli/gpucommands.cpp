#include "app/cli/command.h"
#include "app/cli/eachcluster.h"
#include "app/cli/occupancyloading.h"
#include "app/cli/utilisationoutput.h"
#include "base/json.h"
#include "models/domain/utilisation.h"
#include "models/rules/capacity/clustertotals.h"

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

Printout resourceList(const QList<PoolAccount> &pools)
{
    Printout list{.table = {u"RESOURCE UNIT TOTAL UNAVAILABLE USED FREE MOST-ON-A-NODE"_s.split(u' ')}};
    for (const PoolAccount &pool : pools) {
        list.data.push_back(withTally({{u"name"_s, pool.unit.resource}}, pool.unit, pool.tally));
        list.table.append(QStringList{pool.unit.resource, pool.unit.title()} + tallyCells(pool.tally));
    }
    return list;
}

Printout modelList(const QList<PoolAccount> &pools)
{
    Printout list;
    for (const PoolAccount &pool : pools)
        list.data.push_back(
            withTally({{u"name"_s, pool.model}, {u"resource"_s, pool.unit.resource}}, pool.unit, pool.tally));
    return list;
}

Printout nodeAccountList(const QList<NodeAccount> &nodes)
{
    Printout list{.table = {u"NODE MODEL UNIT TOTAL UNAVAILABLE USED FREE NOTE"_s.split(u' ')}};
    for (const NodeAccount &node : nodes) {
        JsonArray pods;
        for (const GpuAllocation &holding : node.holdings)
            pods.push_back(Json{{"namespace", holding.nameSpace},
                                {"name", holding.pod},
                                {"job", holding.job ? holding.job->name : QString()},
                                {"count", holding.count}});
        list.data.push_back(withTally({{u"name"_s, node.node},
                                       {u"resource"_s, node.unit.resource},
                                       {u"model"_s, node.model},
                                       {u"condition"_s, node.condition},
                                       {u"reserved"_s, node.isReserved},
                                       {u"unhealthy"_s, node.unhealthy},
                                       {u"pods"_s, pods}},
                                      node.unit, node.tally));
        const QString remark = node.condition + (node.isReserved ? u" reserved"_s : QString());
        list.table.append(QStringList{node.node, orDash(node.model), node.unit.title()}
                          + tallyCells(node.tally).first(4) + QStringList{remark.trimmed()});
    }
    return list;
}

Printout shareList(const QString &heading, const QList<ShareAccount> &shares)
{
    Printout list{.table = {{heading, u"UNIT"_s, u"USED"_s, u"WAITING"_s}}};
    for (const ShareAccount &share : shares) {
        list.data.push_back(Json{{"name", share.name},
                                 {"resource", share.unit.resource},
                                 {"unit", share.unit.kindName()},
                                 {"used", share.used},
                                 {"waiting", share.waiting}});
        list.table.append(
            {orDash(share.name), share.unit.title(), QString::number(share.used), QString::number(share.waiting)});
    }
    return list;
}

/// What `gpus` reads of one cluster.
struct GpuFindings
{
    ClusterAccounts cluster;
    Utilisation utilisation;
};

using GpuAnswers = QList<ClusterAnswer<GpuFindings>>;

void findGpus(const Invocation &invocation, const Connection &connection, QObject *owner,
              const Callback<GpuFindings> &done)
{
    loadOccupancyOf(
        connection, Occupancy::Estimates::NotWanted, owner,
        [&, owner, done](const Result<std::shared_ptr<Occupancy>> &loaded) {
            const Result<GpuFindings> found = loaded.map([&](const std::shared_ptr<Occupancy> &occupancy) {
                return GpuFindings{{connection.cluster->context(), true, occupancy->fleet(), occupancy->accounts()},
                                   {.origin = Tr::tr("This kind of cluster gives none.")}};
            });
            Telemetry *telemetry = connection.cluster->telemetry();
            if (!found || !invocation.parser.isSet(u"utilisation"_s)
                || (!telemetry && invocation.options.choosesSeveral())) {
                done(found);
            } else if (!telemetry) {
                done(failure({Error::Refused, Tr::tr("This kind of cluster gives no utilisation data.")}));
            } else {
                telemetry->watchUtilisation(connection.nameSpace, owner, [found, done](const Utilisation &reading) {
                    if (reading.status.state != FeedStatus::Loading)
                        done(GpuFindings{found->cluster, reading});
                });
            }
        });
}

Json totalsJson(const ClusterTotals &totals)
{
    Json twins = Json::object();
    for (const auto [context, twin] : totals.twins.asKeyValueRange())
        setMember(twins, context, twin);
    return {{u"resources"_s, resourceList(totals.accounts.resources).data},
            {u"contexts"_s, jsonArrayOf(totals.counted)},
            {u"lacking"_s, jsonArrayOf(totals.lacking)},
            {u"sameCluster"_s, twins}};
}

ClusterTotals totalsOfAnswers(const Invocation &invocation, const GpuAnswers &answers)
{
    QList<ClusterAccounts> clusters;
    for (const auto &answer : answers)
        clusters.append(answer.value.cluster);
    for (const QString &context : invocation.missingContexts)
        clusters.append({context});
    return totalsOf(clusters);
}

void printAccounts(const Invocation &invocation, const GpuAnswers &answers)
{
    Printout resources;
    Printout models;
    Printout nodes;
    Printout teams;
    Printout owners;
    for (const auto &answer : answers) {
        const Accounts &accounts = answer.value.cluster.accounts;
        if (accounts.resources.isEmpty() && invocation.format == Format::Table)
            note(aboutCluster(invocation, answer.context(), Tr::tr("No node has GPUs.")));
        resources.append(invocation, answer.context(), resourceList(accounts.resources));
        models.append(invocation, answer.context(), modelList(accounts.models));
        nodes.append(invocation, answer.context(), nodeAccountList(accounts.nodes));
        teams.append(invocation, answer.context(), shareList(u"TEAM"_s, accounts.teams));
        owners.append(invocation, answer.context(), shareList(u"OWNER"_s, accounts.owners));
    }
    Json data{{u"resources"_s, resources.data},
              {u"models"_s, models.data},
              {u"nodes"_s, nodes.data},
              {u"teams"_s, teams.data},
              {u"owners"_s, owners.data}};
    if (invocation.options.choosesSeveral()) {
        const ClusterTotals totals = totalsOfAnswers(invocation, answers);
        for (const auto [context, twin] : totals.twins.asKeyValueRange())
            note(Tr::tr("%1 is the same cluster as %2, so the total counts it once.").arg(context, twin));
        data["totals"] = totalsJson(totals);
        const QString title =
            totals.lacking.isEmpty() ? Tr::tr("(total)") : Tr::tr("(total without %1)").arg(totals.lacking.join(u", "));
        resources.append(invocation, title, resourceList(totals.accounts.resources));
    }
    if (invocation.format != Format::Table) {
        printData(invocation.format, data);
        return;
    }
    for (const Printout *list : {&resources, &nodes, &teams, &owners}) {
        if (list->table.size() > 1) {
            printText(list == &resources ? QString() : u"\n"_s);
            printTable(list->table);
        }
    }
}

void printUtilisation(const Invocation &invocation, const GpuAnswers &answers)
{
    Printout sources;
    Printout gpus;
    for (const auto &[connection, found] : answers) {
        const QString &context = found.cluster.context;
        if (found.utilisation.gpus.isEmpty() && invocation.format == Format::Table)
            note(aboutCluster(invocation, context, Tr::tr("No utilisation data. %1").arg(found.utilisation.origin)));
        Json source = utilisationJson(found.utilisation, found.cluster.accounts);
        gpus.append(invocation, context,
                    {arrayAt(source, "gpus"), utilisationRows(found.utilisation, found.cluster.accounts)});
        if (invocation.options.choosesSeveral())
            source.erase("gpus");
        sources.append(invocation, context, {.data = JsonArray(1, source)});
    }
    if (invocation.format == Format::Table)
        printTable(gpus.table);
    else if (invocation.options.choosesSeveral())
        printData(invocation.format, {{u"sources"_s, sources.data}, {u"gpus"_s, gpus.data}});
    else
        printData(invocation.format, sources.data.front());
}

Result<void> runGpus(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return badInput(Tr::tr("gpus takes no names. See: gpuperch gpus --help"));
    return askEachCluster<GpuFindings>(invocation, std::bind_front(findGpus, std::cref(invocation)))
        .map([&](const GpuAnswers &answers) {
            for (const auto &answer : answers) {
                for (const QString &caveat : answer.value.cluster.accounts.caveats)
                    warn(aboutCluster(invocation, answer.context(), caveat));
            }
            invocation.parser.isSet(u"utilisation"_s) ? printUtilisation(invocation, answers)
                                                      : printAccounts(invocation, answers);
        });
}

} // namespace

Command gpusCommand()
{
    return forSeveralClusters(
        {u"gpus"_s,
         u"[--utilisation]"_s,
         Tr::tr("Show how many GPUs there are, who holds them and how many are free."),
         {{{u"utilisation"_s, u"utilization"_s}, Tr::tr("How busy each is instead, from DCGM or Prometheus.")}},
         runGpus});
}

} // namespace gpuperch::cli
