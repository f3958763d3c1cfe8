#include "app/cli/command.h"
#include "app/cli/nodeoutput.h"
#include "app/cli/occupancyloading.h"
#include "base/duration.h"
#include "models/domain/names.h"
#include "models/operations/drain.h"
#include "platform/terminal.h"

#include <QRegularExpression>

namespace gpuperch::cli {

namespace {

Result<void> listNodes(Invocation &invocation, const Connection &connection)
{
    return loadOccupancy(invocation, connection).and_then([&](const std::shared_ptr<Occupancy> &occupancy) {
        NodeHealthFeed feed(*occupancy);
        const auto start = [&feed](QObject *owner, const Callback<void> &done) {
            QObject::connect(&feed, &NodeHealthFeed::changed, owner, [&feed, done] {
                if (feed.status().state == FeedStatus::Unavailable)
                    done(failure(*feed.status().error));
                else if (feed.status().isComplete() && feed.readingsStatus().state != FeedStatus::Loading)
                    done({});
            });
        };
        return invocation.await<void>(start).map([&] { printNodes(invocation.format, feed, *occupancy); });
    });
}

Result<void> cordonNode(Invocation &invocation, const Connection &connection, const QString &node, bool isCordoned)
{
    return forEachName(invocation, {node}, isCordoned ? Tr::tr("cordoned") : Tr::tr("uncordoned"),
                       [&](const QString &, QObject *owner, const Callback<CreatedObject> &done) {
                           connection.cluster->nodeControl()->setCordoned(node, isCordoned, owner,
                                                                          giving({u"Node"_s, node}, done));
                       });
}

Result<DrainPlan> loadDrainPlan(Invocation &invocation, const Connection &connection, const QString &node)
{
    return loadOccupancy(invocation, connection)
        .and_then([&](const std::shared_ptr<Occupancy> &occupancy) -> Result<DrainPlan> {
            if (const auto &nodes = occupancy->fleet().nodes;
                nodes && std::ranges::count(*nodes, node, &Node::name) == 0)
                return failure(noSuchNode(node));
            return invocation
                .await<QList<NodePod>>([&](QObject *owner, const auto &done) {
                    connection.cluster->nodes()->listPods(node, true, owner, done);
                })
                .map([&](const QList<NodePod> &pods) {
                    return planDrain(node, pods, occupancy->fleet(), occupancy->jobs().jobsById());
                });
        });
}

Result<void> getConsent(Invocation &invocation, const DrainPlan &plan)
{
    const qsizetype count = plan.losses().size();
    if (count == 0 || invocation.parser.isSet(u"force"_s))
        return {};
    const QString loss = count == 1 ? Tr::tr("1 of these pods would lose work.")
                                    : Tr::tr("%1 of these pods would lose work.").arg(count);
    if (!inputIsTerminal() || !errorsGoToTerminal())
        return failure({Error::Refused, Tr::tr("%1 Nothing was changed. Add --force to drain all the same, or use "
                                               "“gpuperch nodes cordon %2” and let them finish.")
                                            .arg(loss, plan.node)});
    note(Tr::tr("%1 Type yes to drain all the same.").arg(loss));
    return invocation.await<void>([](QObject *owner, const Callback<void> &done) {
        const auto *input = new StandardInput(owner, false);
        const auto answer = [done](const QByteArray &line) {
            done(line.trimmed().toLower() == "yes" ? Result<void>()
                                                   : failure({Error::Refused, Tr::tr("Nothing was changed.")}));
        };
        QObject::connect(input, &StandardInput::typed, owner, answer);
        QObject::connect(input, &StandardInput::ended, owner, [answer] { answer({}); });
    });
}

Result<void> carryOutDrain(Invocation &invocation, Cluster &cluster, const DrainPlan &plan,
                           std::chrono::seconds timeout)
{
    QHash<QString, QString> said;
    Result<void> outcome = invocation.await<void>([&](QObject *owner, const Callback<void> &done) {
        auto *drain = new Drain(*cluster.nodes(), *cluster.nodeControl(), {plan.node, plan.losses(), timeout}, owner);
        QObject::connect(drain, &Drain::progressed, owner, [&, drain] {
            for (const DrainEffect &effect : plan.effects) {
                const QString sentence = drain->remaining().value(effect.pod.uid, Tr::tr("It has gone."));
                if (std::exchange(said[effect.pod.uid], sentence) != sentence)
                    note(u"%1/%2: %3"_s.arg(effect.pod.nameSpace, effect.pod.name, sentence));
            }
        });
        drain->start(done);
    });
    if (!outcome && outcome.error().kind == Error::Cancelled)
        outcome.error().message = Tr::tr("Interrupted. %1 may be cordoned and partly drained. Drain it again to go "
                                         "on, or uncordon it.")
                                      .arg(plan.node);
    return outcome;
}

Result<void> drainNode(Invocation &invocation, const Connection &connection, const QString &node,
                       std::chrono::seconds timeout)
{
    return loadDrainPlan(invocation, connection, node).and_then([&](const DrainPlan &plan) -> Result<void> {
        if (invocation.parser.isSet(u"dry-run"_s)) {
            printDrainPlan(invocation.format, plan, false);
            return {};
        }
        announceDrain(plan);
        return getConsent(invocation, plan)
            .and_then([&] { return carryOutDrain(invocation, *connection.cluster, plan, timeout); })
            .map([&] { printDrainPlan(invocation.format, plan, true); });
    });
}

Result<void> runNodes(Invocation &invocation)
{
    const QStringList words = invocation.arguments();
    const QString verb = words.value(0);
    const QString node = words.value(1).remove(QRegularExpression(uR"(\Anodes?/)"_s));
    if (!words.isEmpty() && (words.size() != 2 || (verb != u"cordon" && verb != u"uncordon" && verb != u"drain")))
        return badInput(Tr::tr("Use: gpuperch nodes [cordon NODE | uncordon NODE | drain NODE]"));
    if (!words.isEmpty() && !isObjectName(node))
        return badInput(Tr::tr("“%1” cannot be a node's name. “gpuperch nodes” lists them.").arg(oneLine(node, 80)));
    for (const QString &flag : {u"dry-run"_s, u"force"_s, u"timeout"_s}) {
        if (invocation.parser.isSet(flag) && verb != u"drain")
            return badInput(Tr::tr("--%1 is only for “gpuperch nodes drain”.").arg(flag));
    }
    const std::optional<std::chrono::seconds> timeout = parseDuration(invocation.parser.value(u"timeout"_s));
    if (!timeout || timeout->count() <= 0 || *timeout > std::chrono::days(7))
        return badInput(Tr::tr("--timeout: give a length of time up to 7d, such as 90s or 10m."));

    return invocation.connect().and_then([&](const Connection &connection) -> Result<void> {
        if (!connection.cluster->nodes())
            return failure({Error::Refused, Tr::tr("This kind of cluster does not tell of its nodes' health.")});
        if (words.isEmpty())
            return listNodes(invocation, connection);
        if (!connection.cluster->nodeControl() && !invocation.parser.isSet(u"dry-run"_s))
            return invocation.refusal();
        return verb == u"drain" ? drainNode(invocation, connection, node, *timeout)
                                : cordonNode(invocation, connection, node, verb == u"cordon");
    });
}

} // namespace

Command nodesCommand()
{
    return {u"nodes"_s,
            u"[cordon NODE | uncordon NODE | drain NODE]"_s,
            Tr::tr("Show each GPU node's health. Close a node to new jobs, open it again, or empty it."),
            {{u"dry-run"_s, Tr::tr("Only say whom the drain would affect, and how.")},
             {u"force"_s, Tr::tr("Drain even if jobs fail, or lose pods or files for good.")},
             {u"timeout"_s, Tr::tr("Give up the drain after this long (default: 5m)."), u"TIME"_s,
              exactDurationText(usualDrainTimeout)}},
            runNodes};
}

} // namespace gpuperch::cli
