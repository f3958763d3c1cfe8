#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

class LogsTest : public QObject
{
    Q_OBJECT

private slots:
    void followsFromBeforeTheStartToTheEnd()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run") + shellScript + "'echo one; sleep 2; printf two'"), 0);
        const Outcome followed = runGpuperch("logs -f run");
        VERIFY_STATUS(followed, 0);
        QCOMPARE(followed.out, "one\ntwo");
        QCOMPARE(runGpuperch("logs run --since-time 2999-01-01T00:00:00Z").out, "");
        VERIFY_CONTAINS(runGpuperch("logs run --previous").err, "There is no previous attempt.");
        VERIFY_CONTAINS(runGpuperch("logs run -c other").err, "Its containers: main.");
        VERIFY_STATUS(runGpuperch("logs run --tail many"), 2);
        VERIFY_STATUS(runGpuperch("logs -f nothing"), 1);
    }

    void mergesPodsByTimeOrGivesOne()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --workers 2") + shellScript
                                  + "'echo first; sleep $((5 - 2 * RANK)); echo last'"),
                      0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Succeeded"), "state"), "Succeeded");
        QVERIFY(runGpuperch("logs run").out.endsWith("first\n[worker-1] last\n[worker-0] last\n"));
        QCOMPARE(runGpuperch("logs run --pod worker-1 --tail 1").out, "last\n");
        VERIFY_CONTAINS(runGpuperch("logs run --pod worker-7").err, "Its pods: worker-0, worker-1.");
    }

    void givesEarlierAttemptsAndInitContainers()
    {
        const TestNamespace space;
        const QString job =
            "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: %1}, spec: {template: {spec: {restartPolicy: %2, "
            "volumes: [{name: v, hostPath: {path: /mnt/nfs_share}}], initContainers: [{name: fetch, image: "
            "'gpuperch.local/busybox:1', command: [echo, fetched]}], "
            "containers: [{name: a, image: 'gpuperch.local/busybox:1', volumeMounts: [{name: v, mountPath: /v}], "
            "command: [sh, -c, 'if mkdir /v/%3-%1 2>/dev/null; then echo attempt 1; exit 1; fi; echo attempt 2; sleep "
            "999']}]}}}}\n";
        space.kubectl(
            "create -f -",
            (job.arg("new-pod", "Never", space.name()) + job.arg("same-pod", "OnFailure", space.name())).toUtf8());
        Process follower(gpuperchPath(), {"logs", "-f", "new-pod"});
        QCOMPARE(follower.nextLine(), "attempt 1");
        QCOMPARE(follower.nextLine(), "attempt 2");
        for (const QString name : {"new-pod", "same-pod"}) {
            QVERIFY(eventually([&] { return runGpuperch("logs " + name).out == "attempt 2\n"; }, 200));
            QCOMPARE(runGpuperch("logs --previous " + name).out, "attempt 1\n");
            QCOMPARE(runGpuperch("logs -c fetch " + name).out, "fetched\n");
        }
    }

    void resumesAfterADropWithNoGapOrRepeat()
    {
        const TestNamespace space;
        const QString stop = "/" + space.name();
        VERIFY_STATUS(runGpuperch(QString("submit run -v /mnt/nfs_share:/v") + shellScript + "'i=0; until [ -e /v"
                                  + stop + " ]; do echo $((i += 1)); usleep 5000; done; echo end'"),
                      0);
        Process follower(gpuperchPath(), {"logs", "-f", "run"});
        QCOMPARE(follower.nextLine(), "1");
        VERIFY_STATUS(clusterCommand({"restart-api"}), 0);
        QVERIFY(QDir().mkdir(sharedFolder() + stop));

        const Outcome rest = follower.finish();
        VERIFY_STATUS(rest, 0);
        QStringList lines = rest.out.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.takeLast(), "end");
        for (qsizetype index = 0; index < lines.size(); ++index)
            QCOMPARE(lines[index], QString::number(index + 2));
    }
};

REGISTER_SUITE(LogsTest);

#include "logstest.moc"
