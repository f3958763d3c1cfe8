#include "models/alerts/alertwatch.h"
#include "models/domain/cluster.h"
#include "models/domain/nodes.h"
#include "models/rules/utilisation/jobidleness.h"
#include "tests/support/await.h"
#include "tests/support/manualclock.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace gpuperch;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

/// A cluster whose readings and nodes the test dictates, since real GPUs neither idle nor break on demand.
class DictatedCluster : public Cluster, Jobs, Telemetry, Nodes
{
public:
    DictatedCluster() : Cluster("lab") {}

    void report(const Utilisation &utilisation)
    {
        for (const auto &[owner, show] : QList(m_readers)) {
            if (owner)
                show(utilisation);
        }
    }

    void reportNodes(const QList<NodeState> &states) const { m_showNodes({states, {FeedStatus::Live}}); }
    [[nodiscard]] bool isRead() const
    {
        return std::ranges::any_of(m_readers, [](const auto &reader) { return !reader.first.isNull(); });
    }

    [[nodiscard]] QString defaultNamespace() const override { return "team"; }
    void fetchSiteDefaults(const QString &, QObject *, Callback<SiteDefaults>) override {}
    void fetchUser(QObject *, Callback<QString>) override {}
    Jobs &jobs() override { return *this; }
    Telemetry *telemetry() override { return this; }
    Nodes *nodes() override { return this; }

private:
    void watch(const JobScope &, QObject *, std::function<void(const JobBatch &)>) override {}
    void describe(const JobRef &, QObject *, Callback<JobDetails>) override {}
    void watchEvents(const JobRef &, QObject *, std::function<void(const Listing<JobEvent> &)>) override {}
    void diagnose(const JobRef &, QObject *owner, Callback<Job> done) override
    {
        QTimer::singleShot(0, owner, [done] { done(failure({Error::NotFound})); });
    }
    void watchUtilisation(const QString &, QObject *owner, std::function<void(const Utilisation &)> show) override
    {
        m_readers.append({owner, show});
    }
    void watchNodes(QObject *, std::function<void(const Listing<NodeState> &)> show) override { m_showNodes = show; }
    void listPods(const QString &, bool, QObject *, Callback<QList<NodePod>>) override {}
    void fetchNeeds(const JobRef &, QObject *, Callback<QList<PodGroupNeeds>>) override {}

    QList<std::pair<QPointer<QObject>, std::function<void(const Utilisation &)>>> m_readers;
    std::function<void(const Listing<NodeState> &)> m_showNodes;
};

/// A program that watches for alerts, and can be stopped and started again on the same file.
struct AlertBench
{
    QTemporaryDir folder;
    ManualClock clock;
    AlertRules rules;
    std::shared_ptr<DictatedCluster> cluster = std::make_shared<DictatedCluster>();
    QMap<QString, Job> jobs;
    QStringList news;
    JobStore store;
    std::unique_ptr<AlertLog> log;
    std::unique_ptr<AlertWatch> watch;

    explicit AlertBench(const QList<AlertEvent> &events) : rules{events} {}

    [[nodiscard]] qint64 now() const { return clock.secondsSinceEpoch(); }

    void start()
    {
        stop();
        log = std::make_unique<AlertLog>(folder.filePath("alerts"), "test", clock);
        QObject::connect(log.get(), &AlertLog::raised, log.get(),
                         [this](const Alert &alert) { news.append(nameOf(alert.event) + ' ' + alert.name); });
        watch = std::make_unique<AlertWatch>(AlertScope{cluster, "team", store, *log, rules});
        publish(jobs.values());
    }

    void stop()
    {
        watch.reset();
        store.clear();
    }

    void set(const QString &name, JobState state, const std::function<void(Job &)> &edit = {})
    {
        if (!jobs.contains(name))
            jobs[name] = {.id = "id-" + name, .name = name, .nameSpace = "team", .createdAt = now(), .context = "lab"};
        Job &job = jobs[name];
        job.progress.state = state;
        job.canBeSuspended = true;
        job.finishedAt = hasEnded(state) ? now() : 0;
        if (edit)
            edit(job);
        if (watch)
            publish({job});
    }

    void publish(const QList<Job> &changed, FeedStatus::State state = FeedStatus::Live)
    {
        JobBatch batch{.status = {state}};
        for (const Job &job : changed)
            batch.changed.push_back(std::make_shared<const Job>(job));
        store.apply(batch);
        pass({});
    }

    void pass(std::chrono::seconds time)
    {
        clock.advance(time);
        // Each piece of news takes two turns of the event loop.
        for (qsizetype turn = 0; turn < 3 * jobs.size() + 3; ++turn)
            QCoreApplication::processEvents();
    }

    [[nodiscard]] QStringList takeNews() { return std::exchange(news, {}); }
};

void giveGpus(Job &job, int count)
{
    job.gpus = count;
    job.replicas = {{.name = job.name + "-pod", .node = "n1", .progress = {JobState::Running}, .gpus = job.gpus}};
}

