#include "base/duration.h"
#include "k8s/planning/planner.h"
#include "models/formats/flags/submitflags.h"
#include "models/rules/capacity/accounts.h"
#include "models/rules/capacity/advice.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

Node fleetNode(const QString &name, qint64 gpus, qint64 used)
{
    return {.name = name,
            .allocatable = {{"nvidia.com/gpu", gpus * 1000}, {"pods", 110'000}},
            .used = Amounts{{"nvidia.com/gpu", used * 1000}}};
}

} // namespace

class CapacityTest : public QObject
{
    Q_OBJECT

private slots:
    void eachUnitIsCountedApart()
    {
        Node mixed = fleetNode("mixed", 3, 1);
        mixed.labels = {{"nvidia.com/gpu.count", "4"}, {"nvidia.com/gpu.product", "NVIDIA-A100-SXM4-80GB"}};
        mixed.allocatable["nvidia.com/mig-1g.10gb"] = 7000;
        Node sliced = fleetNode("sliced", 8, 0);
        sliced.labels = {{"nvidia.com/gpu.replicas", "4"}};
        const Node amd{.name = "amd",
                       .allocatable = {{"amd.com/gpu", 2000}, {"gpu.intel.com/i915_monitoring", 1000}},
                       .used = Amounts()};
        const Accounts accounts = accountsOf(
            {QList{mixed, sliced, amd}, {{.node = "amd", .usesDra = true}}, {}, true, {FeedStatus::Live}}, {});

        QStringList totals;
        for (const PoolAccount &pool : accounts.resources)
            totals.append(QString::number(pool.tally.total.value_or(-1)) + ' ' + pool.unit.title());
        QCOMPARE(totals,
                 (QStringList{"3 GPUs", "2 AMD GPUs", "7 1g.10gb slices", "8 time-sliced shares", "-1 DRA devices"}));
        QCOMPARE(accounts.models.first().model, "A100 80 GB");
    }

    void everyGpuIsUsedFreeOrUnavailable()
    {
        forSeeds(300, [](Random &random) {
            QList<Node> nodes;
            qint64 free = 0;
            for (int count = 1 + random.below(5); count > 0; --count) {
                const int healthy = 1 + random.below(8);
                const int used = random.below(healthy + 1);
                Node &node = nodes.emplace_back(fleetNode(QString::number(count), healthy, used));
                node.capacity["nvidia.com/gpu"] = qint64{healthy + random.below(2)} * 1000;
                node.isCordoned = random.below(4) == 0;
                node.isReady = random.below(4) != 0;
                free += node.isReady && !node.isCordoned ? healthy - used : 0;
            }
            const Tally tally = accountsOf({nodes}, {}).resources.first().tally;
            QCOMPARE(*tally.free, free);
            QCOMPARE(*tally.used + *tally.free + *tally.unavailable, *tally.total);
        });
    }

    void aStartIsEstimatedOnlyFromEvidence()
    {
        const FleetView fleet{QList{fleetNode("n", 4, 4)},
                              {{.nameSpace = "a", .name = "pod", .node = "n", .requests = {{"nvidia.com/gpu", 4000}}}},
                              {},
                              true};
        const PodNeeds needs{{{"nvidia.com/gpu", 2000}}};
        Job running{.nameSpace = "a",
                    .progress = {JobState::Running},
                    .gpus = 4,
                    .replicas = {{.name = "pod", .startedAt = 9400}}};
        JobEvidence jobs;
        const auto estimate = [&](const QList<PodLoad> &ahead = {}) {
            return StartEstimator(fleet, jobs, 10'000).estimate(needs, ahead);
        };
        const JobPtr unlimited = std::make_shared<Job>(running);
        jobs.add(unlimited);
        QVERIFY(!estimate());

        running.deadlineAt = 13'600;
        jobs.add(std::make_shared<Job>(running));
        jobs.remove(unlimited);
        QCOMPARE(estimate()->text(), "within " + durationText(std::chrono::hours(1)));

        QList<JobPtr> finished;
        for (const qint64 duration : {300, 1200, 2400, 2400})
            jobs.add(finished.emplace_back(std::make_shared<Job>(Job{.nameSpace = "a",
                                                                     .progress = {JobState::Succeeded},
                                                                     .gpus = 4,
                                                                     .replicas = {{.startedAt = 1}},
                                                                     .finishedAt = 1 + duration})));
        jobs.remove(finished.takeLast());
        QCOMPARE(estimate()->text(), "in 10 m to 30 m");
        const PodNeeds large{{{"nvidia.com/gpu", 3000}}};
        QVERIFY(!estimate({{.requests = large.requests, .needs = large}}));
        jobs.remove(finished.takeLast());
        QCOMPARE(estimate()->text(), "within " + durationText(std::chrono::hours(1)));
    }

    void theForecastOffersTheSmallestChangeAndAdmitsDoubt()
    {
        Node tainted = fleetNode("tainted", 4, 0);
        tainted.taints = {{"pool", "vision", "NoSchedule"}};
        Node reserved = fleetNode("reserved", 8, 0);
        reserved.taints = {{"pretend", {}, "NoSchedule"}};
        reserved.labels = {{"nvidia.com/gpu.product", "H100"}};
        reserved.isReserved = true;
        const FleetView fleet{QList{fleetNode("busy", 4, 2), reserved, tainted}, {}, {}, true};
        const QueueView queues{
            .queues = {{.name = "team", .nameSpace = "small", .allowances = {{"nvidia.com/gpu", {}, 0, 1000}}}},
            .knowsQuotas = true};
        const JobEvidence jobs;
        const ClusterFacts facts;
        const ClusterSnapshot situation{fleet, queues, jobs, facts};
        const auto plan = [&facts](const JobSpec &spec) { return k8s::planJob(spec, facts); };
        const auto outlook = [&](const QString &flags) {
            const JobSpec spec = specFromText("a -n n -i i " + flags).value();
            QStringList parts{forecastOf(*plan(spec).demand, situation).title()};
            std::ranges::transform(changesThatHelp(spec, plan, situation), std::back_inserter(parts), &Fix::label);
            return parts.join("; ");
        };
        QCOMPARE(outlook("-g 2"), "Starts now");
        QCOMPARE(outlook("-g 3"), "Would wait; Tolerate pool=vision:NoSchedule; Use 2 GPUs");
        QCOMPARE(outlook("-g 1 --workers 3"), "Would wait; Tolerate pool=vision:NoSchedule; Use 2 workers");
        QCOMPARE(outlook("-g 8"), "Fits no current node; Use 2 GPUs");
        QCOMPARE(outlook("-g 2 -n small"), "Would wait");
        QCOMPARE(outlook("-g 1 --required-pod-topology-key zone"), "Cannot tell when it starts");
        QCOMPARE(outlook("-g 1 --pvc data:/data"), "Cannot tell when it starts");
        QCOMPARE(gpuOffersOf(fleet).size(), 1);
    }

    void aKueueQueueComesBeforeTheNodes()
    {
        const FleetView fleet{QList{fleetNode("empty", 8, 0)}, {}, {}, true};
        QueueView view{.queues = {{.kind = Queue::KueueLocal, .name = "train", .nameSpace = "n", .parent = "lab"},
                                  {.kind = Queue::KueueCluster,
                                   .name = "lab",
                                   .allowances = {{"nvidia.com/gpu", {}, 2000, 4000}}}},
                       .knowsQuotas = true};
        const auto verdict = [&](qint64 gpus, const QString &queue = "train") {
            const Demand demand{.nameSpace = "n", .sets = {{{{{"nvidia.com/gpu", gpus * 1000}}}}}, .queue = queue};
            return forecastOf(demand, {fleet, view, {}, {}}).kind;
        };
        QCOMPARE(verdict(2), Forecast::StartsNow);
        QCOMPARE(verdict(3), Forecast::Waits);
        QCOMPARE(verdict(2, "missing"), Forecast::CannotTell);
        view.queues.append(
            {.kind = Queue::Quota, .name = "cores", .nameSpace = "n", .allowances = {{"limits.cpu", {}, 1000, 1000}}});
        QCOMPARE(verdict(2), Forecast::CannotTell);
        view.queues[1].parent = "cohort";
        QCOMPARE(verdict(3), Forecast::CannotTell);
        view.queues[1].isHeld = true;
        QCOMPARE(verdict(2), Forecast::Waits);
    }
};

REGISTER_SUITE(CapacityTest);

#include "capacitytest.moc"
