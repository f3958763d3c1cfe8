#include "models/rules/capacity/forecast.h"

#include "app/catalog.h"
#include "base/json.h"
#include "models/feeds/occupancy.h"
#include "models/formats/flags/submitflags.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr int forecastCases = 200;
constexpr int forecastShards = 8;

QByteArray randomNodesAndLoads(Random &random, int number)
{
    QString objects;
    for (int index = random.below(2); index >= 0; --index) {
        const QString name = QString("case-%1-%2").arg(number).arg(index);
        objects += QString("---\n{apiVersion: v1, kind: Node, metadata: {name: %1, labels: {case: c%2, shard: s%3, "
                           "model: %4}}, spec: {unschedulable: %5, taints: [%6]}, "
                           "status: {conditions: [{type: Ready, status: 'True'}], capacity: {pods: %7, cpu: 8, memory: "
                           "32Gi, nvidia.com/gpu: %8}}}\n")
                       .arg(name, QString::number(number), QString::number(number % forecastShards),
                            random.oneOf({"a", "a", "b"}), random.below(12) == 0 ? "true" : "false",
                            random.oneOf({"", "", "", "{key: pool, value: x, effect: NoSchedule}",
                                          "{key: spot, effect: NoExecute}", "{key: soft, effect: PreferNoSchedule}"}),
                            random.oneOf({"2", "9", "9"}), random.oneOf({"2", "4", "4", "8"}));
        for (int load = random.below(3); load > 0; --load) {
            const auto container = [&random](const QString &more) {
                return QString(
                           "{%1, image: a, resources: {requests: {cpu: %2, memory: %3}, limits: {nvidia.com/gpu: %4}}}")
                    .arg(more, random.oneOf({"500m", "1", "3"}), random.oneOf({"1G", "4Gi", "12Gi"}),
                         random.oneOf({"0", "1", "1", "2"}));
            };
            const QString main = container("name: main");
            const QString sidecar = container("name: side, restartPolicy: Always");
            const QString init = container("name: init");
            objects += QString("---\n{apiVersion: v1, kind: Pod, metadata: {name: %1-%2}, spec: {nodeName: %1, "
                               "containers: [%3], initContainers: [%4]}}\n")
                           .arg(name, QString::number(load), main,
                                random.oneOf({"", "", init, sidecar, sidecar + ',' + init, init + ',' + sidecar}));
        }
    }
    return objects.toUtf8();
}

QString randomDemandFlags(Random &random)
{
    QString flags;
    for (const QStringList &choices :
         QList<QStringList>{{"", " -g 1", " -g 1", " -g 2", " -g 4"},
                            {"", " --cpu 1", " --cpu 4500m", " --cpu-limit 6"},
                            {"", " --memory 8Gi", " --memory 20G", " --memory-limit 28Gi"},
                            {"", "", "", " --node-selector model=a"},
                            {"", " --toleration key=pool", " --toleration key=pool,value=y",
                             " --toleration key=spot,effect=NoSchedule", " --toleration key=spot"}})
        flags += random.oneOf(choices);
    return flags;
}

} // namespace

