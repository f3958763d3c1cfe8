#include "widgets/gpus/clusterlines.h"

#include "models/domain/clustercatalog.h"
#include "widgets/pages/clusterchips.h"

#include <QHeaderView>

namespace gpuperch {

namespace {

QString remarkOn(const ClusterLines::Line &line, const ClusterTotals &totals)
{
    const Accounts &accounts = line.cluster.accounts;
    if (const QString twin = totals.twins.value(line.cluster.context); !twin.isEmpty())
        return Tr::tr("The same cluster as %1; counted once.").arg(clusterTitleOf(twin));
    if (!line.trouble.isEmpty() || !accounts.caveats.isEmpty())
        return line.trouble.isEmpty() ? accounts.caveats.join(u' ') : line.trouble;
    QStringList models;
    for (const PoolAccount &pool : accounts.models)
        models.append(pool.unit.kind == Unit::Whole ? pool.model : pool.unit.title());
    models.removeAll(QString());
    models.removeDuplicates();
    return line.cluster.isLive && accounts.resources.isEmpty() ? Tr::tr("No node has GPUs.") : models.join(u", ");
}

QStringList figuresOf(const ClusterLines::Line &line)
{
    const Accounts &accounts = line.cluster.accounts;
    if (accounts.resources.isEmpty())
        return QStringList(4, QString());
    const PoolAccount &pool = accounts.resources.first();
    const auto text = [](const std::optional<qint64> &figure) {
        return figure ? QString::number(*figure) : Tr::tr("unknown");
    };
    double waiting = 0;
    for (const ShareAccount &team : accounts.teams)
        waiting += team.unit == pool.unit ? team.waiting : 0;
    return {pool.tally.total ? u"%1 %2"_s.arg(*pool.tally.total).arg(pool.unit.title()) : text({}),
            text(pool.tally.used), text(pool.tally.free),
            line.cluster.fleet.seesAllLoads ? QString::number(waiting) : text({})};
}

} // namespace

ClusterLines::ClusterLines()
    : RowTable({{Tr::tr("Cluster"), 110, 2},
                {Tr::tr("State"), 90, 0, Column::Pill},
                {Tr::tr("In all"), 70, 1},
                {Tr::tr("In use"), 70},
                {Tr::tr("Free"), 60},
                {Tr::tr("Waiting"), 80},
                {Tr::tr("Note"), 100, 8, Column::Secondary}})
{
    setAccessibleName(Tr::tr("Clusters"));
    setSelectionMode(SingleSelection);
}

void ClusterLines::present(const QList<Line> &lines, const ClusterTotals &totals)
{
    QList<Row> rows;
    for (const Line &line : lines) {
        const QString &context = line.cluster.context;
        rows.append({context,
                     QStringList{clusterTitleOf(context), titleOf(line.health)} + figuresOf(line)
                         + QStringList{remarkOn(line, totals)},
                     toneOf(line.health)});
    }
    setRows(rows);
    setFixedHeight(horizontalHeader()->sizeHint().height()
                   + static_cast<int>(rows.size()) * verticalHeader()->defaultSectionSize());
}

QString gapsText(const ClusterTotals &totals)
{
    QStringList names;
    std::ranges::transform(totals.lacking, std::back_inserter(names), clusterTitleOf);
    return names.isEmpty()
               ? QString()
               : Tr::tr("These totals cover %1 of %2 clusters. They lack %3.")
                     .arg(QString::number(totals.counted.size()), QString::number(totals.counted.size() + names.size()),
                          oneLine(names.join(u", "), 400));
}

} // namespace gpuperch
