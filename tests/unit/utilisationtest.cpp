#include "k8s/utilisation/sampler.h"
#include "models/formats/telemetry/prometheus.h"
#include "models/rules/utilisation/gpucells.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

QList<GpuReading> read(const QByteArray &text)
{
    return readingsOf(parseExposition(json(text)));
}

GpuReading gpuAt(std::optional<double> use, const QString &pod = "run-0")
{
    return {.node = "a", .nameSpace = "team", .pod = pod, .use = use};
}

Accounts heldAs(Unit::Kind kind)
{
    const auto job = std::make_shared<const Job>(Job{.id = "1", .name = "run", .owner = "ada"});
    return {.nodes = {{.node = "a",
                       .unit = {"nvidia.com/gpu", kind},
                       .tally = {.total = 4, .unavailable = 1, .used = 2, .free = 1},
                       .holdings = {{"team", "run-0", job, 2}}}}};
}

Utilisation idleForAnHour(const QList<GpuReading> &gpus)
{
    UseLog log;
    Utilisation utilisation{.source = Utilisation::Exporters};
    for (qint64 at = 0; at <= 3600; at += 15)
        utilisation.gpus = log.record(collated(gpus), at);
    return utilisation;
}

QList<GpuCell::State> statesOf(const NodeAccount &node, const Utilisation &utilisation = {})
{
    QList<GpuCell::State> states;
    for (const GpuCell &cell : cellsOf(node, ReadingIndex(utilisation), defaultIdleAfter))
        states.append(cell.state);
    return states;
}

} // namespace

class UtilisationTest : public QObject
{
    Q_OBJECT

private slots:
    void readsOldAndNewLabels_data()
    {
        QTest::addColumn<QString>("labels");
        QTest::newRow("new") << "hostname='a',namespace='team',pod='run-0'";
        QTest::newRow("old") << "Hostname='a',pod_namespace='team',pod_name='run-0',";
        QTest::newRow("relabelled")
            << "Hostname='a', namespace='ops', pod='x', exported_namespace='team', exported_pod='run-0'";
    }

    void readsOldAndNewLabels()
    {
        QFETCH(const QString, labels);
        GpuReading expected = gpuAt(40);
        expected.index = 3;
        QCOMPARE(read("# TYPE DCGM_FI_DEV_GPU_UTIL gauge\nDCGM_FI_DEV_GPU_UTIL{gpu='3'," + labels.toUtf8()
                      + "} 4e1 1700\r\n"),
                 QList{expected});
    }

    void takesNoExporterForAHolder()
    {
        QCOMPARE(read("DCGM_FI_DEV_GPU_UTIL{gpu='0',namespace='ops',pod='nvidia-dcgm-exporter-x'} 0").at(0).pod, "");
    }

    void readsEscapesAndSkipsBrokenLines()
    {
        const QList<DcgmSample> samples =
            parseExposition(json("DCGM_FI_DEV_GPU_UTIL{gpu='0\nDCGM_FI_DEV_GPU_UTIL{gpu='0'}\n{\n"
                                 "other{gpu='0'} 1\nDCGM_FI_DEV_GPU_UTIL{a='},\\'\\\\\\n'} 5"));
        QCOMPARE(samples.size(), 1);
        QCOMPARE(samples[0].labels["a"], json("},'\\\n"));
    }

    void discardsAbsurdValues()
    {
        for (const QByteArray value : {"9223372036854775794", "-1", "NaN", "+Inf", "2147483632"}) {
            QByteArray text;
            for (const QString &metric : dcgmMetrics())
                text += metric.toUtf8() + "{gpu='0'} " + value + '\n';
            QCOMPARE(read(text), QList{GpuReading()});
        }
    }

    void readsAMigInstanceByItsEngine()
    {
        const QList<GpuReading> gpus = read("DCGM_FI_DEV_GPU_UTIL{gpu='0',GPU_I_ID='1'} 0\n"
                                            "DCGM_FI_PROF_GR_ENGINE_ACTIVE{gpu='0',GPU_I_ID='1'} 0.5\n"
                                            "DCGM_FI_DEV_FB_USED{gpu='0',GPU_I_ID='2'} 10\n"
                                            "DCGM_FI_DEV_FB_FREE{gpu='0',GPU_I_ID='2'} 30\n");
        QCOMPARE(gpus.size(), 2);
        QVERIFY(gpus[0].use == 50 && !gpus[1].use && gpus[1].memoryTotal == 40);
    }

    void readsNoLineThatTheLimitCuts()
    {
        const QByteArray line = json("\nDCGM_FI_DEV_GPU_UTIL{gpu='0'} 1");
        QVERIFY(parseExposition(QByteArray(maxExpositionBytes - line.size(), '#') + line + "00\n").isEmpty());
    }

