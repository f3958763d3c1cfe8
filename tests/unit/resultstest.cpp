#include "models/results/comparison.h"
#include "models/results/runchoice.h"
#include "models/results/runscan.h"
#include "models/rules/input/outputnote.h"
#include "models/tables/resultstablemodel.h"
#include "tests/support/await.h"
#include "tests/support/localshell.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QAbstractItemModelTester>
#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

class ResultsTest : public QObject
{
    Q_OBJECT

    using Texts = QMap<QString, QString>;

    static Run runOf(const QString &name, qint64 startedAt, const Texts &params = {}, std::optional<double> loss = {})
    {
        Run run{.record = {.name = name},
                .folder = QString("/d/runs/%1/20260101-%2-abcdef").arg(name).arg(startedAt, 6, 10, QChar('0')),
                .times = {startedAt},
                .params = params};
        if (loss)
            run.metrics = metricsFrom({{{".", "loss"}, *loss, *loss, 9, 10, 0, std::isnan(*loss)}});
        return run;
    }

    static QStringList namesIn(const QList<Run> &runs)
    {
        QStringList names;
        std::ranges::transform(runs, std::back_inserter(names), &Run::name);
        return names;
    }

private slots:
    void parametersComeFromVariablesAndOptions()
    {
        QCOMPARE(paramsOf({"python", "t.py", "--lr", "3e-4", "--bias=-1", "--fast", "--layers", "2", "4",
                           "model.depth=3", "--api-key", "hunter2"},
                          {{"SEED", "1"}}),
                 Texts({{"SEED", "1"},
                        {"lr", "3e-4"},
                        {"bias", "-1"},
                        {"fast", "true"},
                        {"layers", "2 4"},
                        {"model.depth", "3"},
                        {"api-key", "REDACTED"}}));
        QCOMPARE(paramsOf({"t.py", "--lr=$(LR)"}, {{"LR", "0.1"}}).value("lr"), "0.1");
        QCOMPARE(paramsOf({"sh", "-c", "cd src && python t.py --lr $LR --note 'a b' >log"}, {{"LR", "0.1"}}),
                 Texts({{"LR", "0.1"}, {"lr", "0.1"}, {"note", "a b"}}));
    }

    void secretOptionsAreHidden()
    {
        QCOMPARE(withSecretOptionsHidden({"t.py", "--api-key", "a", "--max-tokens", "5", "--token=$(T)",
                                          "wandb.password=b", "", "x --hf-token 'c d' y"}),
                 QStringList({"t.py", "--api-key", "REDACTED", "--max-tokens", "5", "--token=$(T)",
                              "wandb.password=REDACTED", "", "x --hf-token REDACTED y"}));
    }

    void onlyParametersThatDifferAreColumns()
    {
        QList<Run> runs{runOf("a", 1, {{"LR", "1"}, {"lr", "1"}, {"same", "x"}}),
                        runOf("b", 2, {{"LR", "2"}, {"lr", "2"}, {"same", "x"}, {"new", "y"}})};
        runs[0].record.variables = {{"LR", "1"}};
        QCOMPARE(differingParams(runs), QStringList({"LR", "new"}));
    }

    void subRunsAreToldApartAndVersionsCountTogether()
    {
        const auto metrics = metricsFrom({{{"train", "loss"}, 1},
                                          {{"validation", "loss"}, 2},
                                          {{"train", "lr"}, 3},
                                          {{"version_0", "acc"}, 0.9, 0.1, 0.95, 50, 100},
                                          {{"version_1", "acc"}, 0.8, 0.7, 0.8, 90, 200}});
        QCOMPARE(metrics.keys(),
                 QStringList({"acc", "lr", "train/loss", "validation/loss", "version_0/acc", "version_1/acc"}));
        QCOMPARE(metrics["acc"].last, 0.8);
        QCOMPARE(bestOf(metrics["acc"]), 0.95);
    }

    void nanAndMissingValuesSortLast()
    {
        QList<Run> runs{runOf("none", 1), runOf("nan", 2, {}, qQNaN()), runOf("high", 3, {}, 10),
                        runOf("low", 4, {}, 9)};
        sortByMetric(runs, "loss");
        QCOMPARE(namesIn(runs), QStringList({"low", "high", "nan", "none"}));
        QVERIFY(runs[2].hasDiverged() && !runs[0].hasDiverged());
    }

    void aNameMeansTheNewestRunAndASweepItsLatestRuns()
    {
        QList<Run> runs{runOf("s-1", 1), runOf("s-2", 1), runOf("s-2", 5), runOf("s-3", 5)};
        for (Run &run : runs)
            std::tie(run.record.sweep, run.record.sweepMark) = std::pair("s", QString::number(run.times.startedAt));
        QCOMPARE(runsMeantBy("s-2", runs).size(), 1);
        QCOMPARE(runsMeantBy("s-2", runs).first().times.startedAt, 5);
        QCOMPARE(runsMeantBy(runs[1].id(), runs).value(0).times.startedAt, 1);
        QStringList names = namesIn(runsMeantBy("sweep/s", runs));
        names.sort();
        QCOMPARE(names, QStringList({"s-2", "s-3"}));
    }

