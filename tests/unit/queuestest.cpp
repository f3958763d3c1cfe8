#include "k8s/objects/records.h"
#include "k8s/queues/kueueline.h"
#include "k8s/queues/queuejoin.h"
#include "models/rules/capacity/waiters.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QTest>

#include <deque>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

template <typename Record>
Record queueRecordFrom(const QString &text)
{
    return decodeOne<Record>(json(text.toUtf8()));
}

/// The objects of a cluster with Kueue, in which each of the namespaces a and b has a local queue q.
class KueueObjects
{
public:
    explicit KueueObjects(const QString &policyOfB = "None")
    {
        const QString local = "{'kind': 'LocalQueue', 'metadata': {'name': 'q', 'namespace': '%1'}, 'spec': "
                              "{'clusterQueue': 'shared', 'stopPolicy': '%2'}}";
        for (const QString &text : {local.arg("a", "None"), local.arg("b", policyOfB)})
            records.localQueues.records.push_back(&m_queues.emplace_back(queueRecordFrom<KueueRecord>(text)));
    }

    void addClusterQueue(int pending)
    {
        const QString text =
            "{'kind': 'ClusterQueue', 'metadata': {'name': 'shared'}, 'status': {'pendingWorkloads': %1}}";
        records.clusterQueues.records.push_back(
            &m_queues.emplace_back(queueRecordFrom<KueueRecord>(text.arg(pending))));
    }

    void addJob(const QString &nameSpace, const QString &name, int priority, int second, const QString &condition = {},
                const QString &queue = "q")
    {
        const QString text =
            "{'metadata': {'uid': 'w-%2', 'namespace': '%1', 'creationTimestamp': '2026-01-01T00:00:%4Z', "
            "'ownerReferences': [{'apiVersion': 'batch/v1', 'kind': 'Job', 'name': '%2', 'uid': '%2'}]}, "
            "'spec': {'queueName': '%6', 'priority': %3, 'podSets': [{'count': 3, 'template': {'spec': {'containers': "
            "[{'resources': {'limits': {'nvidia.com/gpu': '2'}}}]}}}]}, 'status': {'conditions': [%5]}}";
        records.workloads.records.push_back(&m_workloads.emplace_back(queueRecordFrom<WorkloadRecord>(
            text.arg(nameSpace, name, QString::number(priority), QString::number(10 + second), condition, queue))));
    }

    [[nodiscard]] QStringList sentences() const
    {
        QStringList all;
        for (const KueuePlace &place : kueuePlacesIn(records))
            all.append(place.workload->waiter.job.name + ": " + place.progress.message);
        return all;
    }

    QueueRecords records;

private:
    std::deque<KueueRecord> m_queues;
    std::deque<WorkloadRecord> m_workloads;
};

QStringList allowanceTexts(const Queue &queue)
{
    QStringList texts;
    std::ranges::transform(queue.allowances, std::back_inserter(texts), &QueueQuota::text);
    return texts;
}

QString kueueRefusal(const QString &message)
{
    return "{'type': 'QuotaReserved', 'status': 'False', 'reason': 'Pending', 'message': '" + message + "'}";
}

constexpr auto kueueAdmission = "{'type': 'Admitted', 'status': 'True'}";

bool mayPatchInA(const QString &, const QString &nameSpace, const QString &)
{
    return nameSpace == "a";
}

} // namespace

class QueuesTest : public QObject
{
    Q_OBJECT

private slots:
    void aQuotaCountsByPlainResourceNames()
    {
        const QString text = "{'spec': {%1 'hard': {'cpu': '8', 'requests.cpu': '6', 'limits.memory': '4Gi', "
                             "'requests.nvidia.com/gpu': '4'}}, 'status': {'used': {'cpu': '1500m', 'requests.cpu': "
                             "'1500m', 'limits.memory': '512Mi', 'requests.nvidia.com/gpu': '3'}}}";
        QCOMPARE(allowanceTexts(queueRecordFrom<QuotaRecord>(text.arg("")).queue),
                 (QStringList{"3 of 4 GPUs", "1.5 of 6 CPUs", "0.5 of 4 GiB of limits.memory"}));
        QVERIFY(queueRecordFrom<QuotaRecord>(text.arg("'scopes': ['Terminating'],")).queue.allowances.isEmpty());
        QVERIFY(queueRecordFrom<QuotaRecord>("{'spec': {'hard': {'cpu': '8'}}}").queue.allowances.isEmpty());
    }

