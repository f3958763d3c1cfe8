#include "tests/support/queueprobe.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QScopeGuard>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto rightsToOwnQueues = "- {apiGroups: ['', batch, kueue.x-k8s.io], resources: [jobs, pods, events, "
                                   "resourcequotas, localqueues, workloads], verbs: [get, list, watch]}";

} // namespace

class QuotasTest : public QObject
{
    Q_OBJECT

private slots:
    void jobsWaitForAQuotaOrInTheSchedulersOrder()
    {
        TestNamespace space;
        space.kubectl("create priorityclass --value 100 --preemption-policy Never " + space.name());
        const auto removal = qScopeGuard([&space] { space.kubectl("delete priorityclass " + space.name()); });
        VERIFY_STATUS(runGpuperch(QString("submit holder -g 8") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("holder", "state", "Running"), "state"), "Running");
        VERIFY_STATUS(runGpuperch(QString("submit early -g 2") + sleeper), 0);
        VERIFY_STATUS(runGpuperch("submit urgent -g 1 --priority " + space.name() + sleeper), 0);
        QCOMPARE(lineWhen("scheduler", "scheduler", "1:urgent 2:early"), "1:urgent 2:early");

        space.kubectl("create quota --hard requests.nvidia.com/gpu=12 " + space.name());
        QVERIFY(
            eventually([&] { return valueAt(listedQueue("quota", space.name()), "allowances.0.used") == 11; }, 200));
        VERIFY_STATUS(runGpuperch(QString("submit over -g 2") + sleeper), 0);
        QCOMPARE(lineWhen("quota", space.name(), "?:over"), "?:over");
        const QString table = runGpuperch("queues").out;
        for (const QString part : {"8 of 12 GPUs; 3 more reserved", "Waiting for quota", "Waiting for a node"})
            VERIFY_CONTAINS(table, part);
        VERIFY_CONTAINS(runGpuperch("queues hold " + space.name()).err, "There is no Kueue queue");
        VERIFY_CONTAINS(runGpuperch("queues priority early high").err, "No job early waits in a Kueue queue");
        VERIFY_STATUS(runGpuperch("queues hold"), 2);

        space.becomeUserWith(rightsToOwnQueues);
        QCOMPARE(lineWhen("scheduler", "scheduler", "?:urgent ?:early"), "?:urgent ?:early");
        QVERIFY(isNullAt(listedQueue("scheduler", "scheduler"), "pending"));
        QCOMPARE(valueAt(listedQueue("quota", space.name()), "allowances.0.limit"), 12);
        VERIFY_CONTAINS(runGpuperch("queues").err, "only in your own namespace: quotas");
    }

    void theObjectsOfKueueAndKaiAreRead()
    {
        TestNamespace space;
        const TestKinds kinds(space, {"ClusterQueue kueue.x-k8s.io/v1beta1", "LocalQueue kueue.x-k8s.io/v1beta1",
                                      "Workload kueue.x-k8s.io/v1beta1", "Queue scheduling.run.ai/v2"});
        VERIFY_STATUS(runGpuperch(QString("submit second -g 1 --queue team") + sleeper), 0);
        const QString objects =
            "---\n{KUEUE ClusterQueue, metadata: {name: shared}, spec: {cohort: lab}}\n"
            "---\n{KUEUE LocalQueue, metadata: {name: team}, spec: {clusterQueue: shared}}\n"
            "---\n{KUEUE Workload, metadata: {name: first}, spec: {queueName: team, priority: 5}}\n"
            "---\n{KUEUE Workload, metadata: {name: job-second, ownerReferences: [{apiVersion: batch/v1, kind: Job, "
            "name: second, uid: %1}]}, spec: {queueName: team}}\n"
            "---\n{apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: {name: vision}, spec: {parentQueue: lab, "
            "resources: {gpu: {quota: 2}}}, status: {allocated: {nvidia.com/gpu: '3'}}}\n"
            "---\n{apiVersion: v1, kind: Pod, metadata: {name: fair, labels: {kai.scheduler/queue: vision}}, spec: "
            "{schedulerName: kai-scheduler, containers: [{name: main, image: none, resources: {limits: "
            "{nvidia.com/gpu: 1}}}]}}\n";
        const QString uid = textAt(space.get("job second"), "metadata.uid");
        VERIFY_STATUS(
            space.kubectl("create -f -",
                          objects.arg(uid).replace("KUEUE", "apiVersion: kueue.x-k8s.io/v1beta1, kind:").toUtf8()),
            0);

        QCOMPARE(lineWhen("clusterqueue", "shared", "1:first 2:second"), "1:first 2:second");
        QCOMPARE(valueAt(listed("jobs", "second"), "message"), "2nd in the queue team.");
        QCOMPARE(lineWhen("kai", "vision", "?:fair"), "?:fair");
        QCOMPARE(valueAt(listedQueue("kai", "vision"), "allowances.0.borrowed"), 1);
        VERIFY_STATUS(runGpuperch("--read-only queues hold team"), 1);
        QCOMPARE(valueAt(listedQueue("localqueue", "team"), "held"), false);
        VERIFY_STATUS(runGpuperch("queues hold team"), 0);
        QCOMPARE(valueAt(space.get("localqueue team"), "spec.stopPolicy"), "Hold");
        VERIFY_STATUS(runGpuperch("queues release localqueue/team"), 0);

        space.becomeUserWith(rightsToOwnQueues);
        QCOMPARE(lineWhen("localqueue", "team", "?:first ?:second"), "?:first ?:second");
        QCOMPARE(valueAt(listed("jobs", "second"), "message"), "Waiting in the queue team.");
        VERIFY_CONTAINS(runGpuperch("queues").err, "unknown: Kueue's cluster queues, KAI's queues");
        VERIFY_CONTAINS(runGpuperch("queues priority second high").err, "You may not patch jobs");
        VERIFY_STATUS(runGpuperch("queues hold team"), 1);
    }
};

REGISTER_SUITE(QuotasTest);

#include "quotastest.moc"
