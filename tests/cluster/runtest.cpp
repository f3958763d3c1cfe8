#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTemporaryDir>

using namespace gpuperch;
using namespace gpuperch::test;

class RunTest : public QObject
{
    Q_OBJECT

    static QString project(const QString &name)
    {
        return " --code " + QDir::home().filePath(name) + " -i gpuperch.local/busybox:1 ";
    }

    static QByteArray noise(qsizetype size)
    {
        QByteArray bytes(size, 0);
        QRandomGenerator(7).fillRange(reinterpret_cast<quint32 *>(bytes.data()), size / 4);
        return bytes;
    }

    /// As on a computer that has never seen the job.
    static Outcome runElsewhere(const QString &line)
    {
        const QTemporaryDir home;
        return Process("env", QStringList{"HOME=" + home.path(), gpuperchPath()} + wordsIn(line)).finish();
    }

    static bool comesToLog(const QString &job, const QString &text)
    {
        return eventually([&] { return runGpuperch("logs " + job).out.contains(text); });
    }

    /// A namespace whose site defaults suggest no volume.
    static void withoutSiteVolume(const TestNamespace &space)
    {
        VERIFY_STATUS(space.kubectl("create configmap gpuperch --from-literal newJob= --from-literal "
                                    "filesImage=gpuperch.local/busybox:1"),
                      0);
    }

private slots:
    void runsTheFolderWithOneNamespacesRights()
    {
        TestNamespace space;
        withoutSiteVolume(space);
        space.becomeUserWith(documentedRules());
        QFile::setPermissions(
            writeFile(
                "small/go.sh",
                "#!/bin/sh\nfind . ! -path './.gpuperch*' | sort | xargs; readlink link; echo \"$A $1\"; exit 3\n"),
            QFile::Permissions::fromInt(0x7755));
        writeFile("small/.env", "TOKEN=1");
        writeFile("small/.venv/pyvenv.cfg", {});
        writeFile("small/gpuperch.yaml", "environment: [A=from-file]\n");
        QVERIFY(QFile::link("go.sh", QDir::home().filePath("small/link")));
        for (const char *name : {"small-0", "small-1"}) {
            const Outcome outcome = runGpuperch("run" + project("small") + "-- ./go.sh '$(A)'");
            VERIFY_STATUS(outcome, 3);
            QCOMPARE(outcome.out.section('\n', 0, 1), ". ./go.sh ./gpuperch.yaml ./link\ngo.sh");
            VERIFY_CONTAINS(outcome.out, "\nfrom-file ");
            VERIFY_CONTAINS(outcome.err, QString(name) + ": Failed");
        }
        QCOMPARE(space.names("jobs"), QStringList({"job.batch/small-0", "job.batch/small-1"}));
        QCOMPARE(space.names("pvc").size(), 1);
        QCOMPARE(textAt(listed("jobs", "small-0"), "code"), textAt(listed("jobs", "small-1"), "code"));
        VERIFY_CONTAINS(textAt(listed("jobs", "small-0"), "runDir"), "/gpuperch/runs/small-0/2");
        VERIFY_STATUS(runGpuperch("wait small-0"), 1);
        VERIFY_STATUS(runGpuperch("wait nothing"), 1);
    }

    void aResumedRunHasItsOwnCodeCheckpointAndWholeLog()
    {
        const TestNamespace space;
        writeFile("loop/go.sh", "trap 'echo saved >checkpoint; echo stopping; exit 143' TERM\n"
                                "if [ -e checkpoint ]; then echo \"first code from $(cat checkpoint)\"; exit; fi\necho "
                                "begun; sleep 999 & wait\n");
        Process run(gpuperchPath(), wordsIn("run loop" + project("loop") + "-- sh go.sh"));
        QCOMPARE(run.nextLine(), "begun");
        const Outcome interrupted = run.interrupt();
        VERIFY_STATUS(interrupted, 130);
        VERIFY_CONTAINS(interrupted.err, "loop goes on");
        VERIFY_STATUS(runGpuperch("wait loop --for running"), 0);
        VERIFY_STATUS(runGpuperch("wait loop --timeout 1s"), 1);
        VERIFY_STATUS(runGpuperch("delete run/loop"), 1);

        VERIFY_STATUS(runGpuperch("suspend loop"), 0);
        QVERIFY(eventually([&] { return space.names("pods -l job-name=loop").isEmpty(); }));
        QCOMPARE(runElsewhere("logs loop").out, "begun\nstopping\n");
        writeFile("loop/go.sh", "echo edited");
        VERIFY_STATUS(runGpuperch("resume loop"), 0);
        const QString whole = "begun\nstopping\nfirst code from saved\n";
        QCOMPARE(runElsewhere("logs -f loop").out, whole);
        QCOMPARE(runElsewhere("logs loop --tail 2").out, "stopping\nfirst code from saved\n");

        VERIFY_STATUS(runGpuperch("clone loop copy"), 0);
        VERIFY_STATUS(runGpuperch("delete loop"), 0);
        QVERIFY(comesToLog("copy", "begun"));
        QCOMPARE(runElsewhere("logs loop").out, whole);
    }

