#include "base/plainlog.h"
#include "models/domain/cluster.h"
#include "models/operations/historyrecorder.h"
#include "models/storage/keptlog.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QPointer>
#include <QTemporaryDir>
#include <QTest>

#include <set>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// The test answers each request for a log, in any order.
struct ClusterOfLogs : Cluster, Logs
{
    explicit ClusterOfLogs(const QString &context = "lab") : Cluster(context) {}

    struct Request
    {
        QString replica;
        QPointer<QObject> owner;
        Callback<QByteArray> done;
    };

    QList<Request> requests;

    /// Returns the replica that was asked for.
    QString answer(const Result<QByteArray> &log, qsizetype position = 0)
    {
        if (!eventually([&] { return requests.size() > position; }, 1))
            return {};
        const Request request = requests.takeAt(position);
        if (request.owner)
            request.done(log);
        return request.replica;
    }

    void tail(const QString &, const Replica &replica, int, QObject *owner, Callback<QByteArray> done) override
    {
        requests.append({replica.name, owner, done});
    }

    LogStream *open(const JobRef &, const LogQuery &, QObject *) override { qFatal("Not for the history."); }
    [[nodiscard]] QString defaultNamespace() const override { return {}; }
    void fetchSiteDefaults(const QString &, QObject *, Callback<SiteDefaults>) override {}
    void fetchUser(QObject *, Callback<QString>) override {}
    Jobs &jobs() override { qFatal("Not for the history."); }
    Logs *logs() override { return this; }
};

/// With one pod, named "pod".
Job ownJob(const QString &name, JobState state, Reason reason = Reason::None, qint64 finishedAt = 100)
{
    const Progress progress{state, reason, nameOf(reason)};
    return {.id = name,
            .name = name,
            .progress = progress,
            .owner = "me",
            .replicas = {{.name = "pod", .progress = progress}},
            .finishedAt = hasEnded(state) ? finishedAt : 0,
            .context = "lab"};
}

Job withoutPods(Job job)
{
    job.replicas.clear();
    return job;
}

HistoryEntry entryEndedAt(qint64 finishedAt)
{
    return HistoryEntry::of(ownJob(QString::number(finishedAt), JobState::Failed, Reason::None, finishedAt));
}

QString onlyFileIn(const QTemporaryDir &folder)
{
    return QDir(folder.path()).entryInfoList(QDir::Files).value(0).filePath();
}

struct RecorderBench
{
    QTemporaryDir folder;
    History history{folder.path(), 5};
    JobStore store;
    std::shared_ptr<ClusterOfLogs> cluster = std::make_shared<ClusterOfLogs>();
    HistoryRecorder recorder{store, history};

    explicit RecorderBench(const QList<Job> &jobs, const QString &user = "me")
    {
        recorder.follow(cluster, user);
        show(jobs);
    }

    void show(const QList<Job> &jobs, const QStringList &removedIds = {})
    {
        JobBatch batch{.removedIds = removedIds, .status = {FeedStatus::Live}};
        for (const Job &job : jobs)
            batch.changed.push_back(std::make_shared<const Job>(job));
        store.apply(batch);
    }

    /// Gives every request this answer, and returns how many there were.
    int settle(const QByteArray &log = {})
    {
        int answered = 0;
        const auto isSettled = [&] {
            for (; !cluster->requests.isEmpty(); ++answered)
                cluster->answer(log);
            return recorder.isIdle();
        };
        return eventually(isSettled, 1) ? answered : -1;
    }

    [[nodiscard]] HistoryEntry saved(const QString &id) const
    {
        return history.find("lab", id).value_or(HistoryEntry());
    }
};

} // namespace

