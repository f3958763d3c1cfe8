#include "tests/support/await.h"
#include "tests/support/slowlink.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

Outcome runHere(const QString &script, const QString &folder = QDir::homePath())
{
    return Process("bash", {"-c", "cd \"$1\" && gpuperch() { \"$0\" \"$@\"; } && " + script, gpuperchPath(), folder})
        .finish();
}

/// All that a copy must keep.
QString portraitOf(const QString &folder)
{
    return runHere("{ find . ! -type l -printf '%p %y %m %n %Ts\\n'; find . -type l -printf '%p %l\\n'; "
                   "find . -type f -exec md5sum {} +; } | LC_ALL=C sort | cat -v",
                   folder)
        .out;
}

/// Submits the job "run", whose /data is the folder that this gives.
QString submitWithSharedFolder(const TestNamespace &space, const QString &flags = {})
{
    QDir(sharedFolder()).mkdir(space.name());
    const Outcome submitted = runGpuperch("submit run -v /mnt/nfs_share/" + space.name() + ":/data" + flags + sleeper);
    return submitted.status == 0 ? sharedFolder() + '/' + space.name() : submitted.err;
}

} // namespace

class WholeCopyTest : public QObject
{
    Q_OBJECT

private slots:
    void namesLinksModesAndTimesSurviveBothWays_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::newRow("BusyBox") << "";
        QTest::newRow("GNU") << " -v /usr:/usr:ro -e PATH=/usr/bin";
    }

    void namesLinksModesAndTimesSurviveBothWays()
    {
        QFETCH(const QString, flags);
        const TestNamespace space;
        const QString shared = submitWithSharedFolder(space, flags);
        const QString home = QDir::homePath() + '/' + QTest::currentDataTag();
        QDir().mkpath(home + "/tree");
        // Qt cannot remove names that are not UTF-8.
        const auto removal = qScopeGuard([&] { runHere("chmod -R u+w . && rm -r ./*", home); });
        VERIFY_STATUS(
            runHere(
                "mkdir -p blobs empty 'a b/'$'line\\n' locked $(printf 'long%.0s' {1..40}); echo 1 > blobs/a; "
                "ln blobs/a hard; ln -s blobs/a soft; ln -s /nowhere dangling; ln -s $'../it\\'s\\n' blobs/up; "
                "for name in $'caf\\xe9' $'caf\\xe8' -dash 'back\\slash' 'a b/'$'line\\n/x' locked/f long*/; "
                "do echo \"$name\" > \"./${name/%\\//\\/f}\"; done; : > nothing; head -c 5000000 /dev/urandom > big; "
                "chmod 640 big; chmod 400 blobs/a; chmod 750 empty ./-dash; chmod 555 locked; "
                "find . ! -type l -exec touch -d @1500000000 {} +",
                home + "/tree"),
            0);
        const QString portrait = portraitOf(home + "/tree");
        VERIFY_CONTAINS(portrait, "./hard f 400 2 1500000000");
        VERIFY_STATUS(runHere("gpuperch cp tree run:/data/ && gpuperch cp run:/data/tree back", home), 0);
        QCOMPARE(portraitOf(shared + "/tree"), portrait);
        QCOMPARE(portraitOf(home + "/back"), portrait);

        // Again, over what is there, which keeps its own files.
        VERIFY_STATUS(
            runHere("chmod 755 {tree,back,'" + shared
                        + "/tree'}/locked; echo 2 > tree/$'caf\\xe9'; ln -sf big tree/soft; "
                          "echo 3 > back/own; gpuperch cp tree run:/data && gpuperch cp run:/data/tree/. back && "
                          "diff -r --no-dereference -x own tree back && gpuperch cp run:/data/tree/$'caf\\xe9' . && "
                          "[ $(cat $'caf\\xe9' back/own | tr -d '\\n') = 23 ]",
                    home),
            0);

        const Outcome special = runHere("mkfifo tree/pipe && gpuperch cp tree run:/data/second", home);
        VERIFY_STATUS(special, 1);
        VERIFY_CONTAINS(special.err, "Left out: pipe");
        QVERIFY(QFile::exists(shared + "/second/big"));
        VERIFY_STATUS(runHere("mv tree/pipe '" + shared + "/second' && gpuperch cp run:/data/second third", home), 1);
        VERIFY_CONTAINS(runHere("mkfifo pipe && gpuperch cp run:/data/tree/big pipe", home).err, "it is a device");
    }

    void aHalfWrittenFileReplacesNothingButAGrowingLogIsCopied()
    {
        const TestNamespace space;
        const QString shared = submitWithSharedFolder(space);
        const Process writers(gpuperchPath(), wordsIn("exec run -- sh -c")
                                                  << "cd /data; exec 3> ck; echo half >&3; "
                                                     "while :; do echo step; usleep 20000; done > train.log");
        QVERIFY(eventually([&] { return !readFile(shared + "/train.log").isEmpty(); }));
        const QString old = writeFile("ck", "good");
        Process half(gpuperchPath(), {"cp", "run:/data/ck", old});
        VERIFY_STATUS(runHere("gpuperch cp run:/data/train.log . && [ $(sort -u train.log) = step ]"), 0);
        const Outcome refused = half.finish();
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "still being written");
        QCOMPARE(readFile(old), "good");
    }

    void aCopyFromAClaimOutlastsItsHelper()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("submit -f " + sourcePath("tests/samples/two-claims.yaml")), 0);
        VERIFY_STATUS(runHere("head -c 12000000 /dev/urandom > weights && gpuperch cp weights pvc/ada-digits-data:"),
                      0);
        const SlowLink link;
        Process download("env", link.gpuperch("cp pvc/ada-digits-data:weights " + QDir::homePath() + "/again/"));
        QVERIFY(eventually([] { return !runHere("find again -type f -size +1M").out.isEmpty(); }));
        link.cut();
        VERIFY_STATUS(download.finish(), 0);
        VERIFY_STATUS(runHere("cmp weights again/weights"), 0);
    }

    void anInterruptedCopyLeavesNothingBehind()
    {
        const TestNamespace space;
        const QString shared = submitWithSharedFolder(space);
        const auto entries = [](const QString &folder) { return runHere("ls -A", folder).out; };
        const auto isIdle = [] {
            return !runGpuperch("exec run -- ps").out.contains(QRegularExpression("/huge|mark="));
        };
        QDir::home().mkdir("down");
        VERIFY_STATUS(runHere("truncate -s 50G huge '" + shared + "/huge' && echo old > '" + shared + "/old'"), 0);

        Process download(gpuperchPath(), {"cp", "run:/data/huge", QDir::homePath() + "/down/"});
        QVERIFY(eventually([] { return !runHere("find down -type f -size +1M").out.isEmpty(); }));
        VERIFY_STATUS(download.interrupt(), 130);
        QCOMPARE(entries(QDir::homePath() + "/down"), "");
        QVERIFY(eventually(isIdle, 200));

        Process upload(gpuperchPath(), {"cp", QDir::homePath() + "/huge", "run:/data/old"});
        QVERIFY(eventually([&] { return !runHere("find . -type f -size +1M ! -name huge", shared).out.isEmpty(); }));
        VERIFY_STATUS(upload.interrupt(), 130);
        QCOMPARE(readFile(shared + "/old").left(10), "old\n");
        QVERIFY(eventually(isIdle, 200));
        VERIFY_STATUS(runHere("echo new > small && gpuperch cp small run:/data/old"), 0);
        QCOMPARE(entries(shared), "huge\nold\n");
    }
};

REGISTER_SUITE(WholeCopyTest);
#include "wholecopytest.moc"
