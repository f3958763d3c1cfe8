#include "models/usage/usagerecorder.h"

#include "models/domain/accessreview.h"
#include "models/domain/cluster.h"
#include "models/usage/usagereport.h"
#include "tests/support/await.h"
#include "tests/support/manualclock.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QSignalSpy>
#include <QTemporaryDir>

using namespace gpuperch;
using namespace gpuperch::test;
using namespace std::chrono_literals;

class UsageRecorderTest : public QObject
{
    Q_OBJECT

    /// In a sleep the date moves on, and timers do not.
    struct SleepyClock final : Clock
    {
        ManualClock awake;
        qint64 slept = 0;

        [[nodiscard]] std::chrono::milliseconds elapsed() const override { return awake.elapsed(); }
        [[nodiscard]] qint64 secondsSinceEpoch() const override { return awake.secondsSinceEpoch() + slept; }
        void callAfter(std::chrono::milliseconds delay, QObject *owner, std::function<void()> call) override
        {
            awake.callAfter(delay, owner, std::move(call));
        }
    };

    /// Its jobs are put straight into the store. It reports a reading when the test says so.
    struct GaugedCluster final : Cluster, Telemetry, AccessReview, UsageHistory
    {
        QString address = "here";
        std::function<void()> onReplaced;
        QList<std::pair<QPointer<QObject>, std::function<void(const Utilisation &)>>> readers;

        GaugedCluster() : Cluster("here") {}
        [[nodiscard]] QString defaultNamespace() const override { return {}; }
        void fetchSiteDefaults(const QString &, QObject *, Callback<SiteDefaults>) override {}
        void fetchUser(QObject *, Callback<QString>) override {}
        Jobs &jobs() override { qFatal("The recorder has a store."); }
        AccessReview *accessReview() override { return this; }
        void fetchDenialReasons(const QString &, QObject *, Callback<DenialReasons>) override {}
        void findRefusing(UserAction, const QStringList &, QObject *, Callback<QStringList>) override {}
        void watchUser(QObject *, std::function<void()> onChange) override { onReplaced = onChange; }
        UsageHistory *usageHistory() override { return this; }
        void identify(QObject *owner, Callback<ClusterIdentity> done) override
        {
            QMetaObject::invokeMethod(owner, [this, done] { done(ClusterIdentity{address}); }, Qt::QueuedConnection);
        }
        void watchModels(QObject *, std::function<void(const NodeModels &)> show) override
        {
            show({.status = {FeedStatus::Live}});
        }
        void fetchHistory(const QString &, const Period &, QObject *, Callback<PodHistory>) override {}
        Telemetry *telemetry() override { return this; }
        void watchUtilisation(const QString &, QObject *owner, std::function<void(const Utilisation &)> show) override
        {
            readers.emplace_back(owner, show);
        }
    };

    struct Scene
    {
        QTemporaryDir folder;
        QString path = folder.filePath("usage.sqlite");
        SleepyClock clock;
        const qint64 start = clock.secondsSinceEpoch();
        std::shared_ptr<GaugedCluster> cluster = std::make_shared<GaugedCluster>();
        JobStore store;
        std::array<std::unique_ptr<UsageRecorder>, 2> recorders;

        Scene() { store.apply({.status = {FeedStatus::Live}}); }
        void record(size_t which = 0)
        {
            recorders.at(which).reset();
            recorders.at(which) = std::make_unique<UsageRecorder>(cluster, store, JobScope(), path, clock);
            QCoreApplication::processEvents();
        }
        void put(const QString &name, qint64 from, qint64 to = 0, double gpus = 1)
        {
            const Replica pod{
                .name = name, .gpus = gpus, .startedAt = start + from, .endedAt = to == 0 ? 0 : start + to};
            store.apply(
                {{std::make_shared<Job>(Job{.id = name, .nameSpace = "a", .replicas = {pod}})}, {}, store.status()});
        }
        void remove(const QString &name) { store.apply({{}, {name}, store.status()}); }
        void pass(std::chrono::seconds span)
        {
            for (; span > 0s; span -= 5s) {
                clock.awake.advance(std::min(span, 5s));
                QCoreApplication::processEvents();
            }
        }
        [[nodiscard]] qint64 elapsed() const { return clock.secondsSinceEpoch() - start; }
        [[nodiscard]] UsageReport written() const
        {
            const qint64 now = clock.secondsSinceEpoch();
            return usageReportOf({.period = {start, now}, .now = now + 1000, .cluster = {cluster->address}},
                                 {UsageKey::Team}, path)
                .value();
        }
        [[nodiscard]] UsageReport finished()
        {
            recorders = {};
            return written();
        }
    };

