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

bool usesDevices(int number)
{
    return number % 4 == 3;
}

// The pods that hold these devices are the real scheduler's work too.
QString randomDevicesAndClaims(Random &random, const QString &node, int number)
{
    QStringList devices;
    for (int index = 2 << random.below(3); index > 0; --index)
        devices.append(QString("{name: gpu-%1}").arg(index));
    QString objects =
        QString(
            "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: %1, labels: {case: c%2}}, "
            "spec: {driver: "
            "gpu.example.com, nodeName: %1, pool: {name: %1, generation: 1, resourceSliceCount: %3}, devices: [%4]}}\n")
            .arg(node, QString::number(number), random.below(10) == 0 ? "2" : "1", devices.join(','));
    if (random.below(2) == 0)
        objects += QString("---\n{apiVersion: v1, kind: Pod, metadata: {name: %1-claimant, labels: {claimant: a}}, "
                           "spec: {tolerations: [{operator: Exists}], nodeSelector: "
                           "{own: %1}, resourceClaims: [{name: gpus, resourceClaimTemplateName: two}], containers: "
                           "[{name: main, image: a}]}}\n")
                       .arg(node);
    return objects;
}

// The namespace's pods get default amounts and a node selector, and those with GPUs a toleration.
constexpr auto admissionObjects = "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: usual}, spec: {limits: "
                                  "[{type: Container, defaultRequest: {cpu: 3, memory: 10Gi}}]}}\n"
                                  "---\n{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: "
                                  "gpu.example.com, labels: {case: all}}, spec: {}}\n"
                                  "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: "
                                  "two}, spec: {spec: {devices: {requests: [{name: gpus, "
                                  "exactly: {deviceClassName: gpu.example.com, count: 2}}]}}}}\n";

// A running pod whose anti-affinity may or may not select the case's job, on its own node or on all of the case's.
QString randomRepellingPod(Random &random, int number)
{
    return QString("---\n{apiVersion: v1, kind: Pod, metadata: {name: case-%1-loner}, spec: {nodeName: case-%1-0, "
                   "tolerations: "
                   "[{operator: Exists}], containers: [{name: main, image: a, resources: {requests: {cpu: 1m, memory: "
                   "1Mi}}}], "
                   "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %2, %3 "
                   "%4}]}}}}\n")
        .arg(QString::number(number), random.oneOf({"own", "own", "case", "rack"}),
             random.oneOf({"labelSelector: {},", "labelSelector: {},", "",
                           "labelSelector: {matchLabels: {job-name: another}},",
                           "labelSelector: {matchExpressions: [{key: job-name, operator: Exists}]},"}),
             random.oneOf({"namespaces: []", "namespaces: []", "namespaces: [elsewhere]",
                           "namespaces: [elsewhere], namespaceSelector: {}"}));
}

