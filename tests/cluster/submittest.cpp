#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class SubmitTest : public QObject
{
    Q_OBJECT

private slots:
    void aJobGetsDefaultsUnderWhichTrainingWorks()
    {
        const TestNamespace space;
        VERIFY_STATUS(space.kubectl("create service clusterip jupyter --tcp 8888"), 0);
        const QString script = "'echo \"$JUPYTER_PORT/$PYTHONUNBUFFERED/$USER\"'";
        VERIFY_STATUS(runGpuperch("submit usual --run-as-uid 4321" + QString(shellScript) + script), 0);
        VERIFY_STATUS(runGpuperch("clone usual own -e PYTHONUNBUFFERED= -e USER=me"), 0);
        QCOMPARE(runGpuperch("logs -f usual").out, "/1/user\n");
        QCOMPARE(runGpuperch("logs -f own").out, "//me\n");
    }

    void aJobGetsItsWordsAndVariablesUnchanged()
    {
        const TestNamespace space;
        space.kubectl("create secret generic hub --from-literal token=s3cret");
        const Outcome submitted =
            runGpuperch("submit echo -o json -i gpuperch.local/busybox:1 -v /mnt/nfs_share:/data --working-dir /data "
                        "--run-as-uid 1234 -e A=on -e 'B=a=b $$' -e T=SECRET:hub,token "
                        "--command -- sh -c 'echo \"$A|$B|$T|$(id -u)|$1\" > echo.txt' - 'é \"x\"'");
        VERIFY_STATUS(submitted, 0);
        QCOMPARE(objectAt(submitted.json(), "0"),
                 (Json{{"kind", "Job"}, {"name", "echo"}, {"namespace", space.name()}}));

        QCOMPARE(valueAt(describeWhen("echo", "state", "Succeeded"), "owner"), "demo-user");
        QCOMPARE(readFile(sharedFolder() + "/echo.txt"), "on|a=b $$|s3cret|1234|é \"x\"\n");
    }

    void deletingLeavesNothingButTheClaims()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run -g 8 --pvc :1Gi:/logs --tensorboard") + trainer), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "gpus"), 8);
        VERIFY_STATUS(runGpuperch(QString("submit next -g 8") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("next", "reason", "InsufficientGPUs"), "state"), "Pending");
        QCOMPARE(space.names("jobs -l gpuperch/viewer-of"), QStringList{"job.batch/run-tensorboard"});

        VERIFY_STATUS(runGpuperch("delete job run"), 0);
        QCOMPARE(valueAt(describeWhen("next", "state", "Running"), "state"), "Running");

        const Outcome deleted = runGpuperch("delete gone next");
        VERIFY_STATUS(deleted, 1);
        VERIFY_CONTAINS(deleted.err, "There is no job gone");
        QVERIFY(eventually([&] { return space.names("all,secrets").isEmpty(); }, 300));
        QCOMPARE(valueAt(space.get("pvc pvc-run-0"), "status.phase"), "Bound");
    }

    void aTakenNameChangesNothing()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run") + sleeper), 0);
        const Json uid = valueAt(space.get("job run"), "metadata.uid");

        const Outcome again = runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + sleeper);
        VERIFY_STATUS(again, 1);
        VERIFY_CONTAINS(again.err, "already exists");
        QCOMPARE(valueAt(space.get("job run"), "metadata.uid"), uid);
        QCOMPARE(space.names("pvc,jobs -l app.kubernetes.io/name!=run"), QStringList());
    }

    void aFailurePartWayRemovesWhatWasCreated()
    {
        // Each claim passes its dry run, but there is room for only one.
        const TestNamespace space;
        space.kubectl("create quota one --hard persistentvolumeclaims=1");
        QVERIFY(eventually([&] { return valueAt(space.get("quota one"), "status.used").is_object(); }));

        const Outcome refused = runGpuperch(QString("submit run --pvc :1Gi:/a --pvc :1Gi:/b") + sleeper);
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "exceeded quota");
        QVERIFY(eventually([&] { return space.names("jobs,pvc").isEmpty(); }));
    }

    void aJobWhosePodCouldNeverBeCreatedIsRefused()
    {
        const TestNamespace space;
        space.kubectl("create quota gpus --hard requests.nvidia.com/gpu=2");
        QVERIFY(eventually([&] { return valueAt(space.get("quota gpus"), "status.used").is_object(); }));

        const Outcome refused = runGpuperch(QString("submit run -g 4") + sleeper);
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "--gpu: The quota gpus allows 2");
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc gone:/data") + sleeper), 1);
        VERIFY_STATUS(runGpuperch(QString("submit run -n no-such-namespace") + sleeper), 1);
        VERIFY_STATUS(runGpuperch(QString("submit run --read-only") + sleeper), 1);
        VERIFY_STATUS(runGpuperch(QString("submit run -g 2 --dry-run=server") + sleeper), 0);
        QCOMPARE(space.names("jobs"), QStringList());
    }

    void kubectlTakesTheDryRunAsItIs()
    {
        const TestNamespace space;
        const QString flags = "submit run --dry-run -e A=on -e B=3e-4 -e C=010 --pvc :1Gi:/logs --tensorboard";
        VERIFY_STATUS(space.kubectl("create -f -", runGpuperch(flags + sleeper).out.toUtf8()), 0);
        const Json variables = valueAt(space.get("job run"), "spec.template.spec.containers.0.env");
        QCOMPARE(
            (JsonArray{valueAt(variables, "1.value"), valueAt(variables, "2.value"), valueAt(variables, "3.value")}),
            (JsonArray{"on", "3e-4", "010"}));
    }
};

REGISTER_SUITE(SubmitTest);
#include "submittest.moc"
