#include "k8s/api/apiclient.h"
#include "k8s/queues/kubequotas.h"
#include "k8s/queues/quotapatch.h"
#include "models/operations/setquota.h"
#include "models/rules/capacity/teamaccount.h"
#include "models/rules/capacity/waiters.h"
#include "net/networkthread.h"
#include "tests/support/await.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

const QString plainGpus = "nvidia.com/gpu";

Queue quotaOfTeamA(const QString &name, qint64 limit, qint64 used = 0)
{
    return {.name = name, .nameSpace = "a", .allowances = {{plainGpus, {}, used * 1000, limit * 1000}}};
}

/// A cluster queue "pool" with a flavor for each limit, and a local queue for each of the teams.
QList<Queue> kueuePool(const QStringList &teams, const QList<qint64> &limits)
{
    QList<Queue> queues{{.kind = Queue::KueueCluster, .name = "pool"}};
    for (const qint64 limit : limits)
        queues[0].allowances.append({plainGpus, "f" + QString::number(queues[0].allowances.size()), 0, limit * 1000});
    for (const QString &team : teams)
        queues.append({.kind = Queue::KueueLocal, .name = "q", .nameSpace = team, .parent = "pool"});
    return queues;
}

Result<QuotaChange> plannedFor(const QuotaRequest &request, const QList<Queue> &queues)
{
    return planQuotaChange(request, {.queues = queues, .knowsQuotas = true, .status = {FeedStatus::Live}}, {});
}

QString wordsOfChange(const QuotaRequest &request, const QList<Queue> &queues)
{
    const Result<QuotaChange> change = plannedFor(request, queues);
    return change ? (change->sentences() + change->notes).join(' ') : change.error().message;
}

Waiter waiterForGpus(const QString &name, qint64 gpus)
{
    return {.id = name, .job = {"a", name, name}, .requests = {{plainGpus, gpus * 1000}}, .gpus = double(gpus)};
}

} // namespace

class QuotaChangeTest : public QObject
{
    Q_OBJECT

private slots:
    void theTightestLimitChangesAndTheTeamsOthersFollow()
    {
        const QList<Queue> two{quotaOfTeamA("wide", 4), quotaOfTeamA("tight", 2)};
        QCOMPARE(wordsOfChange({"a", 1}, two), "The quota a/tight goes from 2 to 1 GPU.");
        QCOMPARE(wordsOfChange({"a", 6}, two),
                 "The quota a/tight goes from 2 to 6 GPUs. The quota a/wide goes from 4 to 6 GPUs.");
        QCOMPARE(wordsOfChange({"b", 6}, two), "The quota b/gpus is made, with 6 GPUs.");
        QCOMPARE(wordsOfChange({"a", 6}, {{.name = "gpus", .nameSpace = "a"}}),
                 "The quota a/gpus-2 is made, with 6 GPUs.");
        VERIFY_CONTAINS(wordsOfChange({"a", 1}, {quotaOfTeamA("full", 4, 3)}), "Nothing that runs is stopped");
    }

    void aSharedQueueIsRaisedOnlyIfItIsTheOnlyLimitAndLoweredOnlyByName()
    {
        const QList<Queue> shared = kueuePool({"a", "b", "c"}, {4});
        VERIFY_CONTAINS(
            wordsOfChange({"a", 6}, shared),
            "pool (flavor f0) goes from 4 to 6 GPUs. The cluster queue pool (flavor f0) is shared with b, c.");
        QCOMPARE(wordsOfChange({"a", 6}, shared + QList{quotaOfTeamA("own", 2)}),
                 "The quota a/own goes from 2 to 6 GPUs. The cluster queue pool (flavor f0) is left alone, and still "
                 "limits the team to 4 GPUs.");
        VERIFY_CONTAINS(wordsOfChange({"a", 2}, shared), "would also take GPUs from b, c");
        const QList<Queue> namesakes = shared + QList{quotaOfTeamA("pool", 100)};
        QCOMPARE(wordsOfChange({"a", 2}, namesakes), "The quota a/pool goes from 100 to 2 GPUs.");
        VERIFY_CONTAINS(wordsOfChange({.team = "a", .gpus = 2, .queue = "clusterqueue/pool"}, namesakes),
                        "from 4 to 2");
        VERIFY_CONTAINS(wordsOfChange({"a", 6}, shared.mid(1)), "which you may not list");
    }