class HistoryTest : public QObject
{
    Q_OBJECT

private slots:
    void aKeptLogReadsBackHoweverItWasCut()
    {
        forSeeds(30, [](Random &random) {
            const QTemporaryDir folder;
            QList<LogPiece> pieces;
            QByteArrayList lines;
            for (int line = 1 + random.below(20); line > 0; --line) {
                lines.append(QByteArray("12 \r\xff\0 x", 8).left(random.below(9)) + '\n');
                const qsizetype cut = random.below(static_cast<int>(lines.last().size()));
                if (cut > 0)
                    pieces.append({{}, lines.last().first(cut), lines.size()});
                pieces.append({{}, lines.last().sliced(cut), lines.size()});
            }
            // The second copy replaces the first.
            for (int copy = 0; copy < 2; ++copy) {
                KeptLogFile file(folder.path(), {.pod = "a", .container = "main", .isMain = true});
                const qsizetype split = random.below(static_cast<int>(pieces.size()));
                QVERIFY(file.add(pieces.first(split)) && file.add(pieces.sliced(split)));
            }
            const int tail = random.below(static_cast<int>(lines.size()));
            QCOMPARE(logText(*readKeptLog(folder.path(), {})), lines.join());
            QCOMPARE(logText(*readKeptLog(folder.path(), {.tailLines = tail})), lines.last(tail).join());
        });
    }

    void aKeptLogStaysUntilTheHistoryIsCleared()
    {
        const QTemporaryDir folder;
        History history(folder.path(), 2);
        const HistoryEntry oldest = entryEndedAt(1);
        history.record(oldest);
        KeptLogFile file(history.keptLogFolder(oldest.job.context, oldest.job.id), {.isMain = true});
        QVERIFY(file.add({{{}, "days of work\n", 1}}));
        for (qint64 time = 2; time < 9; ++time)
            history.record(entryEndedAt(time));
        QCOMPARE(history.list().size(), 3);
        QVERIFY(history.hasKeptLog(oldest));
        history.clear();
        QVERIFY(!history.hasKeptLog(oldest));
    }

    void keepsWhatATerminalWouldShow_data()
    {
        QTest::addColumn<QByteArray>("output");
        QTest::addColumn<QString>("plain");
        QTest::newRow("colours") << QByteArray("\033[1;31merror\033[0m\033(B\tx\n") << "error\tx";
        QTest::newRow("a progress bar") << QByteArray("a\r\n\r10%\r55%\r\033[K\nb") << "a\n55%\nb";
        QTest::newRow("backspaces") << QByteArray("1/9\b\b\b\b2/9") << "2/9";
        QTest::newRow("a link") << QByteArray("\033]8;;file:///x\033\\here\033]8;;\a") << "here";
        QTest::newRow("cut off") << QByteArray("a\033]0;title\nb\033[3") << "a\nb";
        QTest::newRow("a zero byte") << QByteArray("a\0b", 3) << "ab";
    }

    void keepsWhatATerminalWouldShow()
    {
        QFETCH(const QByteArray, output);
        QFETCH(const QString, plain);
        QCOMPARE(plainLog(output), plain);
    }