    static qint64 secondsOf(double hours) { return qRound64(hours * 3600); }

private slots:
    void aSleepInventsNoHours()
    {
        Scene scene;
        scene.record();
        scene.put("vanishes", 0);
        scene.put("stays", 0, 0, 10);
        scene.pass(60s);
        scene.clock.slept = 10'000;
        // The list still says that it is live, and the first pod is still in it.
        scene.pass(45s);
        scene.remove("vanishes");
        scene.pass(135s);
        const UsageReport report = scene.finished();
        QCOMPARE(secondsOf(report.total.gpuHours), 60 + 10 * 10'240);
        QCOMPARE(report.unobserved, (QList<Period>{{scene.start + 60, scene.start + 10'165}}));
    }

    void aLongListLosesNoChangeWhileItIsTallied()
    {
        Scene scene;
        for (int job = 0; job < 3000; ++job)
            scene.put(QString::number(job), 0, 10);
        scene.pass(20s);
        scene.record();
        scene.put("meanwhile", 5, 12);
        bool isWritten = false;
        connect(scene.recorders[0].get(), &UsageRecorder::recorded, [&isWritten] { isWritten = true; });
        QVERIFY(eventually([&] { return scene.pass(1s), isWritten; }));
        QCOMPARE(secondsOf(scene.finished().total.gpuHours), 3000 * 10 + 7);
    }

    void anOutageInventsNoHours()
    {
        Scene scene;
        scene.record();
        scene.put("vanishes", 0);
        scene.put("ends", 0, 0, 10);
        scene.pass(30s);
        scene.store.apply({.status = {FeedStatus::Stale, Error()}});
        scene.pass(600s);
        scene.remove("vanishes");
        scene.put("ends", 0, 400, 10);
        scene.store.apply({.status = {FeedStatus::Live}});
        scene.pass(30s);
        const UsageReport report = scene.finished();
        QCOMPARE(secondsOf(report.total.gpuHours), 30 + 4000);
        QCOMPARE(report.unobserved, (QList<Period>{{scene.start + 30, scene.start + 630}}));
    }

    void aContextThatComesToNameAnotherClusterStartsOtherAccounts()
    {
        Scene scene;
        scene.record();
        scene.put("old", 0);
        scene.pass(60s);
        scene.cluster->address = "there";
        scene.cluster->onReplaced();
        // The first cluster's job stays in the list until the second has answered.
        scene.pass(30s);
        scene.remove("old");
        scene.put("new", 70, 0, 10);
        scene.pass(30s);
        QCOMPARE(secondsOf(scene.finished().total.gpuHours), 500);
        scene.cluster->address = "here";
        QCOMPARE(secondsOf(scene.written().total.gpuHours), 60);
    }

    void aListWithoutPodsObservesNothing()
    {
        Scene scene;
        scene.store.apply({.status = {FeedStatus::Live, Error{Error::Forbidden}}});
        scene.record();
        scene.pass(120s);
        QCOMPARE(secondsOf(scene.finished().total.unobservedHours), 120);
    }

    void aPodKeepsItsTimeWhenItsOwnTimesChange()
    {
        Scene scene;
        scene.record();
        scene.put("slow", 0);
        scene.pass(40s);
        // Its node takes it late, and is then lost, so that only an init container has an end.
        scene.put("slow", 35);
        scene.pass(560s);
        scene.put("slow", 35, 45);
        QCOMPARE(secondsOf(scene.finished().total.gpuHours), 600);
    }

    void twoRecordersCountReadingsOnce()
    {
        Scene scene;
        scene.put("half", 0, 0, 2);
        scene.record(0);
        scene.record(1);
        for (int round = 0; round <= 20; ++round) {
            const GpuReading busy{.nameSpace = "a", .pod = "half", .use = 90};
            const GpuReading idle{.index = 1, .nameSpace = "a", .pod = "half", .use = 0};
            for (const auto &[owner, show] : scene.cluster->readers) {
                if (owner)
                    show({.status = {FeedStatus::Live},
                          .readAt = scene.clock.secondsSinceEpoch(),
                          .gpus = {busy, idle}});
            }
            scene.pass(15s);
        }
        const UsageLine total = scene.finished().total;
        QCOMPARE(secondsOf(total.gpuHours), 630);
        QCOMPARE(secondsOf(total.busyHours), 300);
        QCOMPARE(secondsOf(total.idleHours), 300);
    }

    void restartsNeitherLoseNorDoubleTime()
    {
        for (const quint32 seed : {1U, 2U, 3U}) {
            QRandomGenerator random(seed);
            Scene scene;
            // Midnight passes on the way.
            scene.clock.slept = 86'400 - scene.start % 86'400 - 900;
            scene.record(0);
            scene.record(1);
            QMap<QString, qint64> running;
            qint64 expected = 0;
            for (int step = 0; step < 60; ++step) {
                // The names come again, as a StatefulSet's do.
                const QString name = QString::number(random.bounded(5));
                if (!running.contains(name)) {
                    scene.put(name, running[name] = scene.elapsed());
                } else {
                    expected += scene.elapsed() - running[name];
                    if (random.bounded(2) == 0)
                        scene.put(name, running[name], scene.elapsed());
                    scene.remove(name);
                    running.remove(name);
                }
                scene.pass(std::chrono::seconds(random.bounded(3, 60)));
                if (random.bounded(4) == 0)
                    scene.record(random.bounded(2));
            }
            for (const qint64 from : std::as_const(running))
                expected += scene.elapsed() - from;
            QCOMPARE(secondsOf(scene.finished().total.gpuHours), expected);
        }
    }

    void writesLaterWhatItCouldNotWrite()
    {
        Scene scene;
        QVERIFY(QDir().mkpath(scene.path));
        scene.record();
        const QSignalSpy warnings(scene.recorders[0].get(), &UsageRecorder::warned);
        scene.put("brief", 0);
        scene.pass(20s);
        scene.remove("brief");
        QVERIFY(eventually([&] { return scene.pass(15s), !warnings.isEmpty(); }));
        VERIFY_CONTAINS(warnings[0][0].toString(), "Cannot open");
        scene.pass(60s);
        QVERIFY(QDir().rmdir(scene.path));
        const QSignalSpy writes(scene.recorders[0].get(), &UsageRecorder::recorded);
        QVERIFY(eventually([&] { return scene.pass(15s), !writes.isEmpty(); }));
        QVERIFY(!scene.recorders[0]->trouble());
        QCOMPARE(secondsOf(scene.finished().total.gpuHours), 20);
    }

    void setsADamagedLedgerAside()
    {
        Scene scene;
        writeFile(scene.path, QByteArray(5000, 'x'));
        scene.record();
        scene.put("brief", 0);
        scene.pass(20s);
        scene.remove("brief");
        QVERIFY(eventually([&] { return scene.recorders[0]->trouble().has_value(); }));
        VERIFY_CONTAINS(scene.recorders[0]->trouble()->message, "set aside");
        QCOMPARE(secondsOf(scene.finished().total.gpuHours), 20);
        QCOMPARE(readFile(scene.path + ".damaged").size(), 5000);
    }
};

REGISTER_SUITE(UsageRecorderTest);

#include "usagerecordertest.moc"