    void aLargeFolderIsSentOnceAndAnEditAlone()
    {
        const TestNamespace space;
        const QString volume = "--pvc work:/work ";
        VERIFY_STATUS(space.kubectl("create -f -",
                                    "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: work}, spec: "
                                    "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"),
                      0);
        writeFile("large/data", noise(3'000'000));
        writeFile("large/go.sh", "echo one $N $(wc -c <data); echo spoilt >data");
        const Outcome sweep = runGpuperch("run s --verbose --sweep N=1,2" + project("large") + volume + "-- sh go.sh");
        VERIFY_STATUS(sweep, 0);
        VERIFY_CONTAINS(sweep.out, "[s-n-1] one 1 3000000\n");
        VERIFY_CONTAINS(sweep.out, "[s-n-2] one 2 3000000\n");
        QCOMPARE(sweep.err.count("Copied "), 1);

        writeFile("large/go.sh", "echo two $(wc -c <data)");
        const Outcome edited = runGpuperch("run e --verbose" + project("large") + volume + "-- sh go.sh");
        QCOMPARE(edited.out, "two 3000000\n");
        QVERIFY(!edited.err.contains("/exec"));
        VERIFY_CONTAINS(runGpuperch("diff s-n-1 e").out, "+echo two $(wc -c <data)");

        VERIFY_STATUS(runGpuperch("rm -r pvc/work:runs/.store"), 0);
        const Outcome again = runGpuperch("run a" + project("large") + volume + "-- sh go.sh");
        VERIFY_STATUS(again, 0);
        VERIFY_CONTAINS(again.out, "two 3000000\n");
    }

    void workersShareOneFolderAndEachKeepsItsOutput()
    {
        const TestNamespace space;
        writeFile("gang/go.sh",
                  "touch rank-$RANK; until [ -e rank-0 ] && [ -e rank-1 ]; do sleep 0.2; done; echo met $RANK");
        VERIFY_STATUS(runGpuperch("run gang --workers 2" + project("gang") + "-- sh go.sh"), 0);
        VERIFY_STATUS(space.kubectl("delete pods --all"), 0);
        QCOMPARE(runElsewhere("logs gang").out, "[worker-0] met 0\n[worker-1] met 1\n");
        QCOMPARE(runElsewhere("logs gang --pod worker-1").out, "met 1\n");
    }