/// Each GPU has been idle for so many seconds, or works if that is negative.
Utilisation readingsOfPod(const QString &pod, const QList<qint64> &idleSeconds, qint64 at)
{
    Utilisation utilisation{.source = Utilisation::Exporters, .status = {FeedStatus::Live}, .readAt = at};
    for (const qint64 idle : idleSeconds) {
        utilisation.gpus.append({.node = "n1",
                                 .index = static_cast<int>(utilisation.gpus.size()),
                                 .nameSpace = "team",
                                 .pod = pod,
                                 .use = idle < 0 ? 90 : 0,
                                 .idleSeconds = std::max<qint64>(idle, 0)});
    }
    return utilisation;
}

NodeState gpuNodeWith(const QString &name, int healthyGpus)
{
    NodeState state;
    state.node.name = name;
    state.conditions = {{"Ready", "True"}};
    state.node.capacity.insert("nvidia.com/gpu", 8000);
    state.node.allocatable.insert("nvidia.com/gpu", qint64{healthyGpus} * 1000);
    return state;
}

} // namespace

class AlertsTest : public QObject
{
    Q_OBJECT

private slots:
    void whatEndedBeforeTheFirstStartIsNoNewsButWhatEndedSinceIs()
    {
        AlertBench bench({AlertEvent::JobFailed, AlertEvent::JobSucceeded});
        bench.set("old", JobState::Failed);
        bench.set("ahead", JobState::Failed, [](Job &job) { job.finishedAt += 30; });
        bench.set("live", JobState::Running);
        bench.set("meanwhile", JobState::Running);
        bench.start();
        bench.set("live", JobState::Failed);
        QCOMPARE(bench.takeNews(), QStringList{"JobFailed live"});

        bench.stop();
        bench.pass(1h);
        bench.set("meanwhile", JobState::Succeeded);
        bench.start();
        QCOMPARE(bench.takeNews(), QStringList{"JobSucceeded meanwhile"});
        bench.pass(std::chrono::days(100));
        bench.start();
        QCOMPARE(bench.takeNews(), QStringList());
    }

    void aFailureCountsFromItsPodsEndBeforeAndAfterTheVerdict()
    {
        AlertBench bench({AlertEvent::JobFailed});
        const auto withoutVerdict = [](Job &job) { job.replicas = {{.endedAt = std::exchange(job.finishedAt, 0)}}; };
        bench.set("before", JobState::Failed, withoutVerdict);
        bench.start();
        bench.pass(2s);
        bench.set("before", JobState::Failed);
        bench.stop();
        bench.set("meanwhile", JobState::Failed, withoutVerdict);
        bench.start();
        QCOMPARE(bench.takeNews(), QStringList{"JobFailed meanwhile"});
    }

    void onlyTheOwnersJobsCountIfThereIsOne()
    {
        AlertBench bench({AlertEvent::JobStarted, AlertEvent::JobFailed});
        bench.rules.owner = "me";
        bench.start();
        bench.pass(1s);
        bench.set("theirs", JobState::Failed);
        for (const JobState state : {JobState::Running, JobState::Starting, JobState::Running, JobState::Failed})
            bench.set("mine", state, [](Job &job) { job.owner = "me"; });
        QCOMPARE(bench.takeNews(), (QStringList{"JobStarted mine", "JobFailed mine"}));
    }

    void eachEndIsToldOnceWhereverTheRestartsFall()
    {
        forSeeds(25, [](Random &random) {
            AlertBench bench({AlertEvent::JobFailed, AlertEvent::JobSucceeded});
            bench.start();
            QStringList expected;
            for (int step = 0; step < 25; ++step) {
                bench.pass(std::chrono::seconds(1 + random.below(100)));
                const QString name = QString::number(random.below(8));
                const auto state = static_cast<JobState>(random.below(static_cast<int>(JobState::Deleting)));
                if (random.below(4) == 0) {
                    random.flip() ? bench.start() : bench.stop();
                } else if (!hasEnded(bench.jobs.value(name).progress.state)) {
                    bench.set(name, state);
                    if (hasEnded(state))
                        expected.append("Job" + nameOf(state) + ' ' + name);
                }
            }
            bench.start();
            QCOMPARE(bench.news, expected);
        });
    }

    void aWaitIsToldOnceAndCountsFromItsOwnBeginning()
    {
        AlertBench bench({AlertEvent::JobWaiting});
        bench.set("early", JobState::Pending);
        bench.set("resumed", JobState::Pending, [](Job &job) { job.past.wasInterrupted = true; });
        for (const QString run : {"lr-1", "lr-2"})
            bench.set(run, JobState::Queued, [](Job &job) { job.sweep = "lr"; });
        bench.pass(50min);
        bench.start();
        QCOMPARE(bench.takeNews(), QStringList());
        bench.pass(11min);
        bench.news.sort();
        QCOMPARE(bench.takeNews(), (QStringList{"JobWaiting early", "JobWaiting sweep/lr"}));

        bench.set("lr-1", JobState::Running);
        bench.set("early", JobState::Running);
        bench.pass(10s);
        bench.set("early", JobState::Pending);
        bench.pass(50min);
        QCOMPARE(bench.takeNews(), QStringList{"JobWaiting resumed"});
        bench.pass(11min);
        QCOMPARE(bench.takeNews(), QStringList{"JobWaiting early"});
        bench.start();
        bench.pass(2h);
        QCOMPARE(bench.takeNews(), QStringList());
    }

