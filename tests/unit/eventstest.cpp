#include "models/curves/curvesync.h"
#include "models/rules/metrics/progress.h"
#include "tests/support/await.h"
#include "tests/support/eventfile.h"
#include "tests/support/localshell.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

class EventsTest : public QObject
{
    Q_OBJECT

    static QByteArray stepsOf(int first, int last, float value, double time)
    {
        QByteArray bytes;
        for (int step = first; step <= last; ++step)
            bytes += plainScalar("loss", step, value, time + step);
        return bytes;
    }

    static CurveSource sourceAt(const QString &name) { return {name, QDir::home().filePath(name)}; }

    QString sync(const CurveSource &source)
    {
        return errorOf(syncCurves(m_shell, *m_cache, {source}).and_then([](const QList<Result<void>> &each) {
            return each.first();
        }));
    }

    LocalShell m_shell;
    std::optional<CurveCache> m_cache;

private slots:
    void init() { m_cache.emplace(); }
    void cleanup() { m_cache.reset(); }

    void readsPlainAndTensorScalarsAndNothingElse()
    {
        EventParser parser;
        parser.feed(plainScalar("old", 1, 0.5F) + tensorScalar("new", 2, 1.5F, "scalars")
                    + tensorScalar("new", 3, std::numeric_limits<float>::infinity(), {})
                    + tensorScalar("text", 4, 9, "text") + tensorScalar("text", 5, 9, {}));
        const QHash<QString, ScalarPoints> expected{{"old", {{1000, 1, 0.5}}},
                                                    {"new", {{1000, 2, 1.5}, {1000, 3, qInf()}}}};
        QCOMPARE(parser.takePoints(), expected);
    }

    void aGrowingFileGivesEachPointOnceAndIsReadFromWhereItStopped()
    {
        forSeeds(5, [this](Random &random) {
            const CurveSource source = sourceAt(QString("grown-%1").arg(random.below(1 << 30)));
            const QByteArray whole =
                tensorScalar("loss", 0, 1, "scalars") + stepsOf(1, 400, 1, 1000) + tensorScalar("loss", 401, 1, {});
            m_shell.bytesRead = 0;
            for (qsizetype size = 0; size < whole.size();) {
                size += random.below(whole.size() / 3);
                writeFile(source.folder + "/events.out.tfevents.1", whole.left(size));
                QCOMPARE(sync(source), "");
            }
            const ScalarPoints points = m_cache->pointsOf(source.key, {".", "loss"});
            QCOMPARE(points.size(), 402);
            QCOMPARE(points.last().step, 401);
            QVERIFY(m_shell.bytesRead < whole.size() * 5 / 4);
        });
    }

    void aRestartTakesThePlaceOfTheStepsThatItRepeats()
    {
        const CurveSource source = sourceAt("restarted");
        writeFile("restarted/events.out.tfevents.9.first", stepsOf(0, 80, 2, 1000));
        writeFile("restarted/events.out.tfevents.10.second", stepsOf(50, 70, 1, 2000));
        writeFile("restarted/val/events.out.tfevents.9", stepsOf(0, 3, std::numeric_limits<float>::quiet_NaN(), 1000));
        QCOMPARE(sync(source), "");
        const ScalarPoints points = m_cache->pointsOf(source.key, {".", "loss"});
        QCOMPARE(points.size(), 71);
        QVERIFY(std::ranges::is_sorted(points, {}, &ScalarPoint::step));
        const QList<ScalarSummary> summaries = m_cache->summariesOf(source.key);
        QCOMPARE(std::tie(summaries[0].last, summaries[0].min, summaries[0].max, summaries[0].step),
                 std::tuple(1.0, 1.0, 2.0, 70LL));
        QCOMPARE(summaries[1].key.run, "val");
        QVERIFY(summaries[1].hasNan && !summaries[0].hasNan);
    }

    void forgetsAFileThatIsReplacedOrRemoved()
    {
        const CurveSource source = sourceAt("replaced");
        const QString path = writeFile("replaced/events.out.tfevents.1", stepsOf(0, 9, 2, 1000));
        QCOMPARE(sync(source), "");
        writeFile(path, stepsOf(0, 4, 1, 2000));
        QCOMPARE(sync(source), "");
        QCOMPARE(m_cache->summariesOf(source.key).value(0).max, 1);
        QFile::remove(path);
        QCOMPARE(sync(source), "");
        QVERIFY(m_cache->summariesOf(source.key).isEmpty());
    }

    void damageIsToldAndWhatCameBeforeItStays()
    {
        QByteArray bytes = stepsOf(0, 9, 1, 1000);
        bytes[bytes.size() / 2 + 20] ^= 1;
        writeFile("damaged/events.out.tfevents.1", bytes);
        VERIFY_CONTAINS(sync(sourceAt("damaged")), "is damaged at byte");
        QCOMPARE(m_cache->pointsOf("damaged", {".", "loss"}).size(), 5);
    }

    void aDamagedCacheIsBegunAfresh()
    {
        m_cache.reset();
        const QDir folder(QDir::home().filePath(".cache/gpuperch"));
        QVERIFY(!folder.entryList(QDir::Files).isEmpty());
        for (const QString &name : folder.entryList(QDir::Files))
            writeFile(folder.filePath(name), QByteArray(8192, 'x'));
        m_cache.emplace();
        writeFile("afresh/events.out.tfevents.1", stepsOf(0, 9, 1, 1000));
        QCOMPARE(sync(sourceAt("afresh")), "");
        QCOMPARE(m_cache->pointsOf("afresh", {".", "loss"}).size(), 10);
    }

    void findsProgressInBars()
    {
        QCOMPARE(progressInOutput(
                     "\r 10%|█   | 10/100 [00:01<00:09, 9it/s]\r 42%|██  | 42/100 [00:05<01:07, 8it/s, loss=1]"),
                 StepProgress({42, 100, 67}));
        QCOMPARE(progressInOutput("Epoch 3/10:  50%|██  | 50/100 [00:10<00:10, 5it/s]"),
                 StepProgress({250, 1000, 150}));
        QCOMPARE(progressInOutput(" 20%|█ | 2/10 [02:00<08:00, 60s/it]\n\r 90%|██| 90/100 [00:54<00:06, 2it/s]\x1b[A"),
                 StepProgress({2, 10, 480}));
        QCOMPARE(progressInOutput("100%|██| 5/5 [00:01<00:00, 5it/s]\naccuracy 42% on 3/4"), std::nullopt);
    }

    void findsProgressInSteps()
    {
        QCOMPARE(totalStepsIn({"python", "train.py", "--warmup-steps", "10", "--max_steps=2_000"}), 2000);
        QCOMPARE(totalStepsIn({"python", "train.py", "--eval-steps", "10"}), 0);
        // The hour between steps 20 and 30 was a suspension.
        QCOMPARE(progressOfCurve({{0, 0, 1}, {5, 10, 1}, {10, 20, 1}, {3610, 30, 1}, {3615, 40, 1}}, 100),
                 StepProgress({40, 100, 30}));
        QCOMPARE(progressOfCurve({{0, 500, 1}}, 100), std::nullopt);
    }
};

REGISTER_SUITE(EventsTest);
#include "eventstest.moc"
