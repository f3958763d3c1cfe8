#include "models/rules/capacity/nodehealth.h"

#include "models/formats/telemetry/prometheus.h"
#include "models/rules/diagnosis/logrules.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr qint64 healthNow = 1'800'000'000;
constexpr qint64 longAgo = healthNow - 30 * recentTroubleSeconds;

NodeState soundNode(const QString &name = "n")
{
    const Amounts gpus{{"nvidia.com/gpu", 8000}};
    return {{.name = name, .allocatable = gpus, .capacity = gpus}, {{"Ready", "True", {}, longAgo}}, longAgo};
}

/// Returns the titles of the node's problems, with "!" before those that make it unhealthy.
QString problemTitles(const NodeState &state, const QList<GpuReading> &readings = {}, const QList<Job> &jobs = {})
{
    NodeEvidence evidence{.nodes = {state}, .readings = readings, .now = healthNow};
    for (const Job &job : jobs)
        evidence.jobs.insert(job.id, std::make_shared<const Job>(job));
    QStringList titles;
    for (const NodeProblem &problem : healthOfNodes(evidence).value(0).problems)
        titles.append((problem.isUnhealthy ? "!" : "") + problem.title);
    return titles.join(", ");
}

Job jobThatFailed(const QString &id, Reason reason, qint64 at)
{
    return {.id = id, .replicas = {{.node = "n", .progress = {JobState::Failed, reason}, .endedAt = at}}};
}

} // namespace

class NodeHealthTest : public QObject
{
    Q_OBJECT

private slots:
    void conditionsAreJudgedByTheirNames_data()
    {
        QTest::addColumn<QString>("expected");
        for (const auto &[condition, expected] : QList<std::pair<const char *, QString>>{
                 {"DiskPressure True", "!Disk nearly full"},
                 {"DiskPressure False", ""},
                 {"KernelDeadlock Unknown", ""},
                 {"XidErrors True", "!XidErrors"},
                 {"KubeletUnhealthy False", ""},
                 {"AcceleratedHardwareReady False", "!Not AcceleratedHardwareReady"},
                 {"AcceleratedHardwareReady True", ""},
                 {"EtcdIsVoter True", ""},
                 {"DefaultRoute True", ""},
                 {"RebootScheduled True", "RebootScheduled"}})
            QTest::newRow(condition) << expected;
    }

    void conditionsAreJudgedByTheirNames()
    {
        QFETCH(const QString, expected);
        const QStringList words = QString(QTest::currentDataTag()).split(' ');
        NodeState state = soundNode();
        state.conditions.append({words[0], words[1]});
        QCOMPARE(problemTitles(state), expected);
    }

    void aNewNodeGetsTimeToStart()
    {
        NodeState state = soundNode();
        state.node.isReady = false;
        state.conditions = {{"Ready", "False"}, {"NetworkUnavailable", "True"}};
        QCOMPARE(problemTitles(state), "!Not ready, !No network");
        state.createdAt = healthNow - 60;
        QCOMPARE(problemTitles(state), "Starting, No network");
        state.conditions = {{"Ready", "Unknown"}};
        QCOMPARE(problemTitles(state), "!Not answering");

        state = soundNode();
        state.node.allocatable["nvidia.com/gpu"] = 0;
        QCOMPARE(problemTitles(state), "!8 of 8 missing");
        state.conditions[0].since = healthNow - 60;
        QCOMPARE(problemTitles(state), "8 of 8 missing");
    }