    void gpuHoursCountTheTimeOnANode()
    {
        // It waited three hours, pulled its image for one, and ran for two.
        const RunTimes times = runTimesFrom({{{}, "start 10800 14400 4\nend 21600 0\n", 57600}});
        QCOMPARE(times.gpuHours, 12);
        QCOMPARE(times.seconds, 7200);
        QCOMPARE(times.outcome, RunTimes::Succeeded);
        const RunTimes resumed = runTimesFrom({{{}, "start 100 100 1\nseen 3700\nstart 90000 90000 1\nend 93600 3\n"}});
        QCOMPARE(resumed.gpuHours, 2);
        QCOMPARE(resumed.outcome, RunTimes::Failed);
    }

    void aScanFindsOnlyTheNamespacesRunsAndTellsOfNewerFormats()
    {
        const QString stamp = "/20260101-000000-abcdef/.gpuperch/";
        writeFile("runs/mine" + stamp + "run.json", readFile(sourcePath("tests/samples/run-v1.json")));
        writeFile("runs/mine" + stamp + "attempts", "start 10 20 1\nend 50 0\n");
        writeFile("runs/theirs" + stamp + "run.json", json("{'version': 1, 'name': 'theirs', 'namespace': 'other'}"));
        writeFile("runs/newer" + stamp + "run.json", json("{'version': 99, 'name': 'newer'}"));
        writeFile("runs/Jan01_host/events.out.tfevents.1", "x");
        LocalShell shell;
        const QList<Run> runs = scanRuns(shell, QDir::home().filePath("runs"), "default", true)->runs;
        QCOMPARE(namesIn(runs), QStringList({"mine", "newer"}));
        QCOMPARE(runs[0].record.variables, Texts({{"LR", "0.3"}}));
        QCOMPARE(runs[0].record.sweep, "rates");
        QCOMPARE(runs[0].stateName(), "Succeeded");
        QVERIFY(runs[0].bytes > 0);
        VERIFY_CONTAINS(runs[1].trouble, "A later gpuperch");
    }

    void csvHoldsNoFormula()
    {
        const Run run = runOf("a", 1, {{"=cmd", "@SUM(A1)"}, {"bias", "-1"}}, -0.5);
        const QString csv = resultsCsv({run}, {"loss"});
        VERIFY_CONTAINS(csv, ",\"'=cmd\",\"bias\",\"loss last\"");
        VERIFY_CONTAINS(csv, ",\"'@SUM(A1)\",\"-1\",-0.5,");
    }

    void theModelFollowsAnyChangeOfRunsAndScalars()
    {
        ResultsTableModel model;
        const QAbstractItemModelTester tester(&model);
        forSeeds(60, [&model](Random &random) {
            QList<Run> runs;
            for (const QString name : {"a", "b", "c", "d"}) {
                if (random.flip())
                    runs.append(
                        runOf(name, 1, {{random.oneOf({"x", "y", "z"}), random.oneOf({"1", "2"})}}, random.below(5)));
            }
            const QStringList metrics =
                random.oneOf({"", "loss", "acc loss", "loss acc"}).split(' ', Qt::SkipEmptyParts);
            model.setRuns(runs);
            model.setMetrics(metrics);
            ResultsTableModel fresh;
            fresh.setMetrics(metrics);
            fresh.setRuns(runs);
            QCOMPARE(model.columns(), fresh.columns());
            QCOMPARE(model.rowCount(), runs.size());
        });
    }

    void notesAreTakenOutOfALogWhereverItIsCut()
    {
        const QByteArray log = "gpuperch: the output is also kept in /d/output.log, from byte 100\nshown\ngpus: 1\n"
                               "gpuperch: the output is also kept in /d/output.log, from byte 114\ngpu";
        forSeeds(50, [&log](Random &random) {
            OutputNoteFilter filter;
            filter.markAsRead({}, 106);
            QList<LogPiece> shown;
            for (qsizetype start = 0; start < log.size();) {
                const qsizetype lineEnd = log.indexOf('\n', start) < 0 ? log.size() : log.indexOf('\n', start) + 1;
                const qsizetype end = std::min<qsizetype>(lineEnd, start + 1 + random.below(40));
                shown += filter.take({{{}, log.sliced(start, end - start)}});
                start = end;
            }
            QByteArray text;
            for (const LogPiece &piece : shown + filter.takeRest())
                text += piece.text;
            QCOMPARE(text, "gpus: 1\ngpu");
            QCOMPARE(filter.startOf({}), 100);
        });
    }
};

REGISTER_SUITE(ResultsTest);
#include "resultstest.moc"
