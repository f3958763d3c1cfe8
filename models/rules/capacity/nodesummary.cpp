#include "models/rules/capacity/nodesummary.h"

namespace gpuperch {

QList<NodeGpus> gpusOnNodes(const QList<NodeHealth> &nodes, const Accounts &accounts)
{
    QHash<QString, NodeGpus> byName;
    for (const NodeAccount &account : accounts.nodes) {
        const qint64 total = account.tally.total.value_or(0);
        const std::optional<qint64> &used = account.tally.used;
        QString text = Tr::tr("%1 of %2").arg(used ? QString::number(*used) : u"?"_s, QString::number(total));
        if (account.unit.kind != Unit::Whole)
            text += u' ' + account.unit.title();
        if (const auto known = byName.find(account.node); known != byName.end()) {
            known->text += ", "_L1 + text;
            known->holdings += account.holdings;
        } else {
            byName.insert(account.node, {account.model, account.unit, total, used, text, account.holdings});
        }
    }
    QList<NodeGpus> all;
    for (const NodeHealth &health : nodes)
        all.append(byName.value(health.node.name, {.model = health.model, .used = 0, .text = Tr::tr("none offered")}));
    return all;
}

QSet<QString> gpuNodesIn(const Accounts &accounts)
{
    QSet<QString> names;
    for (const NodeAccount &account : accounts.nodes)
        names.insert(account.node);
    return names;
}

QString stateTextOf(const NodeHealth &health)
{
    if (health.node.isCordoned)
        return health.isUnhealthy() ? Tr::tr("Unhealthy, cordoned") : Tr::tr("Cordoned");
    return health.isUnhealthy() ? Tr::tr("Unhealthy") : health.node.isReady ? Tr::tr("Healthy") : Tr::tr("Starting");
}

QString hottestTextOf(const NodeHealth &health)
{
    return health.hottest ? Tr::tr("%1 °C").arg(*health.hottest) : QString();
}

QStringList caveatsOnNodes(const FeedStatus &readings, bool seesAllLoads)
{
    QStringList caveats;
    if (readings.error) {
        const QString sentence = readings.state == FeedStatus::Live
                                     ? Tr::tr("Some GPU errors (Xid) and temperatures may be missing. %1")
                                     : Tr::tr("GPU errors (Xid) and temperatures are unknown. %1");
        caveats.append(sentence.arg(readings.error->message));
    }
    if (!seesAllLoads)
        caveats.append(Tr::tr("You may not list the pods of all namespaces, so other teams' jobs are not shown."));
    return caveats;
}

} // namespace gpuperch
