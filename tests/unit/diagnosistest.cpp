#include "k8s/capacity/fleet.h"
#include "k8s/forward/jupyterentry.h"
#include "k8s/objects/messagerules.h"
#include "k8s/objects/podrequest.h"
#include "k8s/rows/cluerules.h"
#include "models/rules/diagnosis/logrules.h"
#include "models/rules/diagnosis/placementrules.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

Node gpuNode(const QString &name, qint64 gpus, qint64 used, const QList<Taint> &taints = {})
{
    return {name, {}, taints, {{"nvidia.com/gpu", gpus * 1000}}, Amounts{{"nvidia.com/gpu", used * 1000}}};
}

PodNeeds needingGpus(qint64 count)
{
    return {{{"nvidia.com/gpu", count * 1000}}};
}

} // namespace

class DiagnosisTest : public QObject
{
    Q_OBJECT

private slots:
    void leadsWithTheTaintOfTheOnlyGpuNode()
    {
        const QList nodes{gpuNode("cpu-1", 0, 0), gpuNode("gpu-1", 4, 0, {{"pool", "vision", "NoSchedule"}}),
                          gpuNode("cpu-2", 0, 0)};
        const Progress finding = explainPlacement(needingGpus(1), nodes).value();
        QCOMPARE(finding.reason, Reason::Tainted);
        PodNeeds mended = needingGpus(1);
        mended.tolerations = {parseToleration(finding.remedy.value).value()};
        QVERIFY(!explainPlacement(mended, nodes));

        const Progress cordoned =
            explainPlacement(needingGpus(1),
                             {gpuNode("gpu-1", 4, 0, {{"node.kubernetes.io/unschedulable", {}, "NoSchedule"}})})
                .value();
        QCOMPARE(cordoned.reason, Reason::Unschedulable);
        QCOMPARE(cordoned.remedy.action, Remedy::None);
    }

    void anUnknownLoadIsNoFreeCount()
    {
        Node node = gpuNode("gpu-1", 4, 0);
        node.used.reset();
        QVERIFY(!explainPlacement(needingGpus(2), {node}));
        QCOMPARE(explainPlacement(needingGpus(6), {node})->reason, Reason::NeverFits);
    }

    void aFindingMeansThatNoNodeFitsAndItsRemedyDoes()
    {
        forSeeds(1000, [](Random &random) {
            QList<Node> nodes;
            for (int count = 1 + random.below(4); count > 0; --count) {
                const int size = random.below(9);
                nodes.append(gpuNode(QString::number(count), size, random.below(size + 1),
                                     random.below(4) == 0 ? QList<Taint>{{"a", {}, "NoExecute"}} : QList<Taint>()));
            }
            const int wanted = 1 + random.below(9);
            const auto fits = [&](const Node &node) {
                return node.taints.isEmpty() && node.freeOf("nvidia.com/gpu") >= qint64{wanted} * 1000;
            };
            const std::optional<Progress> finding = explainPlacement(needingGpus(wanted), nodes);
            QCOMPARE(finding.has_value(), std::ranges::none_of(nodes, fits));
            if (finding && finding->remedy.action == Remedy::UseGpus && finding->reason != Reason::NeverFits)
                QVERIFY(!explainPlacement(needingGpus(finding->remedy.value.toInt()), nodes));
        });
    }

    void readsAPodsNeedsAsTheSchedulerDoes()
    {
        JsonParser parser;
        const PodNeeds needs = needsOf(parser.parse(
            json("{'overhead': {'cpu': '100m'}, 'containers': [{'resources': {'requests': {'cpu': '1'}, 'limits': "
                 "{'cpu': '4', 'memory': '1Ki'}}}], "
                 "'nodeSelector': {'zone': 'a'}, 'affinity': {'nodeAffinity': "
                 "{'requiredDuringSchedulingIgnoredDuringExecution': {'nodeSelectorTerms': ["
                 "{'matchExpressions': [{'key': 'memory', 'operator': 'Gt', 'values': ['40']}]}, {'matchFields': "
                 "[{'key': 'metadata.name', 'operator': 'In', 'values': ['n']}]}, {}]}}}}")));
        QCOMPARE(needs.requests, (Amounts{{"cpu", 1100}, {"memory", 1'024'000}, {"pods", 1000}}));
        QVERIFY(fitOn({"m", {{"zone", "a"}, {"memory", "80"}}}, needs).isSelected);
        QVERIFY(fitOn({"n", {{"zone", "a"}}}, needs).isSelected);
        QVERIFY(!fitOn({"m", {{"zone", "a"}, {"memory", "40"}}}, needs).isSelected);
        QVERIFY(!fitOn({"n", {{"zone", "b"}}}, needs).isSelected);
    }

    void withoutNodesATaintIsOnlyMentioned()
    {
        const Progress progress = readSchedulerMessage(
            "0/4 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, "
            "1 node(s) had untolerated taint {pool: vision}, 2 Insufficient nvidia.com/gpu.",
            1);
        QCOMPARE(progress.message,
                 "Some nodes are reserved for other work (the taint pool), and the others lack 1 GPU free.");
        QCOMPARE(progress.remedy.value, "key=pool,value=vision");
    }

