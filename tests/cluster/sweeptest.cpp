#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

class SweepTest : public QObject
{
    Q_OBJECT

private slots:
    void runsComparesAndDeletesAsOne()
    {
        const TestNamespace space;
        const QString flags =
            " --sweep LR=0.01,0.05 -v /mnt/nfs_share:/data --tensorboard --logdir /data/" + space.name();
        VERIFY_STATUS(runGpuperch("submit rates" + flags + trainer + " --lr '$LR' --steps 30 --step-seconds 0"), 0);
        const Json run = describeWhen("rates-lr-0-05", "state", "Succeeded");
        QCOMPARE(valueAt(run, "sweep"), "rates");
        QCOMPARE(valueAt(run, "command.3"), "0.05");

        Process board(gpuperchPath(), {"tensorboard", "sweep/rates"});
        const QUrl url(board.nextLine());
        QVERIFY(getsCurve(url, "rates-lr-0-01/train"));
        QVERIFY(getsCurve(url, "rates-lr-0-05/train"));

        QCOMPARE(std::ssize(asArray(runGpuperch("delete sweep/rates -o json").json())), 2);
        QVERIFY(eventually([] { return runGpuperch("delete sweep/rates").err.contains("There is no sweep"); }));
    }

    void aTakenNameCreatesNoRun()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit s-a-2") + sleeper), 0);
        VERIFY_STATUS(runGpuperch(QString("submit s --sweep A=1,2") + sleeper), 1);
        QCOMPARE(space.names("jobs"), {"job.batch/s-a-2"});
    }

    void aRefusalHalfwayTakesTheEarlierRunsBack()
    {
        const TestNamespace space;
        VERIFY_STATUS(space.kubectl("create quota few --hard count/jobs.batch=2"), 0);
        QVERIFY(eventually([&] { return valueAt(space.get("quota/few"), "status.used").is_object(); }));
        const Outcome refused = runGpuperch(QString("submit s --sweep A=1,2,3 --new-pvc size=1Gi,path=/out") + sleeper);
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "quota");
        QVERIFY(eventually([&] { return space.names("jobs,pvc").isEmpty(); }));
    }

    void deletingASweepSparesCopiesOfItsRuns()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit s --sweep LR=1,2") + shellScript + "true"), 0);
        VERIFY_STATUS(runGpuperch("clone s-lr-1"), 0);
        // A run and its copy as they were stored before runs had a mark.
        for (const auto &[name, value] : {std::pair("s-lr-4", "4"), {"s-lr-5", "4"}})
            VERIFY_STATUS(runGpuperch(QString("submit %1 -e LR=%2").arg(name, value) + shellScript + "true"), 0);
        VERIFY_STATUS(space.kubectl("label job s-lr-4 s-lr-5 gpuperch/sweep=s"), 0);

        VERIFY_STATUS(runGpuperch("delete sweep/s"), 0);
        QVERIFY(eventually([&] { return space.names("jobs").size() <= 2; }));
        QCOMPARE(space.names("jobs").join(' '), "job.batch/s-lr-1-copy job.batch/s-lr-5");
    }

    void theSameCommandCompletesASweep_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("named") << "job-0";
        QTest::newRow("unnamed") << "";
    }

    void theSameCommandCompletesASweep()
    {
        QFETCH(const QString, name);
        const TestNamespace space;
        const QString line = "submit " + name + " --sweep A=1,2,3 --new-pvc size=1Gi,path=/out -g 64" + sleeper;
        VERIFY_STATUS(runGpuperch(line), 0);
        // What a client leaves that is killed after its first run.
        VERIFY_STATUS(space.kubectl("delete job/job-0-a-2 job/job-0-a-3 pvc/pvc-job-0-a-2-0 pvc/pvc-job-0-a-3-0"), 0);
        const Json first = valueAt(space.get("job job-0-a-1"), "metadata.uid");

        VERIFY_STATUS(runGpuperch(line), 0);
        QCOMPARE(space.names("jobs").size(), 3);
        QCOMPARE(space.names("pvc").size(), 3);
        QCOMPARE(valueAt(space.get("job job-0-a-1"), "metadata.uid"), first);
        VERIFY_CONTAINS(runGpuperch(QString(line).replace("submit " + name, "submit job-0")).err, "with all its runs");
    }

    void aTeachersTemplateIsOneCommand()
    {
        const TestNamespace space;
        VERIFY_STATUS(
            space.kubectl(
                "create configmap gpuperch --from-literal 'template.week-1=-n elsewhere -i gpuperch.local/busybox:1 "
                "--sweep A=1,2 --command -- true' --from-literal template.typo=--gpuz"),
            0);
        VERIFY_CONTAINS(runGpuperch("template list --site").out, "site/week-1");
        VERIFY_STATUS(runGpuperch("submit -f site/week-1"), 0);
        VERIFY_STATUS(runGpuperch("submit -f site/week-1"), 0);
        QCOMPARE(space.names("jobs").last(), "job.batch/week-1-1-a-2");
        VERIFY_CONTAINS(runGpuperch("submit -f site/typo").err, "mend template.typo");
        VERIFY_CONTAINS(runGpuperch("submit -f site/none").err, "no template none");
    }
};

REGISTER_SUITE(SweepTest);
#include "sweeptest.moc"