    void aRotatedLogIsReadWhole()
    {
        const TestNamespace space;
        // The kubelet looks every ten seconds for logs of over 10 MiB.
        writeFile("loud/go.sh", "seq 1 120000 | sed 's/$/ "
                                "..................................................................................../"
                                "'; sleep 12; echo end");
        VERIFY_STATUS(runGpuperch("run loud --detach" + project("loud") + "-- sh go.sh"), 0);
        VERIFY_STATUS(runGpuperch("wait loud"), 0);
        QVERIFY(!space.kubectl("logs job/loud").out.contains("\n1 ."));
        const QStringList lines = runElsewhere("logs loud").out.split('\n');
        QCOMPARE(lines.size(), 120'002);
        QVERIFY(lines.first().startsWith("1 ."));
        QCOMPARE(lines[120'000], "end");
    }

    void theEndOfTheOutputIsNeverLost()
    {
        const TestNamespace space;
        writeFile("ends/group.sh", "trap : TERM; echo one; kill 0; sleep 1; printf two");
        const Outcome signalled = runGpuperch("run --ttl-after-finish 0s" + project("ends") + "-- sh group.sh");
        VERIFY_STATUS(signalled, 0);
        VERIFY_CONTAINS(signalled.out, "two\n");

        VERIFY_STATUS(runGpuperch("run parts --completions 2" + project("ends") + "-- echo part"), 0);
        VERIFY_STATUS(space.kubectl("delete pods -l job-name=parts"), 0);
        QCOMPARE(runElsewhere("logs parts").out.count("part\n"), 2);

        // The file gets a line that the cluster's log lacks, and the container is killed before it can note its end.
        writeFile("ends/cut.sh", "echo one; sleep 1; echo two >>.gpuperch/output.log; sleep 999");
        Process cut(gpuperchPath(), wordsIn("run cut" + project("ends") + "-- sh cut.sh"));
        QCOMPARE(cut.nextLine(), "one");
        QVERIFY(eventually([] { return runGpuperch("exec cut -- grep two .gpuperch/output.log").status == 0; }));
        const QString container =
            textAt(space.get("pods -l job-name=cut"), "items.0.status.containerStatuses.0.containerID")
                .section('/', -1);
        VERIFY_STATUS(
            clusterCommand({"enter", "ctr", "--namespace", "k8s.io", "tasks", "kill", "--signal", "KILL", container}),
            0);
        QCOMPARE(cut.nextLine(), "two");
        VERIFY_STATUS(cut.finish(), 137);
        QCOMPARE(runElsewhere("logs cut --tail 1").out, "two\n");
    }

    void aRunOfAnotherUserCanBeRemovedInARestrictedNamespace()
    {
        const TestNamespace space;
        withoutSiteVolume(space);
        VERIFY_STATUS(
            space.kubectl("label namespace " + space.name() + " pod-security.kubernetes.io/enforce=restricted"), 0);
        writeFile("own/go.sh", "echo saved >checkpoint");
        VERIFY_STATUS(runGpuperch("run own --run-as-uid 1234" + project("own") + "-- sh go.sh --api-key hunter2"), 0);
        VERIFY_STATUS(runGpuperch("delete own"), 0);
        VERIFY_STATUS(runGpuperch("cp own:.gpuperch/run.json " + QDir::homePath()), 0);
        VERIFY_CONTAINS(readFile(QDir::home().filePath("run.json")), "REDACTED");
        VERIFY_STATUS(runGpuperch("delete run/own"), 0);
        QCOMPARE(runGpuperch("list runs -o json").json(), Json::array());
    }

    void requirementsAreInstalledOnceAndAFailureIsNamed()
    {
        const TestNamespace space;
        writeFile("wheel/greeting.py", "WORD = 'hello'\n");
        writeFile("wheel/greeting-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n");
        writeFile("wheel/greeting-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
        writeFile("wheel/greeting-1.dist-info/RECORD", {});
        writeFile("needs/requirements.txt", "--no-index\n./greeting-1-py3-none-any.whl\n");
        VERIFY_STATUS(Process("env", {"-C", QDir::home().filePath("wheel"), "python3", "-m", "zipfile", "-c",
                                      "../needs/greeting-1-py3-none-any.whl", "greeting.py", "greeting-1.dist-info"})
                          .finish(),
                      0);
        const QString line = "run" + project("needs")
                             + "-i gpuperch.local/trainer:1 --requirements requirements.txt -- python -c 'import "
                               "greeting; print(greeting.WORD)'";
        const Outcome first = runGpuperch(line);
        VERIFY_STATUS(first, 0);
        VERIFY_CONTAINS(first.out, "Successfully installed greeting-1\nhello\n");
        writeFile("needs/other.py", {});
        QCOMPARE(runGpuperch(line).out, "hello\n");

        writeFile("needs/requirements.txt", "--no-index\nno-such-package\n");
        VERIFY_STATUS(runGpuperch(line), 1);
        QCOMPARE(valueAt(describeWhen("needs-2", "state", "Failed"), "reason"), "InstallFailed");
    }

    void theListTellsHowFarAJobHasCome()
    {
        const TestNamespace space;
        writeFile("bar/go.sh", "printf '\\r 42%%|##  | 42/100 [00:05<01:07, 8it/s]'; sleep 999");
        VERIFY_STATUS(runGpuperch("run bar --detach" + project("bar") + "-- sh go.sh"), 0);
        VERIFY_STATUS(
            runGpuperch(QString("submit steps -v /mnt/nfs_share:/data --tensorboard") + trainer + " --steps 2000"), 0);
        QVERIFY(eventually([] {
            return valueAt(listed("jobs", "bar"), "progress")
                   == parseJson(json("{'step': 42, 'total': 100, 'secondsLeft': 67}"));
        }));
        QVERIFY(eventually([] { return asInt(valueAt(listed("jobs", "steps"), "progress.secondsLeft")) > 300; }));
        QCOMPARE(valueAt(listed("jobs", "steps"), "progress.total"), 2000);
    }
};

REGISTER_SUITE(RunTest);
#include "runtest.moc"