    void missingGpusAreCountedInCards()
    {
        NodeState state = soundNode();
        Node &node = state.node;
        const auto offer = [&node](const Amounts &amounts) { node.allocatable = node.capacity = amounts; };
        node.labels["nvidia.com/gpu.count"] = "8";
        QCOMPARE(problemTitles(state), "");
        offer({{"nvidia.com/gpu", 6000}});
        QCOMPARE(problemTitles(state), "!2 of 8 missing");
        node.allocatable["nvidia.com/gpu"] = 5000;
        QCOMPARE(problemTitles(state), "!3 of 8 missing");
        // Two cards are sliced, and the label still counts them.
        offer({{"nvidia.com/gpu", 6000}, {"nvidia.com/mig-1g.10gb", 14'000}});
        QCOMPARE(problemTitles(state), "");
        // Under DRA, no resource counts them.
        offer({});
        QCOMPARE(problemTitles(state), "");
        node.labels["nvidia.com/gpu.replicas"] = "4";
        offer({{"nvidia.com/gpu", 0}, {"nvidia.com/gpu.shared", 32'000}});
        QCOMPARE(problemTitles(state), "");
        offer({{"nvidia.com/gpu", 28'000}});
        QCOMPARE(problemTitles(state), "!1 of 8 missing");
    }

    void readingsTellHardwareFromPrograms()
    {
        const auto xid = [](int code, qint64 age) {
            return GpuReading{.node = "n", .lastXid = code, .xidSince = healthNow - age, .isXidDated = true};
        };
        QCOMPARE(problemTitles(soundNode(), {xid(79, 60), xid(79, 60)}), "!GPU 0 is faulty (Xid 79)");
        QCOMPARE(problemTitles(soundNode(), {xid(31, 60)}), "GPU 0 had an error (Xid 31)");
        QCOMPARE(problemTitles(soundNode(), {xid(9999, 60)}), "GPU 0 had an error (Xid 9999)");
        QCOMPARE(problemTitles(soundNode(), {xid(79, 2 * recentTroubleSeconds)}), "GPU 0 had an error (Xid 79)");
        QCOMPARE(problemTitles(soundNode(), {xid(31, 2 * recentTroubleSeconds)}), "");
        QCOMPARE(problemTitles(soundNode(), {{.node = "n", .temperature = 86},
                                             {.node = "n", .index = 1, .temperature = 92, .hasRemapFailure = true},
                                             {.node = "other", .index = 2, .temperature = 99}}),
                 "!Bad memory on GPU 1, !GPU 1 at 92 °C, GPU 0 at 86 °C");
    }

    void onlyFailuresThatBlameTheNodeCondemnIt()
    {
        const Job fault = jobThatFailed("a", Reason::NodeFault, healthNow - 100);
        const Job another = jobThatFailed("b", Reason::NodeFault, healthNow - 200);
        QCOMPARE(problemTitles(soundNode(), {}, {fault, jobThatFailed("c", Reason::ExitCode, healthNow)}),
                 "2 jobs failed");
        QCOMPARE(problemTitles(soundNode(), {}, {fault, another}), "!2 jobs failed");
        QCOMPARE(problemTitles(
                     soundNode(), {},
                     {jobThatFailed("d", Reason::Evicted, healthNow), jobThatFailed("e", Reason::NodeFault, longAgo)}),
                 "");
        NodeState restarted = soundNode();
        restarted.conditions[0].since = healthNow - 50;
        QCOMPARE(problemTitles(restarted, {}, {fault, another}), "2 jobs failed");

        QCOMPARE(readFailureLog("RuntimeError: CUDA error: uncorrectable ECC error encountered\n").reason,
                 Reason::NodeFault);
        QCOMPARE(readFailureLog("RuntimeError: CUDA error: an illegal memory access was encountered\n").reason,
                 Reason::None);
    }

    void badNodesComeFirstAndOthersAreLeftOut()
    {
        NodeEvidence evidence{.nodes = {soundNode("a"), soundNode("b"), soundNode("c"), {{"cpu"}}, {{"dra"}}},
                              .otherGpuNodes = {"dra"},
                              .now = healthNow};
        evidence.nodes[1].node.isCordoned = true;
        evidence.nodes[2].node.allocatable["nvidia.com/gpu"] = 7000;
        QStringList names;
        for (const NodeHealth &health : healthOfNodes(evidence))
            names.append(health.node.name);
        QCOMPARE(names, (QStringList{"c", "b", "a", "dra"}));
    }

    void anXidIsDatedOnlyIfItWasSeenToArrive()
    {
        forSeeds(200, [](Random &random) {
            XidLog log;
            qint64 at = healthNow;
            std::optional<int> shown;
            qint64 since = 0;
            bool wasSeen = false;
            for (int step = 0; step < 30; ++step) {
                const qint64 pause = random.below(5) == 0 ? 1000 : 15;
                at += pause;
                const int code = random.below(3) == 0 ? QList{0, 31, 79}[random.below(3)] : shown.value_or(79);
                if (code != shown) {
                    since = at;
                    wasSeen = shown && pause == 15;
                }
                shown = code;
                const GpuReading gpu{.lastXid = code == 0 && random.flip() ? std::nullopt : shown};
                const GpuReading dated = log.record({gpu}, at).first();
                QCOMPARE(dated.xidSince, code == 0 ? 0 : since);
                QCOMPARE(dated.isXidDated, code != 0 && wasSeen);
            }
        });
    }

    void prometheusDatesAnXid()
    {
        const QList<GpuReading> gpus{
            {.uuid = "GPU-a", .lastXid = 79}, {.uuid = "GPU-b", .lastXid = 48}, {.uuid = "GPU-c"}};
        XidLog log;
        QCOMPARE(log.undated(gpus, 4000), (QStringList{"GPU-a", "GPU-b"}));
        QVERIFY(!prometheus::xidsQuery({"GPU-a", "x\"} or up{a=\""}).contains("up{"));
        log.restore(
            gpus,
            prometheus::xidsIn(json("{'data': {'result': [{'metric': {'UUID': 'GPU-a'}, 'values': [[100, '79'], "
                                    "[400, '0'], [700, '79'], [1000, '79']]}, {'metric': {'UUID': 'GPU-b'}, "
                                    "'values': [[400, '48'], [700, '48']]}]}}")),
            4000);
        const NodeEvidence evidence{
            {{{.capacity = {{"nvidia.com/gpu", 0}}}}}, log.record(gpus.first(1), 4000), {}, {}, 4000};
        QCOMPARE(healthOfNodes(evidence).first().problems.first().ageText(4000), "55 m ago");
        const GpuReading older = log.record(gpus, 4000)[1];
        QCOMPARE(
            (NodeProblem{.kind = NodeProblem::Xid, .since = older.xidSince, .mayBeOlder = !older.isXidDated}.ageText(
                4060)),
            "age unknown, but at least 1 h 01 m");
        QCOMPARE(log.undated(gpus, 4015), QStringList());
    }
};

REGISTER_SUITE(NodeHealthTest);
#include "nodehealthtest.moc"