    void aStaleListRaisesNothing()
    {
        AlertBench bench({AlertEvent::JobWaiting});
        bench.set("a", JobState::Pending);
        bench.start();
        bench.publish({}, FeedStatus::Stale);
        bench.pass(3h);
        bench.set("a", JobState::Running);
        bench.pass(1min);
        QCOMPARE(bench.takeNews(), QStringList());
    }

    void idleGpusAreToldOnceEvenIfTheirSpellIsSeenAnew()
    {
        AlertBench bench({AlertEvent::GPUsIdle});
        const auto read = [&bench](const QList<qint64> &idleSeconds) {
            bench.pass(5s);
            bench.cluster->report(readingsOfPod("book-pod", idleSeconds, bench.now()));
            bench.pass(5s);
        };
        bench.set("cpu", JobState::Running);
        bench.start();
        QVERIFY(!bench.cluster->isRead());
        bench.set("book", JobState::Running, [](Job &job) { giveGpus(job, 2); });
        read({899, -1});
        QCOMPARE(bench.takeNews(), QStringList());
        read({915, -1});
        QCOMPARE(bench.takeNews(), QStringList{"GPUsIdle book"});
        QCOMPARE(bench.log->recent(1).first().alert.message, "1 of its 2 GPUs did no work in the last 15 m.");

        bench.pass(7h);
        bench.start();
        for (const QList<qint64> &idle : {QList<qint64>{}, {0, -1}, {1000, -1}, {-1, -1}, {1000, 1000}, {-1, -1}})
            read(idle);
        QCOMPARE(bench.takeNews(), QStringList());
        bench.pass(7h);
        read({1000, 1000});
        QCOMPARE(bench.takeNews(), QStringList{"GPUsIdle book"});
    }

    void aJobIsAllIdleOnlyOnEvidenceForEachGpu()
    {
        Job job{.name = "book", .nameSpace = "team", .progress = {JobState::Running}};
        giveGpus(job, 2);
        const Utilisation idle = readingsOfPod("book-pod", {7300, 7200}, 100'000);
        const auto isAllIdle = [&](const std::function<void(Utilisation &, Job &)> &edit) {
            Utilisation readings = idle;
            Job edited = job;
            edit(readings, edited);
            return IdlenessIndex(readings, 100'010).of(edited).isAllIdleFor(2h);
        };
        QVERIFY(isAllIdle([](Utilisation &, Job &) {}));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.gpus[1].idleSeconds = 7199; }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.gpus[1].use = 3; }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.gpus[1].use.reset(); }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.gpus.removeLast(); }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.gpus[1].isShared = true; }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.gpus[1].node = "another"; }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.gpus[1].nameSpace = "another"; }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.readAt -= 300; }));
        QVERIFY(!isAllIdle([](Utilisation &read, Job &) { read.status.state = FeedStatus::Stale; }));
        QVERIFY(!isAllIdle([](Utilisation &, Job &young) { young.replicas[0].startedAt = 99'000; }));
        QVERIFY(!isAllIdle([](Utilisation &, Job &shared) { shared.gpus = shared.replicas[0].gpus = 0.5; }));
        QVERIFY(!isAllIdle([](Utilisation &, Job &unseen) { unseen.replicas.clear(); }));
    }

    void aNodeIsToldOnceForEachIllness()
    {
        AlertBench bench({AlertEvent::NodeUnhealthy});
        const auto show = [&bench](const QList<NodeState> &nodes, std::chrono::seconds time = 10s) {
            bench.cluster->reportNodes(nodes);
            bench.pass(time);
        };
        bench.start();
        show({gpuNodeWith("a", 7), gpuNodeWith("b", 8)});
        QCOMPARE(bench.takeNews(), QStringList{"NodeUnhealthy a"});
        bench.start();
        bench.pass(1h);
        for (const int healthy : {6, 8, 7, 8})
            show({gpuNodeWith("a", healthy)});
        QCOMPARE(bench.takeNews(), QStringList());
        bench.pass(1h);
        show({gpuNodeWith("a", 7)});
        QCOMPARE(bench.takeNews(), QStringList{"NodeUnhealthy a"});

        show({gpuNodeWith("joins", 0), gpuNodeWith("never", 0)}, 10min);
        show({gpuNodeWith("joins", 8), gpuNodeWith("never", 0)}, 10min);
        QCOMPARE(bench.takeNews(), QStringList{"NodeUnhealthy never"});
    }
};

REGISTER_SUITE(AlertsTest);
#include "alertstest.moc"