    void aClusterQueueBorrowsFromItsCohortInEitherVersion()
    {
        for (const QString key : {"cohort", "cohortName"}) {
            const Queue queue =
                queueRecordFrom<KueueRecord>(
                    "{'spec': {'" + key
                    + "': 'lab', 'stopPolicy': 'HoldAndDrain', 'resourceGroups': [{'flavors': [{'name': 'a100', "
                      "'resources': [{'name': 'nvidia.com/gpu', 'nominalQuota': 4}]}]}]}, 'status': {'flavorsUsage': "
                      "[{'name': 'a100', 'resources': [{'name': 'nvidia.com/gpu', 'total': '6', 'borrowed': '2'}]}]}}")
                    .queue;
            QCOMPARE(allowanceTexts(queue), QStringList{"6 of 4 GPUs, 2 borrowed"});
            QCOMPARE(queue.parent, "lab");
            QVERIFY(queue.isHeld && queue.allowances[0].mayBorrow && !queue.pending);
        }
    }

    void aKaiQueueHasUnitsOfItsOwn()
    {
        const Queue queue = queueRecordFrom<KaiRecord>(
                                "{'spec': {'resources': {'gpu': {'quota': 2, 'limit': -1}, 'cpu': {'quota': 2000}, "
                                "'memory': {'quota': -1}}}, "
                                "'status': {'allocated': {'nvidia.com/gpu': '2500m', 'cpu': '1', 'memory': '1Gi'}}}")
                                .queue;
        QCOMPARE(allowanceTexts(queue), (QStringList{"2.5 of 2 GPUs, 0.5 borrowed", "1 of 2 CPUs", "1 GiB of memory"}));
    }

    void aRowSaysWhyItWaits()
    {
        KueueObjects cluster("Hold");
        cluster.addJob("b", "held", 0, 0);
        cluster.addJob("a", "next", 0, 1, kueueRefusal("2 > maximum capacity (1), insufficient unused quota"));
        cluster.addJob("a", "huge", 0, 2, kueueRefusal("request (9) > maximum capacity (4)"));
        cluster.addJob("a", "lost", 0, 3, {}, "typo");
        cluster.addJob("a", "checked", 0, 4, "{'type': 'QuotaReserved', 'status': 'True'}");
        cluster.addJob("a", "running", 0, 5, kueueAdmission);
        QCOMPARE(cluster.sentences(),
                 (QStringList{"held: Waiting in the queue q. The queue is held.", "next: 1st in the queue q.",
                              "huge: Asks for more than the queue q can ever give.",
                              "lost: There is no queue typo in a. Submit it to another.",
                              "checked: The queue q has room for it, but its admission checks have not passed yet."}));
    }

    void aPlaceIsUnknownWhileOthersMayWaitUnseen()
    {
        for (const int pending : {0, 1, 2}) {
            KueueObjects cluster;
            cluster.records.workloads.reach = Reach::OwnNamespace;
            cluster.addJob("a", "mine", 0, 0);
            if (pending > 0)
                cluster.addClusterQueue(pending);
            QCOMPARE(cluster.sentences(),
                     QStringList{pending == 1 ? "mine: 1st in the queue q." : "mine: Waiting in the queue q."});
            QCOMPARE(queueViewOf(cluster.records, mayPatchInA).caveats.size(), 1);
        }
    }