    void anObstacleThatHasPassedOrIsRuledOutIsNoCause()
    {
        const PodRecord starting{.uid = "pod", .progress = {JobState::Starting}};
        const EventRecord warning{"1", "pod", 10, false, readWarning("FailedMount", "timed out")};
        const EventRecord pull{"2", "pod", 20, true};
        QCOMPARE(progressOf(starting, {lookupIn({&warning})}).reason, Reason::VolumeMissing);
        QCOMPARE(progressOf(starting, {lookupIn({&warning, &pull})}).reason, Reason::None);

        const PodRecord pending{.progress = readSchedulerMessage(
                                    "1 Insufficient nvidia.com/gpu, 1 node(s) had volume node affinity conflict.", 1),
                                .needs = std::make_shared<PodNeeds>(needingGpus(1))};
        const FleetView fleet{QList{gpuNode("cpu-1", 0, 0), gpuNode("gpu-1", 4, 0)}};
        QCOMPARE(progressOf(pending, {lookupIn({}), [&]() -> const FleetView & { return fleet; }}).message,
                 "One of its volumes is tied to a node that cannot run this job.");
    }

    void aLogNamesACauseOnlyIfThatEndedTheProgram()
    {
        const QByteArray outOfMemory = "\x1b[31m[rank1]: torch.OutOfMemoryError: CUDA out of memory.\x1b[0m\n";
        QCOMPARE(
            readFailureLog(outOfMemory + "torch.distributed.elastic.multiprocessing.errors.ChildFailedError: \n====\n")
                .reason,
            Reason::GPUOutOfMemory);
        QCOMPARE(readFailureLog(outOfMemory + "halving the batch\nKeyError: 'label'\n").reason, Reason::None);
        QCOMPARE(readFailureLog("ERROR: Unexpected bus error encountered in worker.\nRuntimeError: DataLoader worker "
                                "(pid(s) 9) exited unexpectedly\n")
                     .reason,
                 Reason::SharedMemory);
        QCOMPARE(readFailureLog("Bus error\n").reason, Reason::None);
        QCOMPARE(readFailureLog("1%\r99%\nValueError: no\n").excerpt, "99%\nValueError: no");
    }

    void aLogNamesTheErrorThatEndedItsProgram_data()
    {
        QTest::addColumn<QByteArray>("log");
        QTest::addColumn<QString>("message");
        const auto traceback = [](const QByteArray &prefix, const QByteArray &error) {
            return QByteArray(
                prefix
                + QByteArray(
                      "Traceback (most recent call last):\n  File \"/w/train.py\", line 9, in <module>\n    step()\n"
                      "  File \"/w/model.py\", line 4, in step\n  File \"/lib/site-packages/torch/nn.py\", line 1, in "
                      "f\n"
                      + error)
                      .replace('\n', QByteArray('\n' + prefix))
                + '\n');
        };
        const auto summary = [&traceback](const char *exitCode) {
            return QByteArray("E0101 00:00:00.0 7 api.py:1] failed\n" + traceback({}, "torch.errors.ChildFailedError: ")
                              + "Root Cause (first observed failure):\n  rank      : 3 (local_rank: 3)\n  exitcode  : "
                              + exitCode + " (pid: 9)\n");
        };
        const QByteArray echo = traceback("[rank0]: ", "RuntimeError: [gloo/pair.cc:1] Connection closed by peer");
        const auto add = [](const char *name, const QByteArray &log, const QString &message) {
            QTest::newRow(name) << log << message;
        };
        add("plain", "step 1\n" + traceback({}, "KeyError: 'a'") + "wandb: Synced\n",
            "KeyError: 'a' (model.py, line 4).");
        add("caught", traceback({}, "KeyError: 'a'") + "step 2\n", {});
        add("mentioned", "CUDA out of memory, halving the batch\nstep 2\n", {});
        add("past an echo", echo + traceback("[rank1]: ", "ValueError: no") + "step 2\n" + summary("1"),
            "Rank 1: ValueError: no (model.py, line 4).");
        add("before any rank", traceback({}, "ModuleNotFoundError: No module named 'timm'") + summary("1"),
            "Python has no module timm.");
        add("killed", echo + summary("-9"), "Rank 3: It was killed");
        add("only an echo", echo + summary("1"), "Rank 0: It lost its connection");
        add("only the launcher", "step 2\n" + summary("1"), {});
        add("a watchdog",
            "[rank2]:[E101 ProcessGroupNCCL.cpp:6] [Rank 2] Watchdog caught collective operation timeout: WorkNCCL\n"
                + summary("-6"),
            "Rank 2: It timed out");
        add("a segment",
            traceback("[rank0]: ", "torch.distributed.DistBackendError: NCCL error\nLast error:\nError while creating "
                                   "shared memory segment /dev/shm/nccl-a")
                + summary("1"),
            "Rank 0: It most likely ran out of shared memory");
        add("a driver",
            traceback({}, "RuntimeError: The NVIDIA driver on your system is too old (found version 11040)."),
            "The node's GPU driver is too old");
    }

    void aLogNamesTheErrorThatEndedItsProgram()
    {
        QFETCH(const QByteArray, log);
        QFETCH(const QString, message);
        const QString found = readFailureLog(log).message;
        QCOMPARE(message.isEmpty() ? found : found.left(message.size()), message);
    }

    void jupytersTokenIsTakenOnlyForItsPort()
    {
        const QString log = "http://host:8888/lab?token=old\nhttp://127.0.0.1:9999/?token=other\n  "
                            "http://127.0.0.1:8888/lab?token=new\n";
        QCOMPARE(jupyterEntryIn(log, 8888), "/lab?token=new");
        QCOMPARE(jupyterEntryIn("http://host:8888/lab?token=...\nsee http://host:8888/docs", 8888), "");
        QCOMPARE(jupyterEntryIn("http://host:8888/notebook/a/b/ :: /home/jovyan", 8888), "/notebook/a/b/");
        QCOMPARE(jupyterEntryIn("http://host:8888@example.org/?token=a", 8888), "");
    }
};

REGISTER_SUITE(DiagnosisTest);

#include "diagnosistest.moc"