    void severalFlavorsNeedAChoice()
    {
        VERIFY_CONTAINS(wordsOfChange({"a", 6}, kueuePool({"a"}, {0, 4})), "(flavor f1) goes from 4 to 6");
        VERIFY_CONTAINS(wordsOfChange({"a", 6}, kueuePool({"a"}, {2, 4})), "--flavor");
        VERIFY_CONTAINS(wordsOfChange({.team = "a", .gpus = 6, .flavor = "f0"}, kueuePool({"a"}, {2, 4})),
                        "(flavor f0) goes from 2 to 6");
    }

    void aKaiQueueIsTheTeamsByItsNameOrOnRequest()
    {
        const QList<Queue> queues{{.kind = Queue::Kai, .name = "vision", .allowances = {{plainGpus, {}, 0, 2000}}},
                                  {.kind = Queue::Kai,
                                   .name = "default-queue",
                                   .allowances = {{plainGpus}},
                                   .waiting = {waiterForGpus("w", 1)}}};
        QCOMPARE(wordsOfChange({"runai-vision", 4}, queues), "The KAI queue vision goes from 2 to 4 GPUs.");
        QCOMPARE(wordsOfChange({"a", 4}, queues), "The quota a/gpus is made, with 4 GPUs.");
        QCOMPARE(wordsOfChange({.team = "a", .gpus = 4, .queue = "vision"}, queues),
                 "The KAI queue vision goes from 2 to 4 GPUs.");
    }

    void aKaiQuotaAtItsCeilingBorrowsNothing()
    {
        const QList<Queue> queues{
            {.kind = Queue::Kai,
             .name = "a",
             .allowances = {{.resource = plainGpus, .limit = 1000, .mayBorrow = true, .ceiling = 3000}}}};
        VERIFY_CONTAINS(wordsOfChange({"a", 2}, queues), "may still borrow");
        QCOMPARE(wordsOfChange({"a", 3}, queues), "The KAI queue a goes from 1 to 3 GPUs.");
        VERIFY_CONTAINS(wordsOfChange({"a", 2}, queues + QList{quotaOfTeamA("cap", 8)}), "a/cap goes from 8 to 2");
    }

    void waitersAreLetInInTheirQueuesOrder()
    {
        QList<Queue> queues = kueuePool({"a"}, {2});
        queues[0].allowances[0].used = 2000;
        queues[0].waiting = {waiterForGpus("first", 2), waiterForGpus("large", 4), waiterForGpus("small", 1)};
        const auto outcomes = [&queues] {
            const QuotaChange change = plannedFor({"a", 5}, queues).value();
            QStringList names;
            std::ranges::transform(change.outlooks, std::back_inserter(names), &WaiterOutlook::outcomeName);
            return names.join(' ');
        };
        QCOMPARE(outcomes(), "GetsQuota StillWaits GetsQuota");
        queues[0].isStrict = true;
        QCOMPARE(outcomes(), "GetsQuota StillWaits StillWaits");
        queues[0].isHeld = true;
        QCOMPARE(outcomes(), "StillWaits StillWaits StillWaits");
    }

    void bothPagesReadOneAccount()
    {
        const Amounts two{{plainGpus, 2000}};
        const FleetView fleet{
            .loads = {{.uid = "r", .nameSpace = "a", .name = "runs", .node = "n", .requests = two}},
            .waiting = {{.uid = "w", .nameSpace = "a", .name = "waits", .requests = two, .needs = PodNeeds()}},
            .seesAllLoads = true};
        QList<Queue> queues = kueuePool({"a"}, {6}) + QList{quotaOfTeamA("own", 8, 4)};
        queues[0].allowances[0].used = 4000;
        queues[1].allowances = {{plainGpus, "f0", 4000}};
        const Accounts accounts = accountsOf(fleet, {});
        const QueueView view = withTeamAccounts(
            withWaiters({.queues = queues, .admittedJobs = {{"w", "q"}}}, fleet, {}, "a"), accounts, true, "a");
        QCOMPARE(accounts.teams.first().used, 2);
        QCOMPARE(accounts.teams.first().waiting, 2);
        for (const Queue &queue : view.queues.first(3)) {
            QCOMPARE(queue.allowances.first().onNodes, 2000);
            QCOMPARE(queue.allowances.first().waiting, 2000);
        }
        QCOMPARE(view.queues[0].allowances.first().text(), "2 of 6 GPUs");
        QCOMPARE(gatesOf("a", plainGpus, view.queues).first().gpus(), 6);
    }