    void theLineIsByPriorityAndThenByTime()
    {
        forSeeds(200, [](Random &random) {
            KueueObjects cluster;
            cluster.addClusterQueue(0);
            int pending = 0;
            for (int count = random.below(25); count > 0; --count) {
                const bool isAdmitted = random.below(4) == 0;
                pending += isAdmitted ? 0 : 1;
                cluster.addJob(random.oneOf({"a", "b"}), QString::number(count), random.below(3) - 1, random.below(10),
                               isAdmitted ? kueueAdmission : "");
            }
            const QueueView view = queueViewOf(cluster.records, mayPatchInA);
            const QList<Waiter> line = view.queues[0].waiting;
            QCOMPARE(line.size(), pending);
            QCOMPARE(everyoneWaitingIn(view).size(), pending);
            for (int index = 0; index < line.size(); ++index) {
                const Waiter &before = line[std::max(index - 1, 0)];
                QCOMPARE(line[index].position, index + 1);
                QCOMPARE(line[index].gpus, 6);
                QVERIFY(before.priority > line[index].priority
                        || (before.priority == line[index].priority && before.since <= line[index].since));
            }
            std::ranges::reverse(cluster.records.workloads.records);
            QVERIFY(queueViewOf(cluster.records, mayPatchInA).queues == view.queues);
        });
    }

    void actionsFollowRights()
    {
        KueueObjects cluster;
        const PriorityRecord urgent{"", {"urgent", 10, true}};
        cluster.records.queuePriorities.records = {&urgent};
        cluster.addJob("a", "mine", 0, 0);
        cluster.addJob("b", "theirs", 0, 0);
        const QList<Queue> queues = queueViewOf(cluster.records, mayPatchInA).queues;
        QVERIFY(queues[0].mayHold && queues[0].waiting[0].mayChangePriority);
        QVERIFY(!queues[1].mayHold && !queues[1].waiting[0].mayChangePriority);
        QCOMPARE(queues[1].waiting[0].whyPriorityIsFixed, "You may not patch jobs in b.");
    }

    void waitingForAQuotaAQueueAndANodeReadDifferently()
    {
        QHash<QString, JobPtr> jobs;
        for (const Job &job :
             {Job{.id = "pair", .name = "pair", .nameSpace = "a", .replicas = {{"p0"}, {"p1"}}},
              Job{.id = "fair", .name = "fair", .nameSpace = "a", .replicas = {{"k0"}}},
              Job{.id = "over",
                  .name = "over",
                  .nameSpace = "a",
                  .progress = {JobState::Queued, Reason::QuotaExceeded, {}, "exceeded quota: gpus, requested"}}})
            jobs.insert(job.id, std::make_shared<const Job>(job));
        FleetView fleet;
        for (const QString name : {"p0", "k0", "bare", "gated", "web", "p1"}) {
            fleet.waiting.append({.uid = name,
                                  .nameSpace = "a",
                                  .name = name,
                                  .requests = {{name == "web" ? "cpu" : "nvidia.com/gpu", 1000}},
                                  .needs = name == "gated" ? std::nullopt : std::optional(PodNeeds())});
        }
        const QueueView view{
            .queues = {{.name = "cpus", .nameSpace = "a"},
                       {.name = "gpus", .nameSpace = "a"},
                       {.kind = Queue::Kai, .name = "kai", .waiting = {{.id = "k0", .job = {"a", "k0"}, .gpus = 1}}}},
            .admittedJobs = {{"pair", "team"}}};
        const auto summaries = [&] {
            const QueueView whole = withWaiters(view, fleet, jobs, "a");
            QStringList lines;
            for (const auto &[queue, waiter] : everyoneWaitingIn(whole))
                lines.append(QString("%1 %2 %3 %4 %5")
                                 .arg(waiter->job.name, queue->name, queue->stageOf(*waiter))
                                 .arg(waiter->position.value_or(0))
                                 .arg(waiter->gpus));
            return lines;
        };
        QCOMPARE(summaries()[0], "pair scheduler Admitted, waiting for a node 0 2");
        fleet.seesAllLoads = true;
        QCOMPARE(summaries(), (QStringList{"pair scheduler Admitted, waiting for a node 1 2",
                                           "bare scheduler Waiting for a node 2 1", "fair kai Waiting in the queue 0 1",
                                           "over gpus Waiting for quota 0 0"}));
    }

    void ordinals()
    {
        QStringList texts;
        std::ranges::transform(QList{1, 2, 3, 4, 11, 12, 21, 113}, std::back_inserter(texts), ordinalText);
        QCOMPARE(texts.join(' '), "1st 2nd 3rd 4th 11th 12th 21st 113th");
    }
};

REGISTER_SUITE(QueuesTest);

#include "queuestest.moc"
