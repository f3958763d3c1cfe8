#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

class CloneTest : public QObject
{
    Q_OBJECT

private slots:
    void aCopyOfAnotherToolsJobLosesNoField()
    {
        const TestNamespace space;
        space.kubectl("create -f -", readFile(sourcePath("tests/samples/foreign-job.yaml")));
        VERIFY_STATUS(runGpuperch("clone foreign"), 0);
        const QJsonObject original = space.get("job foreign")["spec"]["template"]["spec"].toObject();
        QCOMPARE(space.get("job foreign-2")["spec"]["template"]["spec"], original);
        QCOMPARE(space.get("job foreign-2")["metadata"]["labels"]["app.kubernetes.io/name"], "research-suite");
        QCOMPARE(space.get("job foreign-2")["spec"]["backoffLimitPerIndex"], 2);

        VERIFY_STATUS(
            runGpuperch("clone foreign changed -g 2 -e LR=0.5 -v /mnt/nfs_share:/more --shm-size 1Gi --time-limit 1h"),
            0);
        const QJsonValue changed = space.get("job changed")["spec"];
        const QJsonValue trainer = changed["template"]["spec"]["containers"][0];
        QCOMPARE(changed["activeDeadlineSeconds"], 3600);
        QCOMPARE(trainer["resources"]["requests"]["nvidia.com/gpu"], "2");
        QCOMPARE(trainer["env"][0]["value"], "0.5");
        QCOMPARE(trainer["env"][1], original["containers"][0]["env"][1]);
        QCOMPARE(trainer["args"], original["containers"][0]["args"]);
        QCOMPARE(trainer["volumeMounts"].toArray().size(), 4);
        QCOMPARE(changed["template"]["spec"]["containers"][1], original["containers"][1]);
    }

    void aCopyGetsAFreshLogsDirectoryUnlessToldOtherwise()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run -v /mnt/nfs_share:/data --logdir /data/runs/a") + shellScript
                                  + "'echo /data/runs/a/train /data/runs/ab $TENSORBOARD_LOG_DIR'"),
                      0);
        VERIFY_STATUS(runGpuperch("clone run"), 0);
        const QString fresh = listed("jobs", "run-2")["logdir"].toString();
        QCOMPARE(fresh.section('/', 0, -2), "/data/runs/a-run-2");
        QCOMPARE(runGpuperch("logs -f run-2").out, QString("%1/train /data/runs/ab %1\n").arg(fresh));
        QCOMPARE(space.get("deployment run-2-tensorboard")["metadata"]["annotations"]["gpuperch/logdir"], fresh);
        VERIFY_CONTAINS(runGpuperch("clone run --same-logdir").err, "their curves will join");
        QCOMPARE(listed("jobs", "run-3")["logdir"], "/data/runs/a");
    }

    void noTwoSubmissionsShareTheDefaultLogsDirectory()
    {
        const TestNamespace space;
        const QString submit = QString("submit a -v /mnt/nfs_share:/data --tensorboard") + shellScript + "true";
        QSet<QString> logDirs;
        for (const QString &line : {submit, submit, QString("submit a -f t"), QString("submit a -f t")}) {
            VERIFY_STATUS(runGpuperch(line), 0);
            const QString logDir = listed("jobs", "a")["logdir"].toString();
            QVERIFY2(logDir.startsWith("/data/logs/a/"), qUtf8Printable(logDir));
            logDirs.insert(logDir);
            VERIFY_STATUS(runGpuperch("template save a t --replace"), 0);
            VERIFY_STATUS(runGpuperch("delete a"), 0);
            QVERIFY(eventually([&] { return space.names("jobs,deployments").isEmpty(); }));
        }
        QCOMPARE(logDirs.size(), 4);
        VERIFY_STATUS(runGpuperch("template delete t"), 0);
    }

    void aTemplateOutlivesItsJob()
    {
        const TestNamespace space;
        space.kubectl("create -f -", readFile(sourcePath("tests/samples/foreign-job.yaml")));
        const QJsonValue original = space.get("job foreign")["spec"]["template"]["spec"];
        VERIFY_STATUS(runGpuperch("template save foreign sweep"), 0);
        VERIFY_CONTAINS(runGpuperch("template save foreign sweep").err, "There is a template sweep already");
        VERIFY_STATUS(runGpuperch("delete foreign"), 0);

        VERIFY_STATUS(runGpuperch("submit -f sweep"), 0);
        QCOMPARE(space.get("job sweep-0")["spec"]["template"]["spec"], original);
        QCOMPARE(runGpuperch("template list -o json").json()[0]["name"], "sweep");
        VERIFY_STATUS(runGpuperch("template delete sweep"), 0);
        VERIFY_STATUS(runGpuperch("submit -f sweep"), 2);
    }
};

REGISTER_SUITE(CloneTest);

#include "clonetest.moc"
