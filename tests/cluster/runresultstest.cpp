#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/eventfile.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

class RunResultsTest : public QObject
{
    Q_OBJECT

private slots:
    void sweepsPicksTheBestAndDownloadsItsCheckpoint()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const QString folder = QDir::home().filePath("spirals");
        VERIFY_STATUS(runGpuperch("demo project " + folder), 0);
        VERIFY_STATUS(runGpuperch("demo project " + folder), 2);
        VERIFY_STATUS(runGpuperch("run rates --code " + folder
                                  + " --sweep LR=0.01,0.3,nan --detach -- python train.py --lr '$LR' --steps 100"),
                      0);
        VERIFY_STATUS(runGpuperch("wait sweep/rates"), 0);
        VERIFY_STATUS(runGpuperch("delete rates-lr-0-3"), 0);

        const Json results = runGpuperch("results sweep/rates --sort val/loss -o json").json();
        QCOMPARE(results.size(), 3U);
        QCOMPARE(valueAt(results, "0.name"), "rates-lr-0-3");
        QCOMPARE(valueAt(results, "0.state"), "Succeeded");
        QCOMPARE(valueAt(results, "0.params.LR"), "0.3");
        QCOMPARE(valueAt(memberOf(valueAt(results, "0.metrics"), "val/loss"), "step"), 100);
        QCOMPARE(valueAt(results, "2.state"), "Succeeded");
        QCOMPARE(valueAt(results, "2.diverged"), true);
        QCOMPARE(valueAt(memberOf(valueAt(results, "2.metrics"), "val/loss"), "last"), "NaN");
        VERIFY_CONTAINS(runGpuperch("results sweep/rates --sort val/los").err, "There are: train/loss");
        QCOMPARE(runGpuperch("results --csv").out.count("\r\n"), 4);
        QCOMPARE(runGpuperch("metrics rates-lr-0-3 --tag train/loss -o json").json().size(), 100U);

        VERIFY_STATUS(runGpuperch("cp rates-lr-0-3:checkpoint.npz " + QDir::home().filePath("best.npz")), 0);
        QVERIFY(readFile(QDir::home().filePath("best.npz")).startsWith("PK"));
        VERIFY_STATUS(runGpuperch("rm rates-lr-0-01:logs"), 1);
        VERIFY_STATUS(runGpuperch("rm -r rates-lr-0-01:logs rates-lr-0-01:model.py"), 0);
        const Outcome files = runGpuperch("ls rates-lr-0-01: -o json");
        QVERIFY(files.out.contains("train.py") && !files.out.contains("model.py") && !files.out.contains("logs"));
        VERIFY_STATUS(runGpuperch("rm -r rates-lr-0-01:/data"), 1);

        VERIFY_STATUS(runGpuperch("delete run/rates-lr-0-3"), 0);
        const Json left = runGpuperch("list runs -o json").json();
        QCOMPARE(left.size(), 2U);
        QVERIFY(asInt(valueAt(left, "0.bytes")) > 0);
        QVERIFY(space.names("pods").filter("tensorboard").isEmpty());
    }

    void runsThatShareALogsDirectoryKeepTheirOwnResults()
    {
        const TestNamespace space;
        writeFile("shared/log.py", "import os, sys\nfrom tensorboard.summary import Writer\nwriter = "
                                   "Writer(os.environ['TENSORBOARD_LOG_DIR'])\n"
                                   "writer.add_scalar('loss', float(sys.argv[1]), 1)\nwriter.close()\n");
        for (const char *words : {"r -d -- python log.py 1", "r-2 -d -- python log.py 2"})
            VERIFY_STATUS(runGpuperch("run --code " + QDir::home().filePath("shared") + " --logdir /data/shared-"
                                      + space.name() + ' ' + words),
                          0);
        VERIFY_STATUS(runGpuperch("wait r r-2"), 0);
        for (int round = 0; round < 2; ++round) {
            const Json results = runGpuperch("results -o json").json();
            QCOMPARE(valueAt(results, "0.metrics.loss.max"), 1);
            QCOMPARE(valueAt(results, "1.metrics.loss.min"), 2);
            QCOMPARE(runGpuperch("delete r r-2").status, round);
        }
    }

    void anyJobWithALogsDirectoryHasResults()
    {
        const TestNamespace space;
        const QString logs = "/results-" + space.name();
        VERIFY_STATUS(runGpuperch("submit s --sweep LR=1,2 -v /mnt/nfs_share:/data --tensorboard --logdir /data" + logs
                                  + shellScript + "'echo $LR'"),
                      0);
        VERIFY_STATUS(runGpuperch("wait sweep/s"), 0);
        const Json job = runGpuperch("describe s-lr-2 -o json").json();
        VERIFY_CONTAINS(textAt(job, "command.2"), "echo 2");
        const QString events =
            writeFile("events.out.tfevents.1", plainScalar("=loss\x1b", 7, -std::numeric_limits<float>::infinity(),
                                                           static_cast<double>(QDateTime::currentSecsSinceEpoch()))
                                                   + plainScalar("half", 8, 1).first(20));
        VERIFY_STATUS(runGpuperch("cp " + events + " s-lr-2:" + textAt(job, "logdir") + "/"), 0);
        const Json points = runGpuperch("metrics s-lr-2 -o json").json();
        QCOMPARE(picked(itemOf(points, 0), {"run", "step", "value"}),
                 parseJson(json("{'run': '.', 'step': 7, 'value': '-Infinity'}")));
        VERIFY_CONTAINS(runGpuperch("metrics s-lr-2 --csv").out, "\"'=loss");
        QCOMPARE(valueAt(runGpuperch("results -o json").json(), "0.params"), parseJson(json("{'LR': '1'}")));
        QCOMPARE(runGpuperch("tensorboard sweep/s --stop -o json").json().size(), 2U);
    }
};

REGISTER_SUITE(RunResultsTest);
#include "runresultstest.moc"
