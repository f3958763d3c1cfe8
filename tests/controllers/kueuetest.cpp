#include "base/json.h"
#include "tests/controllers/stages.h"
#include "tests/support/await.h"
#include "tests/support/queueprobe.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// A local queue "team-a", and a cluster queue, flavor and priority that are named after the namespace.
class KueueSetUp
{
public:
    KueueSetUp(const TestNamespace &space, int gpus) : m_space(space)
    {
        const QString objects =
            "---\n{KUEUE ResourceFlavor, metadata: {name: %1}, spec: {nodeLabels: {kubernetes.io/os: linux}}}\n"
            "---\n{KUEUE WorkloadPriorityClass, metadata: {name: %1}, value: 100}\n"
            "---\n{KUEUE ClusterQueue, metadata: {name: %1}, spec: {namespaceSelector: {}, resourceGroups: "
            "[{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: %1, resources: [{name: cpu, "
            "nominalQuota: 99}, {name: memory, nominalQuota: 99Gi}, {name: nvidia.com/gpu, nominalQuota: %2}]}]}]}}\n"
            "---\n{KUEUE LocalQueue, metadata: {name: team-a}, spec: {clusterQueue: %1}}\n";
        space.kubectl(
            "create -f -",
            objects.arg(space.name()).arg(gpus).replace("KUEUE", "apiVersion: kueue.x-k8s.io/v1beta2, kind:").toUtf8());
    }
    void addDefaultQueue() const
    {
        m_space.kubectl("create -f -", "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: "
                                       "default}, spec: {clusterQueue: "
                                           + m_space.name().toUtf8() + "}}");
        m_space.kubectl("wait --for condition=Active localqueue/default");
    }
    ~KueueSetUp()
    {
        m_space.kubectl("delete --wait=false clusterqueue,resourceflavor,workloadpriorityclass " + m_space.name());
    }
    Q_DISABLE_COPY_MOVE(KueueSetUp)

private:
    const TestNamespace &m_space;
};

Outcome submitToKueue(const QString &name, int gpus)
{
    return runGpuperch(QString("submit %1 -g %2 --queue team-a").arg(name).arg(gpus) + sleeper);
}

} // namespace

#define VERIFY_COMES_TO(job, field, value) QCOMPARE(describeWhen(job, field, value)[field], value)

/// Needs the real controller, which tests/controllers/run starts.
class KueueTest : public QObject
{
    Q_OBJECT

private slots:
    void aJobOverQuotaWaitsInItsPlaceAndThenRuns()
    {
        const TestNamespace space;
        const KueueSetUp kueue(space, 2);
        VERIFY_STATUS(runGpuperch(QString("submit ahead -g 2 --queue team-a") + shellScript
                                  + "'until [ -e /dev/shm/end ]; do sleep 0.2; done'"),
                      0);
        VERIFY_COMES_TO("ahead", "state", "Running");
        VERIFY_STATUS(submitToKueue("next", 2), 0);
        VERIFY_STATUS(submitToKueue("third", 2), 0);
        VERIFY_COMES_TO("third", "message", "2nd in the queue team-a.");
        const Json row = listed("jobs", "next");
        QCOMPARE(valueAt(row, "state"), "Queued");
        QCOMPARE(valueAt(row, "reason"), "WaitingInQueue");
        QCOMPARE(valueAt(row, "message"), "1st in the queue team-a.");
        QVERIFY(eventually([&] { return valueAt(listedQueue("clusterqueue", space.name()), "pending") == 2; }, 200));
        VERIFY_CONTAINS(runGpuperch("queues").out, "2 of 2 GPUs");

        VERIFY_STATUS(runGpuperch("queues priority third nonesuch"), 2);
        VERIFY_STATUS(runGpuperch("queues priority third " + space.name()), 0);
        QCOMPARE(lineWhen("localqueue", "team-a", "1:third 2:next"), "1:third 2:next");

        std::ignore = runGpuperch("exec ahead touch /dev/shm/end");
        VERIFY_COMES_TO("ahead", "state", "Succeeded");
        VERIFY_COMES_TO("third", "state", "Running");
        VERIFY_COMES_TO("next", "message", "1st in the queue team-a.");
        VERIFY_STATUS(runGpuperch("delete third"), 0);
        VERIFY_COMES_TO("next", "state", "Running");

        VERIFY_STATUS(submitToKueue("huge", 3), 0);
        VERIFY_COMES_TO("huge", "message", "Asks for more than the queue team-a can ever give.");
    }

    void raisingTheClusterQueueStartsTheJobThatThePreviewNamed()
    {
        const TestNamespace other;
        const TestNamespace space;
        const KueueSetUp kueue(space, 2);
        other.kubectl("create -f -", "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: "
                                     "team-b}, spec: {clusterQueue: "
                                         + space.name().toUtf8() + "}}");
        VERIFY_STATUS(submitToKueue("ahead", 2), 0);
        VERIFY_COMES_TO("ahead", "state", "Running");
        VERIFY_STATUS(submitToKueue("next", 2), 0);
        VERIFY_STATUS(submitToKueue("third", 2), 0);
        VERIFY_COMES_TO("third", "message", "2nd in the queue team-a.");

        const QString set = "quota set " + space.name() + " --gpus ";
        VERIFY_CONTAINS(runGpuperch(set + "5 --dry-run").out, "is shared with " + other.name());
        QCOMPARE(quotaOutcomes(set + "5"), "next:Starts third:StillWaits");
        VERIFY_COMES_TO("next", "state", "Running");
        VERIFY_COMES_TO("third", "message", "1st in the queue team-a.");
        QCOMPARE(space.names("quota"), QStringList());
        QVERIFY(eventually([] { return runGpuperch("queues").out.contains("4 of 5 GPUs"); }, 200));

        VERIFY_CONTAINS(runGpuperch(set + "1 --queue " + space.name()).out, "Nothing that runs is stopped");
        QCOMPARE(valueAt(listedQueue("clusterqueue", space.name()), "allowances.0.limit"), 1);
        QCOMPARE(usedGpus(), 4);
    }