    void readsPrometheusReplies()
    {
        const QByteArray labels = "'gpu':'0','Hostname':'a','exported_namespace':'team','exported_pod':'run-0'";
        const auto reply = [](const QByteArray &series) {
            return json("{'status':'success','data':{'result':[" + series + "]}}");
        };
        QCOMPARE(prometheus::readingsIn(
                     reply("{'metric':{'__name__':'DCGM_FI_DEV_GPU_UTIL'," + labels + "},'value':[1.5,'7']}"))
                     .value(),
                 QList{gpuAt(7)});
        QVERIFY(!prometheus::readingsIn("<html>"));
        QCOMPARE(prometheus::historyIn(reply("{'values':[[60,'5'],[120,'NaN'],[180,'101']]}")),
                 (QList<UsePoint>{{60, 5}}));
        QVERIFY(prometheus::historyIn(reply("")).isEmpty());

        const auto spellOf = [&](const QByteArray &values) {
            return prometheus::spellsIn(reply("{'metric':{" + labels + "},'values':[" + values + "]}"), 120)
                .value(gpuAt(0).key());
        };
        QCOMPARE(spellOf("[120,'0'],[240,'80'],[360,'0'],[480,'1']"), (IdleInterval{360, 480}));
        QCOMPARE(spellOf("[120,'0'],[480,'0'],[600,'0']"), (IdleInterval{480, 600}));
        QCOMPARE(spellOf("[120,'0'],[240,'80']"), IdleInterval());
    }

    void reachesAPrometheusOnlyThroughTheProxy()
    {
        QCOMPARE(k8s::prometheusPath("ops/prom:9090/a/b/"), "/api/v1/namespaces/ops/services/prom:9090/proxy/a/b");
        for (const QString address : {"prom", "ops/prom", "ops/prom:1/../x", "ops/prom:1/%2e", "ops/prom:1?x"})
            QCOMPARE(k8s::prometheusPath(address), "");
    }

    void findsTheIdleGpuWithItsOwner()
    {
        const QList<IdleGpu> idle = idleGpusOf(idleForAnHour({gpuAt(1)}), heldAs(Unit::Whole));
        QCOMPARE(idle.size(), 1);
        QCOMPARE(idle[0].job->owner, "ada");
        QCOMPARE(idle[0].wastedHours(), 1.0);
    }

    void blamesNobodyWithoutEvidence()
    {
        const Accounts whole = heldAs(Unit::Whole);
        GpuReading elsewhere = gpuAt(0);
        elsewhere.node = "b";
        QVERIFY(idleGpusOf({.gpus = UseLog().record({gpuAt(0)}, 5000)}, whole).isEmpty());
        QVERIFY(idleGpusOf(idleForAnHour({gpuAt(0)}), whole, 2h).isEmpty());
        QVERIFY(idleGpusOf(idleForAnHour({gpuAt(std::nullopt)}), whole).isEmpty());
        QVERIFY(idleGpusOf(idleForAnHour({gpuAt(0, "gone")}), whole).isEmpty());
        QVERIFY(idleGpusOf(idleForAnHour({elsewhere}), whole).isEmpty());
        QVERIFY(idleGpusOf(idleForAnHour({gpuAt(0), gpuAt(0, "neighbour")}), whole).isEmpty());
        QVERIFY(idleGpusOf(idleForAnHour({gpuAt(0)}), heldAs(Unit::Share)).isEmpty());
    }

    void countsOnlyUnbrokenObservedTime()
    {
        forSeeds(200, [](Random &random) {
            UseLog log;
            QList<std::pair<qint64, double>> seen;
            qint64 at = 0;
            for (int round = 0; round < 100; ++round) {
                at += 1 + random.below(random.below(10) == 0 ? 9000 : 60);
                const std::optional<double> use =
                    random.below(6) == 0 ? std::nullopt : std::optional<double>(random.below(8) == 0 ? 50 : 0);
                const qint64 claimed = log.record({gpuAt(use)}, at)[0].idleSeconds;
                if (use)
                    seen.prepend({at, *use});
                qint64 from = at;
                for (const auto &[then, thenUse] : std::as_const(seen)) {
                    if (!use || thenUse > idleUse || from - then > longestReadingGap)
                        break;
                    from = then;
                }
                QCOMPARE(claimed, at - from);
                QVERIFY(log.history().isEmpty() || at - log.history().first().at <= useHistorySeconds);
            }
        });
    }

    void survivesDamagedText()
    {
        forSeeds(500, [](Random &random) {
            QByteArray text = json("DCGM_FI_DEV_GPU_UTIL{gpu='0',pod='a\\'b'} 99 1\n");
            text.replace(random.below(text.size()), random.below(3), random.awkwardText().toUtf8());
            for (const GpuReading &gpu : readingsOf(parseExposition(text.first(random.below(text.size() + 1)))))
                QVERIFY(gpu.use.value_or(0) >= 0 && gpu.use.value_or(0) <= 100);
        });
    }

    void givesEachGpuACell()
    {
        using enum GpuCell::State;
        NodeAccount node = heldAs(Unit::Whole).nodes[0];
        QCOMPARE(statesOf(node), (QList{InUse, InUse, Free, Unavailable}));
        QCOMPARE(statesOf(node, idleForAnHour({gpuAt(0)})), (QList{Idle, InUse, Free, Unavailable}));
        node.tally = {.total = 4, .unavailable = 1};
        QCOMPARE(statesOf(node, idleForAnHour({gpuAt(90)})), (QList{Busy, InUse, Unknown, Unavailable}));
        node.tally = {.total = 1'000'000, .used = 2, .free = 999'998};
        QCOMPARE(statesOf(node).size(), 512);
    }
};

REGISTER_SUITE(UtilisationTest);

#include "utilisationtest.moc"