    void anyOutputBecomesBoundedPlainText()
    {
        forSeeds(40, [](Random &random) {
            QByteArray output;
            for (int piece = 0; piece < 12; ++piece)
                output += random.awkwardText().toUtf8() + char(random.below(256)) + (random.flip() ? "\033[" : "");
            const QString plain = plainLog(output.repeated(random.flip() ? 1 : 1500) + "\nlast");
            QVERIFY(plain.toUtf8().size() <= maxSavedLogBytes);
            QVERIFY(plain.endsWith("last"));
            QVERIFY(!plain.contains(QRegularExpression("[^\\P{Cc}\\n\\t]")));
        });
        QCOMPARE(plainLog(QByteArray("€").repeated(30'000)), QString("€").repeated(maxSavedLogBytes / 3));
    }

    void anyEntryComesBackFromAPrivateFile()
    {
        forSeeds(30, [](Random &random) {
            const QTemporaryDir folder;
            const auto text = [&random] { return random.awkwardText(); };
            HistoryEntry entry{{text(), text(), "../" + text(), text(), text()}, text(), 0.5, JobState::Succeeded};
            entry.reason = entry.message = entry.evidence = text();
            entry.log = {text(), plainLog(text().toUtf8())};
            History(folder.path()).record(entry);

            const History reopened(folder.path());
            QCOMPARE(reopened.find(entry.job.context, entry.job.id), entry);
            QVERIFY(!reopened.find(entry.job.context + 'x', entry.job.id));
            QCOMPARE(QFile::permissions(onlyFileIn(folder)),
                     QFile::ReadOwner | QFile::WriteOwner | QFile::ReadUser | QFile::WriteUser);
        });
    }

    void keepsTheNewestWhicheverProgramWrites()
    {
        forSeeds(10, [](Random &random) {
            const QTemporaryDir folder;
            History one(folder.path(), 4);
            History other(folder.path(), 4);
            std::set<qint64, std::greater<>> times;
            for (int count = 0; count < 12; ++count)
                (random.flip() ? one : other).record(entryEndedAt(*times.insert(1 + random.below(30)).first));
            QVERIFY(std::ranges::equal(one.list(), QList<qint64>(times.begin(), times.end()).mid(0, 4), {},
                                       &HistoryEntry::finishedAt));
        });
    }

    void leavesAloneALaterVersion()
    {
        const QTemporaryDir folder;
        History history(folder.path(), 1);
        history.record(entryEndedAt(1));
        const QString path = onlyFileIn(folder);
        const QByteArray bytes = readFile(path).replace(json("'version': 1"), json("'version': 2"));
        writeFile(path, bytes);
        QVERIFY(history.list().isEmpty());
        QVERIFY(!history.isMissing(entryEndedAt(1)));
        for (const qint64 time : {1, 2, 3})
            history.record(entryEndedAt(time));
        history.clear();
        QCOMPARE(readFile(path), bytes);
    }

    void setsAsideWhatItWouldMisreadAndSaysSoOnce()
    {
        const QTemporaryDir folder;
        History history(folder.path());
        QStringList told;
        connect(&history, &History::foundDamage, this, [&told](const QString &message) { told.append(message); });
        history.record(entryEndedAt(1));
        const QString path = onlyFileIn(folder);
        const QList<std::array<QByteArray, 3>> damages{{"}", "", ".damaged"},
                                                       {"'finishedAt': 1", "'finishedAt': '1'", ".damaged-2"},
                                                       {"'log'", "'logs'", ".damaged-3"}};
        for (const auto &[right, wrong, suffix] : damages) {
            const QByteArray bytes = readFile(path).replace(json(right), json(wrong));
            writeFile(path, bytes);
            QVERIFY(history.list().isEmpty());
            history.record(entryEndedAt(1));
            QCOMPARE(history.list().size(), 1);
            QCOMPARE(std::exchange(told, {}), QStringList{"A damaged file was set aside as " + path + suffix + '.'});
            QCOMPARE(readFile(path + suffix), bytes);
        }
    }

    void reportsAFailureToWrite()
    {
        History history(writeFile("not-a-folder", {}) + "/history");
        QString reported;
        connect(&history, &History::writeFailed, this, [&reported](const Error &error) { reported = error.message; });
        history.record(entryEndedAt(1));
        VERIFY_CONTAINS(reported, "not-a-folder");
    }

    void savesTheFailedReplicasLogAndOutlastsItsPods()
    {
        RecorderBench bench({ownJob("a", JobState::Running)});
        QCOMPARE(bench.settle(), 0);
        Job failed = ownJob("a", JobState::Failed, Reason::OutOfMemory);
        failed.replicas.prepend({.name = "bystander", .progress = {JobState::Running}});
        bench.show({failed});
        QCOMPARE(bench.saved("a").reason, "OutOfMemory");
        QCOMPARE(bench.cluster->answer("\033[31mKilled\n"), "pod");

        for (const Reason vaguer : {Reason::None, Reason::ExitCode}) {
            bench.show({withoutPods(ownJob("a", JobState::Failed, vaguer))});
            QCOMPARE(bench.settle(), 0);
        }
        bench.show({ownJob("a", JobState::Deleting)});
        bench.show({}, {"a"});
        bench.settle();
        const HistoryEntry entry = bench.saved("a");
        QCOMPARE(entry.stateText() + ' ' + entry.message + ' ' + entry.log.text, "Failed OutOfMemory Killed");
    }

    void catchesTheLogOfPodsOnTheirWayOut()
    {
        RecorderBench bench({ownJob("late", JobState::Running), ownJob("gone", JobState::Running),
                             ownJob("paused", JobState::Running), ownJob("waiting", JobState::Pending)});
        bench.show({withoutPods(ownJob("late", JobState::Pending))});
        bench.settle("step 9");
        QVERIFY(bench.history.list().isEmpty());
        bench.show({withoutPods(ownJob("late", JobState::Failed, Reason::DeadlineExceeded)),
                    withoutPods(ownJob("paused", JobState::Suspended))},
                   {"gone", "waiting"});
        QCOMPARE(bench.settle("bye"), 2);
        QCOMPARE(bench.saved("late").log.text, "step 9");
        QCOMPARE(bench.saved("paused").log.text, "bye");
        QCOMPARE(bench.saved("gone").stateText() + ' ' + bench.saved("gone").log.text, "Deleted bye");
        QCOMPARE(bench.history.list().size(), 3);
    }

    void keepsTheFullerLogInWhateverOrderRepliesCome()
    {
        for (const QByteArray last : {"", "unable to retrieve container logs", "1\n2\n3\n4"}) {
            for (const qsizetype first : {0, 1}) {
                RecorderBench bench({ownJob("a", JobState::Running)});
                bench.settle();
                bench.show({ownJob("a", JobState::Starting)});
                bench.show({ownJob("a", JobState::Failed)});
                const QByteArrayList logs{"1\n2\n3", last};
                bench.cluster->answer(logs[first], first);
                bench.cluster->answer(logs[1 - first]);
                QCOMPARE(bench.saved("a").log.text, last.startsWith('1') ? last : logs[0]);
            }
        }
    }

    void catchesUpOnceAndOnlyWithWhatWillStay()
    {
        QList<Job> jobs;
        for (int time = 1; time <= 9; ++time)
            jobs.append(ownJob(QString::number(time), JobState::Succeeded, Reason::None, time));
        jobs.last().owner = "somebody else";
        RecorderBench bench(jobs, {});
        QCOMPARE(bench.settle(), 0);
        bench.history.record(entryEndedAt(50));
        bench.recorder.follow(bench.cluster, "me");
        QVERIFY(eventually([&bench] { return bench.cluster->requests.size() == 3; }));
        QCOMPARE(bench.settle("done"), 4);
        QCOMPARE(bench.history.list().value(1).job.name, "8");

        for (const bool isCleared : {false, true}) {
            if (isCleared)
                bench.history.clear();
            bench.store.clear();
            bench.show(jobs);
            QCOMPARE(bench.settle(), 0);
            QCOMPARE(bench.history.list().size(), isCleared ? 0 : 5);
        }
    }

    void filesNothingUnderTheNextCluster()
    {
        RecorderBench bench({ownJob("a", JobState::Running)});
        bench.show({ownJob("a", JobState::Failed)});
        bench.recorder.follow(std::make_shared<ClusterOfLogs>("other"), "me");
        bench.store.clear();
        bench.settle("late");
        QCOMPARE(bench.history.list().size(), 1);
        QCOMPARE(bench.history.list().first().job.context, "lab");
    }
};

REGISTER_SUITE(HistoryTest);
#include "historytest.moc"