    void aHeldQueueAdmitsNothingUntilItIsReleased()
    {
        const TestNamespace space;
        const KueueSetUp kueue(space, 4);
        for (const QString &queue : {QString("team-a"), space.name()}) {
            const QString job = "behind-" + queue;
            VERIFY_STATUS(runGpuperch("queues hold " + queue), 0);
            VERIFY_STATUS(submitToKueue(job, 1), 0);
            QVERIFY(
                eventually([&] { return textAt(listed("jobs", job), "message").endsWith("The queue is held."); }, 200));
            VERIFY_STATUS(runGpuperch("queues release " + queue), 0);
            VERIFY_COMES_TO(job, "state", "Running");
        }
        QCOMPARE(valueAt(listed("jobs", "behind-team-a"), "state"), "Running");
    }

    void aCopyOfAnAdmittedJobStartsAndIsTiedToNoFlavor()
    {
        TestNamespace space;
        const KueueSetUp kueue(space, 2);
        space.becomeUserWith(documentedRules());
        for (const auto &[kind, flags] :
             {std::pair<QString, QString>{"Job", "-g 2"}, {"PyTorchJob", "-g 1 --workers 2"}}) {
            VERIFY_STATUS(runGpuperch("submit first --queue team-a " + flags + sleeper), 0);
            VERIFY_ROW("first", QString(kind + " Running - 2"));
            VERIFY_CONTAINS(runGpuperch("manifest first").out, "kubernetes.io/os");
            VERIFY_STATUS(runGpuperch("clone first copy"), 0);
            VERIFY_ROW("copy", QString(kind + " Queued WaitingInQueue 2"));
            QVERIFY(!runGpuperch("manifest copy").out.contains("kubernetes.io/os"));
            QVERIFY(space.names("pods").filter("copy").isEmpty());
            recordStage(space, "Kueue-" + kind);
            VERIFY_STATUS(runGpuperch("delete first"), 0);
            VERIFY_ROW("copy", QString(kind + " Running - 2"));
            VERIFY_STATUS(runGpuperch("delete copy"), 0);
        }
    }

    void aJobThatCannotBeStartedHasFailed()
    {
        const TestNamespace space;
        const KueueSetUp kueue(space, 2);
        VERIFY_STATUS(
            runGpuperch(QString("submit clash -g 1 --queue team-a -a kueue.x-k8s.io/workload=other") + sleeper), 0);
        VERIFY_ROW("clash", "Job Failed PolicyRefused 1");
        VERIFY_CONTAINS(textAt(listed("jobs", "clash"), "message"), "conflict");
    }

    void theDefaultQueueTakesJobsAndHelpersThatNameNone()
    {
        const TestNamespace space;
        const KueueSetUp kueue(space, 2);
        kueue.addDefaultQueue();
        VERIFY_CONTAINS(runGpuperch("doctor").out, "Jobs go to the queue default");
        VERIFY_STATUS(
            runGpuperch(QString("submit holder -g 2 --pvc :1Gi:/data --tensorboard") + trainer + " --steps 9999"), 0);
        VERIFY_ROW("holder", "Job Running - 2");
        VERIFY_CONTAINS(runGpuperch(QString("submit next -g 1 --dry-run=server") + sleeper).err,
                        "Would wait. The queue default has too little");
        Process board(gpuperchPath(), {"tensorboard", "holder"});
        QVERIFY(getsCurve(QUrl(board.nextLine())));
        VERIFY_STATUS(board.interrupt(), 130);
        VERIFY_STATUS(runGpuperch("tensorboard holder --stop"), 0);
        QVERIFY(eventually([&] { return space.names("pods").size() == 1; }, 300));

        // It has a Secret, and so is held at first, which must not put it in the default queue.
        VERIFY_STATUS(runGpuperch(QString("submit named --queue team-a -e API_TOKEN=hush") + sleeper), 0);
        VERIFY_ROW("named", "Job Running - 0");
        QCOMPARE(memberOf(valueAt(space.get("job named"), "metadata.labels"), "kueue.x-k8s.io/queue-name"), "team-a");
        VERIFY_STATUS(runGpuperch("delete holder"), 0);
        VERIFY_CONTAINS(runGpuperch("ls pvc/pvc-holder-0:/").out, "logs");
    }

    void anAdmittedJobMayStillWaitForANode()
    {
        const TestNamespace space;
        const KueueSetUp kueue(space, 16);
        VERIFY_STATUS(submitToKueue("holder", 8), 0);
        VERIFY_COMES_TO("holder", "state", "Running");
        VERIFY_STATUS(submitToKueue("admitted", 2), 0);
        QCOMPARE(lineWhen("scheduler", "scheduler", "1:admitted"), "1:admitted");
        VERIFY_CONTAINS(runGpuperch("queues").out, "Admitted, waiting for a node");
        VERIFY_COMES_TO("admitted", "reason", "InsufficientGPUs");
    }
};

REGISTER_SUITE(KueueTest);

#include "kueuetest.moc"
