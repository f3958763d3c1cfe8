#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTest>
#include <Qt>

using namespace gpuperch;
using namespace gpuperch::test;

class FilesTest : public QObject
{
    Q_OBJECT

private slots:
    void codeGoesOntoANewClaimAndCheckpointsComeBack()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch("submit -f " + sourcePath("tests/samples/two-claims.yaml")), 0);
        QByteArray weights(24 * 1024 * 1024, Qt::Uninitialized);
        QRandomGenerator(1).fillRange(reinterpret_cast<quint32 *>(weights.data()), weights.size() / 4);
        const QString script =
            writeFile("code/run.sh", "#!/bin/sh\necho >> run.sh && touch data/-empty && mkdir out && cp data/* out && "
                                     "ln -s /etc/passwd out/link && ln -s /tmp out/folder\n");
        QFile::setPermissions(script, QFile::permissions(script) | QFile::ExeOwner);
        writeFile("code/data/é $(x) 'a'.bin", weights);
        writeFile("code/data/-empty", {});

        const Outcome up = runGpuperch("cp -o json " + QDir::homePath() + "/code pvc/ada-digits-data:/");
        VERIFY_STATUS(up, 0);
        QCOMPARE(valueAt(up.json(), "files"), 3);
        VERIFY_STATUS(
            runGpuperch("submit run --run-as-uid 1234 --pvc ada-digits-data:/data --working-dir /data/code -i "
                        "gpuperch.local/busybox:1 --command -- ./run.sh"),
            0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Succeeded"), "state"), "Succeeded");

        const Outcome down = runGpuperch("cp -o json pvc/ada-digits-data:code/out " + QDir::homePath() + "/result");
        VERIFY_STATUS(down, 0);
        QCOMPARE(std::ssize(arrayAt(down.json(), "skipped")), 0);
        QCOMPARE(QFile::symLinkTarget(QDir::homePath() + "/result/link"), "/etc/passwd");
        QCOMPARE(QDir::home().entryList({"result"}), QStringList{"result"});
        QCOMPARE(
            QDir(QDir::homePath() + "/result").entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size(),
            4);
        QVERIFY(readFile(QDir::homePath() + "/result/é $(x) 'a'.bin") == weights);

        for (const QString path : {"../other", "code/../../other", "code/out/folder/"})
            VERIFY_CONTAINS(runGpuperch("cp " + script + " pvc/ada-digits-data:" + path).err, "leads out of the claim");

        QVERIFY(eventually([&] { return space.names("jobs") == QStringList{"job.batch/run"}; }, 300));
        space.kubectl("delete --wait=false pvc/ada-digits-data");
        VERIFY_CONTAINS(textAt(listed("volumes", "ada-digits-data"), "message"), "no longer use it: run");
    }

    void singleFilesAreCopiedToAndFromARunningJob()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --working-dir /tmp --run-as-uid 1234") + sleeper), 0);
        const QString notes = writeFile("notes.txt", "lr 3e-4\n");
        VERIFY_STATUS(runGpuperch("cp " + notes + " run:-renamed"), 0);
        VERIFY_STATUS(runGpuperch("cp " + notes + " run:/tmp/new/"), 0);
        QCOMPARE(space.kubectl("exec job/run -- cat /tmp/-renamed /tmp/new/notes.txt").out, "lr 3e-4\nlr 3e-4\n");
        VERIFY_STATUS(runGpuperch("cp run:-renamed " + QDir::homePath()), 0);
        QCOMPARE(readFile(QDir::home().filePath("-renamed")), "lr 3e-4\n");

        space.kubectl("exec job/run -- sh -c 'mkdir -m 777 /tmp/open /tmp/open/data'");
        writeFile("tree/data/a", "a");
        QDir::home().mkpath("tree/empty");
        VERIFY_STATUS(runGpuperch("cp " + QDir::homePath() + "/tree/. run:open"), 0);
        QCOMPARE(space.kubectl("exec job/run -- stat -c %a open open/data open/data/a open/empty").out,
                 "777\n777\n644\n755\n");

        VERIFY_CONTAINS(runGpuperch("cp run:/absent " + notes).err, "There is no file or folder /absent");
        QCOMPARE(readFile(notes), "lr 3e-4\n");
        VERIFY_CONTAINS(runGpuperch("cp " + notes + " run:/etc/").err, "Permission denied");
        VERIFY_CONTAINS(runGpuperch("cp " + notes + " pvc/absent:/").err, "There is no claim absent");
        VERIFY_CONTAINS(runGpuperch("cp " + notes + " absent:/").err, "There is no job absent");
        VERIFY_STATUS(runGpuperch("cp a b"), 2);
    }
};

REGISTER_SUITE(FilesTest);
#include "filestest.moc"
