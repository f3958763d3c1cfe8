#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class JobStateTest : public QObject
{
    Q_OBJECT

private slots:
    void eachObstacleHasItsStateAndReason()
    {
        struct Case
        {
            QString name;
            QString flags;
            QString state;
            QString reason;
            QString message;
        };
        const QString busybox = " -i gpuperch.local/busybox:1 --command -- ";
        const QList<Case> cases{
            {"done", busybox + "true", "Succeeded", "", ""},
            {"exits", busybox + "sh -c 'exit 3'", "Failed", "ExitCode", "exit status 3"},
            {"typo", busybox + "pyhton", "Failed", "CommandNotFound", "no program pyhton"},
            {"late", QString(" --time-limit 2s") + sleeper, "Failed", "DeadlineExceeded", "time limit"},
            {"big", QString(" -g 9") + sleeper, "Pending", "NeverFits", "Needs 9 GPUs on one node; the largest has 8"},
            {"killed", busybox + "sh -c 'exit 137'", "Failed", "ExitCode", "perhaps out of memory"},
            {"cuda",
             busybox + "sh -c 'echo torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB; exit 1'",
             "Failed", "GPUOutOfMemory", "The GPU ran out of memory"},
            {"shm",
             busybox + "sh -c 'echo RuntimeError: DataLoader worker 12 is killed by signal: Bus error. >&2; exit 1'",
             "Failed", "SharedMemory", "shared memory (/dev/shm)"},
            {"labels", QString(" --node-type h900") + sleeper, "Pending", "NeverFits", "No node has the labels"},
            {"image", " -i gpuperch.local/missing:1", "Starting", "ImagePull", "gpuperch.local/missing:1"},
            {"secret", QString(" -e A=SECRET:gone,key") + sleeper, "Starting", "ConfigMissing",
             "The Secret gone does not exist."},
            {"folder", QString(" -v /mnt/typo:/data") + sleeper, "Starting", "VolumeMissing", "/mnt/typo"},
        };
        const TestNamespace space;
        for (const Case &each : cases)
            VERIFY_STATUS(runGpuperch("submit " + each.name + each.flags), 0);

        for (const Case &each : cases) {
            QCOMPARE(valueAt(describeWhen(each.name, "reason", each.reason), "reason"), each.reason);
            const Json job = describeWhen(each.name, "state", each.state);
            QCOMPARE(valueAt(job, "state"), each.state);
            VERIFY_CONTAINS(textAt(job, "message"), each.message);
        }
        const JsonArray rows = asArray(runGpuperch("list -o json").json());
        QCOMPARE(std::ssize(rows), cases.size());
        for (const Json &row : rows) {
            const Case &expected = *std::ranges::find(cases, textAt(row, "name"), &Case::name);
            QCOMPARE(valueAt(row, "state"), expected.state);
            QCOMPARE(valueAt(row, "reason"), expected.reason);
        }
    }

    void aJobThatWaitsForQuotaIsQueued()
    {
        const TestNamespace space;
        space.kubectl("create quota gpus --hard requests.nvidia.com/gpu=2");
        QVERIFY(eventually([&] { return valueAt(space.get("quota gpus"), "status.used").is_object(); }));
        VERIFY_STATUS(runGpuperch(QString("submit first -g 2") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("first", "state", "Running"), "state"), "Running");

        const Outcome second = runGpuperch(QString("submit second -g 1") + sleeper);
        VERIFY_STATUS(second, 0);
        VERIFY_CONTAINS(second.err, "used up for now");
        const Json queued = describeWhen("second", "state", "Queued");
        QCOMPARE(valueAt(queued, "reason"), "QuotaExceeded");
        QCOMPARE(valueAt(queued, "message"), "Needs 1 GPU; the quota “gpus” has 0 of 2 left.");
    }

    void saysHowManyGpusAreFreeIfItMayKnow()
    {
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit first -g 6") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("first", "state", "Running"), "state"), "Running");
        VERIFY_STATUS(runGpuperch(QString("submit second -g 3") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("second", "reason", "InsufficientGPUs"), "message"),
                 "Needs 3 GPUs on one node; only 2 free.");
        VERIFY_CONTAINS(runGpuperch("describe second").out, "gpuperch clone second -g 2");
        VERIFY_STATUS(runGpuperch(QString("submit third -g 2") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("third", "state", "Running"), "state"), "Running");
        QCOMPARE(valueAt(listed("jobs", "second"), "message"), "Needs 3 GPUs; none is free.");

        space.becomeUserWith(documentedRules());
        QCOMPARE(valueAt(listed("jobs", "second"), "message"), "Waiting for a node with 3 GPUs free.");
    }

    void namesTheTaintAndTellsScatteredGpusFromNone()
    {
        const TestNamespace space;
        // Nodes with no kubelet, which the real scheduler judges like any other.
        const auto cleanUp = qScopeGuard([&] { space.kubectl("delete nodes -l run.ai/type=" + space.name()); });
        for (const QString node : {"spare-1", "spare-2"}) {
            const QString object = "{apiVersion: v1, kind: Node, metadata: {name: %1, labels: {run.ai/type: %2}}, "
                                   "spec: {taints: [{key: pool, value: vision, effect: NoSchedule}]}, "
                                   "status: {conditions: [{type: Ready, status: 'True'}], capacity: {pods: 9, cpu: 9, "
                                   "memory: 9Gi, nvidia.com/gpu: 4}}}";
            space.kubectl("create -f -", "---\n" + object.arg(node, space.name()).toUtf8());
            space.kubectl("taint node " + node + " node.kubernetes.io/not-ready-");
        }
        VERIFY_STATUS(runGpuperch("submit kept-off -g 3 --node-type " + space.name() + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("kept-off", "reason", "Tainted"), "message"),
                 "spare-1 could run it, but is reserved for other work (the taint pool=vision:NoSchedule).");

        const QString remedy = runGpuperch("describe kept-off").out.section("gpuperch clone", 1).section('\n', 0, 0);
        for (const QString copy : {"kept-off-2", "kept-off-3"}) {
            VERIFY_STATUS(runGpuperch("clone" + remedy), 0);
            QCOMPARE(valueAt(describeWhen(copy, "state", "Starting"), "state"), "Starting");
        }
        VERIFY_STATUS(runGpuperch("clone kept-off-2 scattered -g 2"), 0);
        QCOMPARE(valueAt(describeWhen("scattered", "reason", "Fragmented"), "message"),
                 "Needs 2 GPUs on one node; 2 are free, but at most 1 on any node.");
    }

    void namesTheClaimThatIsMissingOrHeld()
    {
        const TestNamespace space;
        const QString job = "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: %1}, spec: {template: {spec: "
                            "{restartPolicy: Never, containers: "
                            "[{name: a, image: 'gpuperch.local/busybox:1', volumeMounts: [{name: v, mountPath: /v}]}], "
                            "volumes: [{name: v, persistentVolumeClaim: {claimName: %1}}]}}}}\n";
        space.kubectl(
            "create -f -",
            (job.arg("absent") + job.arg("classless")).toUtf8()
                + "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: classless}, spec: "
                  "{storageClassName: tape, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
        QCOMPARE(valueAt(describeWhen("absent", "reason", "VolumeMissing"), "message"),
                 "The storage (claim) absent does not exist.");
        const QString noClass = "Its storage (claim) asks for the storage class tape, which does not exist.";
        QCOMPARE(valueAt(describeWhen("classless", "message", noClass), "message"), noClass);

        space.kubectl("create -f -", "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: held}, spec: "
                                     "{accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}}");
        VERIFY_STATUS(runGpuperch(QString("submit holder --pvc held:/v") + sleeper), 0);
        const QString pod = textAt(describeWhen("holder", "state", "Running"), "pods.0.name");
        space.kubectl("create -f -", job.arg("held").toUtf8());
        QCOMPARE(valueAt(describeWhen("held", "reason", "VolumeBusy"), "message"),
                 "The pod " + pod + " is using the claim held.");
    }

    void namesThePolicyAndTheEviction()
    {
        const TestNamespace space;
        space.kubectl(
            "create job evicted --image gpuperch.local/busybox:1 -- sh -c 'trap \"exit 1\" TERM; sleep 999 & wait'");
        const QString pod = textAt(describeWhen("evicted", "state", "Running"), "pods.0.name");
        // The finalizer keeps the pod for long enough to be read, and the policy keeps the next one away.
        space.kubectl("patch pod " + pod + " -p '" + json("{'metadata': {'finalizers': ['example.org/hold']}}") + "'");
        const auto release = qScopeGuard([&] {
            space.kubectl("patch pod " + pod + " --type merge -p '" + json("{'metadata': {'finalizers': null}}") + "'");
        });
        space.kubectl("label namespace " + space.name() + " pod-security.kubernetes.io/enforce=restricted");
        space.kubectl(
            QString("create --raw /api/v1/namespaces/%1/pods/%2/eviction -f -").arg(space.name(), pod),
            json("{'apiVersion': 'policy/v1', 'kind': 'Eviction', 'metadata': {'name': '" + pod.toUtf8() + "'}}"));

        const Json job = describeWhen("evicted", "reason", "PolicyRefused");
        QCOMPARE(valueAt(job, "message"),
                 "It asks for something that this namespace's security rules (Pod Security, restricted) forbid.");
        QCOMPARE(valueAt(job, "pods.0.reason"), "Evicted");
    }

    void aViewerThatCannotStartIsDiagnosedToo()
    {
        const TestNamespace space;
        VERIFY_STATUS(
            runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard-image gpuperch.local/busybox:1") + sleeper),
            0);
        QVERIFY(eventually(
            [] { return runGpuperch("describe run").out.contains("The image has no program tensorboard."); }, 200));
    }

    void suspendingStopsEveryRoleAndResumingStartsThem()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --workers 1 --parameter-servers 1 -g 1") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
        VERIFY_STATUS(runGpuperch("--read-only suspend run"), 1);
        const Outcome suspended = runGpuperch("suspend nothing run");
        VERIFY_STATUS(suspended, 1);
        VERIFY_CONTAINS(suspended.out, "/run suspended");
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 200));
        QCOMPARE(valueAt(listed("jobs", "run"), "state"), "Suspended");

        VERIFY_STATUS(runGpuperch("resume job run"), 0);
        QCOMPARE(std::ssize(arrayAt(describeWhen("run", "state", "Running"), "pods")), 2);
        const QString timeline = runGpuperch("events run").out;
        QVERIFY2(timeline.contains(QRegularExpression("(?s)Submitted.*Started.*Suspended.*Resumed")),
                 qUtf8Printable(timeline));
        VERIFY_CONTAINS(runGpuperch("manifest run").out, "completionMode: Indexed");
    }

    void jobsOfOtherToolsAreListedToo()
    {
        const TestNamespace space;
        space.kubectl("create job plain --image gpuperch.local/busybox:1 -- true");
        QCOMPARE(valueAt(describeWhen("plain", "state", "Succeeded"), "nodes"), JsonArray{"gpu-node-1"});
        VERIFY_CONTAINS(runGpuperch("list jobs -A -n default").out.simplified(), space.name() + " plain Succeeded");
    }
};

REGISTER_SUITE(JobStateTest);
#include "jobstatetest.moc"