QByteArray randomNodesAndLoads(Random &random, int number)
{
    QString objects;
    for (int index = random.below(2); index >= 0; --index) {
        const QString name = QString("case-%1-%2").arg(number).arg(index);
        objects +=
            QString("---\n{apiVersion: v1, kind: Node, metadata: {name: %1, labels: {case: c%2, shard: s%3, "
                    "own: %1, zone: %9, model: %4}}, spec: {unschedulable: %5, taints: [%6]}, "
                    "status: {conditions: [{type: Ready, status: 'True'}], capacity: {pods: %7, cpu: 8, memory: "
                    "32Gi, nvidia.com/gpu: %8}}}\n")
                .arg(name, QString::number(number), QString::number(number % forecastShards),
                     random.oneOf({"a", "a", "b"}), random.below(12) == 0 ? "true" : "false",
                     random.oneOf({"", "", "", "{key: pool, value: x, effect: NoSchedule}",
                                   "{key: nvidia.com/gpu, value: present, effect: NoSchedule}",
                                   "{key: spot, effect: NoExecute}", "{key: soft, effect: PreferNoSchedule}"}),
                     random.oneOf({"2", "9", "9"}), usesDevices(number) ? "0" : random.oneOf({"2", "4", "4", "8"}),
                     random.below(10) == 0 ? "closed" : "open");
        if (usesDevices(number))
            objects += randomDevicesAndClaims(random, name, number);
        for (int load = random.below(3); load > 0; --load) {
            const auto container = [&](const QString &more) {
                return QString(
                           "{%1, image: a, resources: {requests: {cpu: %2, memory: %3}, limits: {nvidia.com/gpu: %4}}}")
                    .arg(more, random.oneOf({"500m", "1", "3"}), random.oneOf({"1G", "4Gi", "12Gi"}),
                         usesDevices(number) ? "0" : random.oneOf({"0", "1", "1", "2"}));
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
        const auto cleanUp = qScopeGuard([&] {
            for (const QString path :
                 {"api/v1/nodes", "apis/resource.k8s.io/v1/resourceslices", "apis/resource.k8s.io/v1/deviceclasses"})
                space.kubectl("delete --raw /" + path + "?labelSelector=case");
        });
        QByteArray objects = admissionObjects;
        QList<JobSpec> specs;
        for (int number = 0; number < forecastCases; ++number) {
            Random random(number + 1);
            objects += randomNodesAndLoads(random, number);
            specs.append(
                specFromText(QString("case-%1 -n %2 -i a --node-selector case=c%1").arg(number).arg(space.name())
                             + (usesDevices(number) ? " --gpu-resource dra/gpu.example.com" : "")
                             + randomDemandFlags(random))
                    .value());
            if (number % 4 < 2)
                objects += randomRepellingPod(random, number).toUtf8();
        }
        VERIFY_STATUS(space.kubectl("create --validate=false -f -", objects), 0);
        const auto isJudged = [](const Json &pod) { return !arrayAt(pod, "status.conditions").empty(); };
        QVERIFY(eventually(
            [&] { return std::ranges::all_of(arrayAt(space.get("pods -l claimant"), "items"), isJudged); }, 500));
        space.kubectl("delete pods -l claimant --field-selector spec.nodeName= --wait=false");
        space.kubectl("annotate namespace " + space.name() + " scheduler.alpha.kubernetes.io/node-selector=zone=open");

        Catalog catalog({}, false, Catalog::DemoListing::Always);
        const std::shared_ptr<Cluster> cluster = catalog.open("test").value();
        QHash<QString, Forecast> forecasts;
        QByteArray jobs;
        {
            const Occupancy occupancy(cluster, space.name());
            QVERIFY(eventually([&] { return occupancy.status().isComplete(); }));
            const auto facts = await<ClusterFacts>([&](QObject *owner, const auto &done) {
                                   cluster->submitter()->gatherFacts(space.name(), owner, done);
                               }).value();
            for (const JobSpec &spec : std::as_const(specs)) {
                const Plan plan = cluster->submitter()->planner().planJob(spec, facts);
                forecasts.insert(spec.name, forecastOf(*plan.demand, {occupancy.fleet(), occupancy.queues(),
                                                                      occupancy.evidence(), facts}));
                jobs += plan.previewJson.toUtf8();
            }
        }
        VERIFY_STATUS(space.kubectl("create --validate=false -f -", jobs), 0);

        JsonArray pods;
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
        QVERIFY(std::ranges::count_if(forecasts,
                                      [](const Forecast &each) { return each.message.contains("anti-affinity"); })
                >= 3);
        QVERIFY(std::min({counts[Forecast::StartsNow], counts[Forecast::Waits], counts[Forecast::FitsNoNode]}) >= 20);

        QHash<QString, int> used;
        for (const Json &node : arrayAt(runGpuperch("gpus -o json").json(), "nodes"))
            used.insert(textAt(node, "name"), valueAt(node, "unit") == "dra" ? 0 : asInt(valueAt(node, "used"), -1));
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