    void aPatchKeepsTheRestAndRefusesARivalsChange()
    {
        const QByteArray queue =
            "{'metadata': {'resourceVersion': '7'}, 'spec': {'resourceGroups': [{'flavors': [{'name': 'x', "
            "'resources': [{'name': 'nvidia.com/gpu', 'nominalQuota': 9}]}, {'name': 'y', 'resources': "
            "[{'name': 'cpu', 'nominalQuota': '9'}, {'name': 'nvidia.com/gpu', 'nominalQuota': 'N', "
            "'lendingLimit': 'N'}]}]}]}}";
        const auto with = [&queue](const QByteArray &gpus) {
            return parseJson(json(QByteArray(queue).replace("'N'", gpus)));
        };
        const GpuLimit limit{Queue::KueueCluster, "pool", {}, plainGpus, "y", 4};
        QCOMPARE(quotaPatch(with("4"), limit, 2).value(), with("'2'"));
        QCOMPARE(quotaPatch(with("2"), limit, 2).has_value(), true);
        VERIFY_CONTAINS(errorOf(quotaPatch(with("5"), limit, 2)),
                        "somebody else has just changed the cluster queue pool (flavor y) to 5 GPUs");
    }

    void aStatusUpdateIsNoConflictButARivalUndoesAll_data()
    {
        QTest::addColumn<int>("writtenMeanwhile");
        QTest::addColumn<QString>("expected");
        QTest::newRow("a controller") << 3 << "6 6";
        QTest::newRow("a rival") << 5 << "2 5";
    }

    // The other write has to fall between the read and the patch, which a real server cannot be made to do.
    void aStatusUpdateIsNoConflictButARivalUndoesAll()
    {
        QFETCH(const int, writtenMeanwhile);
        QFETCH(const QString, expected);
        QHash<QString, QString> gpus{{"first", "2"}, {"second", "3"}};
        QHash<QString, int> versions;
        ScriptedServer server;
        server.serve([&](const ScriptedServer::Exchange &exchange) {
            const QString name = exchange.target.section('/', -1);
            const Json patch = parseJson(exchange.body);
            if (exchange.method == "PATCH" && name == "second" && versions[name] == 0) {
                gpus[name] = QString::number(writtenMeanwhile);
                ++versions[name];
            }
            if (exchange.method == "PATCH"
                && textAt(patch, "metadata.resourceVersion") != QString::number(versions[name])) {
                exchange.answer(409, json("{'message': 'the object has been modified'}"));
                return;
            }
            gpus[name] = asText(memberOf(valueAt(patch, "spec.hard"), "requests.nvidia.com/gpu"), gpus[name]);
            exchange.answer(200, json(QString("{'metadata': {'resourceVersion': '%1'}, 'spec': %2, 'status': %2}")
                                          .arg(QString::number(versions[name]),
                                               "{'hard': {'requests.nvidia.com/gpu': '" + gpus[name] + "'}}")
                                          .toUtf8()));
        });
        net::NetworkThread network;
        ApiClient client(network, Endpoint{.server = server.url()});
        KubeQuotas quotas(client);
        const QuotaChange change = plannedFor({"a", 6}, {quotaOfTeamA("first", 2), quotaOfTeamA("second", 3)}).value();
        const Result<QStringList> outcome = await<QStringList>(
            [&](QObject *owner, const auto &done) { applyQuotaChange(quotas, change, owner, done); });
        QCOMPARE(gpus["first"] + ' ' + gpus["second"], expected);
        QCOMPARE(outcome.has_value(), expected == "6 6");
    }

    void aKaiQueuesLimitFollowsItsQuota()
    {
        const auto changed = [](int quota, int ceiling, std::optional<qint64> before) {
            Json queue = Json::object();
            setAt(queue, "spec.resources.gpu", Json{{"quota", quota}, {"limit", ceiling}});
            return jsonBytes(
                valueAt(quotaPatch(queue, {.kind = Queue::Kai, .gpus = before}, 4).value(), "spec.resources.gpu"));
        };
        QCOMPARE(changed(2, -1, 2), json("{'quota':4}"));
        QCOMPARE(changed(2, 8, 2), json("{'quota':4}"));
        QCOMPARE(changed(2, 3, 2), json("{'limit':4,'quota':4}"));
        QCOMPARE(changed(8, 8, 8), json("{'limit':4,'quota':4}"));
        QCOMPARE(changed(-1, 2, 2), json("{'limit':4}"));
        QCOMPARE(changed(-1, -1, std::nullopt), json("{'limit':4,'quota':4}"));
    }
};

REGISTER_SUITE(QuotaChangeTest);
#include "quotachangetest.moc"