class ForecastTest : public QObject
{
    Q_OBJECT

private slots:
    // Each case has nodes of its own, with no kubelet, so that the real scheduler can judge them all at once.
    void startsNowExactlyWhenTheSchedulerBindsThePod()
    {
        const TestNamespace space;
        const auto cleanUp = qScopeGuard([&] { space.kubectl("delete --raw /api/v1/nodes?labelSelector=case"); });
        QByteArray objects;
        QList<JobSpec> specs;
        for (int number = 0; number < forecastCases; ++number) {
            Random random(number + 1);
            objects += randomNodesAndLoads(random, number);
            specs.append(
                specFromText(QString("case-%1 -n %2 -i a --node-selector case=c%1").arg(number).arg(space.name())
                             + randomDemandFlags(random))
                    .value());
        }
        VERIFY_STATUS(space.kubectl("create --validate=false -f -", objects), 0);

        Catalog catalog({}, false, Catalog::DemoListing::Always);
        const std::shared_ptr<Cluster> cluster = catalog.open("test").value();
        QHash<QString, Forecast> forecasts;
        QByteArray jobs;
        {
            const Occupancy occupancy(cluster, space.name());
            QVERIFY(eventually([&] { return occupancy.status().isComplete(); }));
            const ClusterFacts facts;
            for (const JobSpec &spec : std::as_const(specs)) {
                const Plan plan = cluster->submitter()->planner().planJob(spec, facts);
                forecasts.insert(spec.name, forecastOf(*plan.demand, {occupancy.fleet(), occupancy.queues(),
                                                                      occupancy.jobs().jobsById(), facts}));
                jobs += plan.previewJson.toUtf8();
            }
        }
        VERIFY_STATUS(space.kubectl("create --validate=false -f -", jobs), 0);

        JsonArray pods;
        const auto isJudged = [](const Json &pod) { return !arrayAt(pod, "status.conditions").empty(); };
        QVERIFY(eventually(
            [&] {
                return (pods = arrayAt(space.get("pods -l job-name"), "items")).size() == forecastCases
                       && std::ranges::all_of(std::as_const(pods), isJudged);
            },
            500));
        QMap<Forecast::Kind, int> counts;
        for (const Json &pod : std::as_const(pods)) {
            const QString name = textAt(pod, "metadata.labels.job-name");
            const QString node = textAt(pod, "spec.nodeName");
            const Forecast &forecast = forecasts[name];
            QVERIFY2(forecast.kind == Forecast::StartsNow ? forecast.nodes.contains(node) : node.isEmpty(),
                     qUtf8Printable(name + ": " + forecast.message + " / " + node
                                    + textAt(pod, "status.conditions.0.message")));
            ++counts[forecast.kind];
        }
        qInfo() << "start now, wait, fit no node:" << counts[Forecast::StartsNow] << counts[Forecast::Waits]
                << counts[Forecast::FitsNoNode];
        QCOMPARE(counts[Forecast::CannotTell], 0);
        QVERIFY(std::min({counts[Forecast::StartsNow], counts[Forecast::Waits], counts[Forecast::FitsNoNode]}) >= 20);

        QHash<QString, int> used;
        for (const Json &node : arrayAt(runGpuperch("gpus -o json").json(), "nodes"))
            used.insert(textAt(node, "name"), asInt(valueAt(node, "used"), -1));
        // Side by side, since kubectl limits its own rate.
        std::vector<std::unique_ptr<Process>> describers;
        describers.reserve(forecastShards);
        for (int shard = 0; shard < forecastShards; ++shard)
            describers.push_back(std::make_unique<Process>(
                "env", clusterCommandLine({"kubectl", "describe", "nodes", "--show-events=false", "-l",
                                           QString("shard=s%1").arg(shard)})));
        int compared = 0;
        for (const auto &describer : describers) {
            for (const QString &text : ('\n' + describer->finish().out).split("\nName:").mid(1)) {
                const QString name = text.section('\n', 0, 0).trimmed();
                QCOMPARE(used.value(name), text.section("Allocated resources:", 1)
                                               .section("nvidia.com/gpu", 1)
                                               .simplified()
                                               .section(' ', 0, 0)
                                               .toInt());
                ++compared;
            }
        }
        QCOMPARE(compared, space.names("nodes -l case").size());
    }

    void aUserOfOneNamespaceSeesUnknownAndNeverAWrongCount()
    {
        const TestNamespace other;
        VERIFY_STATUS(runGpuperch(QString("submit theirs -g 5") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("theirs", "state", "Running"), "state"), "Running");
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit mine -g 1") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("mine", "state", "Running"), "state"), "Running");
        QCOMPARE(valueAt(runGpuperch("gpus -o json").json(), "resources.0"), (Json{{"name", "nvidia.com/gpu"},
                                                                                   {"unit", "whole"},
                                                                                   {"total", 8},
                                                                                   {"unavailable", 0},
                                                                                   {"used", 6},
                                                                                   {"free", 2},
                                                                                   {"largestFree", 2}}));
        VERIFY_CONTAINS(runGpuperch(QString("submit next -g 3 --dry-run=server") + sleeper).err,
                        "Would wait. Needs 3 GPUs on one node; only 2 free. In use by ");
        VERIFY_CONTAINS(runGpuperch("usage -A --csv").out, '"' + other.name() + "\",\"demo-user\",1,");

        space.becomeUserWith(documentedRules());
        const Outcome blind = runGpuperch("gpus -o json");
        VERIFY_CONTAINS(blind.err, "You may not list nodes");
        QVERIFY(isNullAt(blind.json(), "resources.0.total") && isNullAt(blind.json(), "resources.0.free"));
        QCOMPARE(std::ssize(arrayAt(blind.json(), "teams")), 1);
        QCOMPARE(valueAt(blind.json(), "teams.0.used"), 1);

        const auto cleanUp =
            qScopeGuard([&] { space.kubectl("delete clusterrole,clusterrolebinding " + space.name()); });
        space.kubectl("create clusterrole " + space.name() + " --verb list,watch --resource nodes");
        space.kubectl(
            QString("create clusterrolebinding %1 --clusterrole %1 --serviceaccount %1:user").arg(space.name()));
        VERIFY_CONTAINS(runGpuperch("gpus").out.simplified(), "nvidia.com/gpu GPUs 8 0 unknown unknown unknown");
        VERIFY_CONTAINS(runGpuperch(QString("submit next -g 3 --dry-run=server") + sleeper).err,
                        "Cannot tell when it starts");
    }
};

REGISTER_SUITE(ForecastTest);

#include "forecasttest.moc"
