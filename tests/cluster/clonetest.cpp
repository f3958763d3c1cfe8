#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDirIterator>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// A folder for one test in the share that jobs have at /data.
class Share
{
public:
    explicit Share(const TestNamespace &space) : m_name(space.name()) { write("train.csv", "rows\n"); }

    /// "@" stands for the folder as a job sees it.
    [[nodiscard]] QString spelt(QString line) const { return line.replace('@', "/data/" + m_name); }
    [[nodiscard]] QString read(const QString &pathInJob) const
    {
        return readFile(sharedFolder() + spelt(pathInJob).mid(5)).trimmed();
    }
    void write(const QString &path, const QByteArray &content) const
    {
        QFile file(sharedFolder() + '/' + m_name + '/' + path);
        QVERIFY(QDir().mkpath(QFileInfo(file).path()) && file.open(QIODevice::WriteOnly));
        file.write(content);
    }
    /// The contents of all files with this name, sorted.
    [[nodiscard]] QStringList all(const QString &name) const
    {
        QStringList contents;
        for (QDirIterator found(sharedFolder() + '/' + m_name, {name}, QDir::Files, QDirIterator::Subdirectories);
             found.hasNext();)
            contents.append(readFile(found.next()).trimmed());
        contents.sort();
        return contents;
    }

private:
    QString m_name;
};

QString outputOf(const QString &job)
{
    return valueAt(describeWhen(job, "state", "Succeeded"), "state") == "Succeeded"
               ? runGpuperch("logs " + job).out.trimmed()
               : "did not succeed";
}

} // namespace

class CloneTest : public QObject
{
    Q_OBJECT

private slots:
    void aCopyOfAnotherToolsJobLosesNoField()
    {
        const TestNamespace space;
        space.kubectl("create -f -", readFile(sourcePath("tests/samples/foreign-job.yaml")));
        VERIFY_STATUS(runGpuperch("clone foreign"), 0);
        const Json original = objectAt(space.get("job foreign"), "spec.template.spec");
        QCOMPARE(valueAt(space.get("job foreign-2"), "spec.template.spec"), original);
        QCOMPARE(memberOf(valueAt(space.get("job foreign-2"), "metadata.labels"), "app.kubernetes.io/name"),
                 "research-suite");
        QCOMPARE(valueAt(space.get("job foreign-2"), "spec.backoffLimitPerIndex"), 2);

        VERIFY_STATUS(
            runGpuperch("clone foreign changed -g 2 -e LR=0.5 -v /mnt/nfs_share:/more --shm-size 1Gi --time-limit 1h"),
            0);
        const Json changed = valueAt(space.get("job changed"), "spec");
        const Json trainer = valueAt(changed, "template.spec.containers.0");
        QCOMPARE(valueAt(changed, "activeDeadlineSeconds"), 3600);
        QCOMPARE(memberOf(valueAt(trainer, "resources.requests"), "nvidia.com/gpu"), "2");
        QCOMPARE(valueAt(trainer, "env.0.value"), "0.5");
        QCOMPARE(valueAt(trainer, "env.1"), valueAt(original, "containers.0.env.1"));
        QCOMPARE(valueAt(trainer, "args"), valueAt(original, "containers.0.args"));
        QCOMPARE(std::ssize(arrayAt(trainer, "volumeMounts")), 4);
        QCOMPARE(valueAt(changed, "template.spec.containers.1"), valueAt(original, "containers.1"));
    }

    void aCopyGetsAFreshLogsDirectoryUnlessToldOtherwise()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run -v /mnt/nfs_share:/data --logdir /data/runs/a") + shellScript
                                  + "'echo /data/runs/a/train /data/runs/ab $TENSORBOARD_LOG_DIR'"),
                      0);
        VERIFY_STATUS(runGpuperch("clone run"), 0);
        const QString fresh = textAt(listed("jobs", "run-2"), "logdir");
        QCOMPARE(fresh.section('/', 0, -2), "/data/runs/a-run-2");
        QCOMPARE(runGpuperch("logs -f run-2").out, QString("%1/train /data/runs/ab %1\n").arg(fresh));
        QCOMPARE(valueAt(space.get("job run-2-tensorboard"), "metadata.annotations.gpuperch/logdir"), fresh);
        VERIFY_CONTAINS(runGpuperch("clone run --same-logdir").err, "their curves will be mixed");
        QCOMPARE(valueAt(listed("jobs", "run-3"), "logdir"), "/data/runs/a");
    }

    void aCopyLeavesTheCheckpointAndReadsTheInput()
    {
        const TestNamespace space;
        const Share share(space);
        const QList<std::array<QString, 3>> layouts{
            {"around", "--logdir @/around/tb", "cat @/train.csv; echo $LR > @/around/best.pt"},
            {"relative", "--working-dir @/relative --logdir out", "cat ../train.csv; echo $LR > out/best.pt"},
            {"both", "--working-dir @/both --logdir @/both", "cat @/train.csv; echo $LR > best.pt"},
            {"input", "--logdir @/input", "cat @/input/train.csv; echo $LR > $TENSORBOARD_LOG_DIR/best.pt"}};
        for (const QString path : {"around/a", "relative/out/a", "input/train.csv"})
            share.write(path, "rows\n");
        for (const auto &[name, flags, script] : layouts)
            VERIFY_STATUS(runGpuperch(share.spelt(QString("submit %1 -e LR=1 -v /mnt/nfs_share:/data %2%3'%4'")
                                                      .arg(name, flags, shellScript, script))),
                          0);
        for (const auto &[name, flags, script] : layouts) {
            QCOMPARE(outputOf(name), "rows");
            VERIFY_STATUS(runGpuperch("clone -e LR=2 " + name), 0);
        }
        QStringList faults;
        for (const auto &[name, flags, script] : layouts) {
            if (outputOf(name + "-2") != "rows")
                faults.append(name + " lost its input");
            if (share.read("@/" + name + (name == "relative" ? "/out/best.pt" : "/best.pt")) != "1")
                faults.append(name + " lost its checkpoint");
        }
        QCOMPARE(faults.join(", "), "");
        QCOMPARE(share.all("best.pt").join(' '), "1 1 1 1 2 2 2 2");
    }

    void aCopyGetsAClaimOfItsOwn()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit a -e LR=1 --new-pvc claimname=results,size=3Gi,path=/out")
                                  + shellScript + "'ls /out; echo $LR > /out/best.pt; echo done'"),
                      0);
        QCOMPARE(outputOf("a"), "done");
        VERIFY_STATUS(runGpuperch("template save a own --replace"), 0);
        VERIFY_STATUS(runGpuperch("clone a -e LR=2"), 0);
        QCOMPARE(outputOf("a-2"), "done");
        QCOMPARE(valueAt(space.get("pvc pvc-a-2-0"), "spec.resources.requests.storage"), "3Gi");

        // The name is free again, and the claim that goes with it is not.
        VERIFY_STATUS(runGpuperch("delete a-2"), 0);
        QVERIFY(eventually([&] { return space.names("jobs").size() == 1; }));
        VERIFY_STATUS(runGpuperch("clone a"), 0);
        VERIFY_STATUS(runGpuperch("submit -f own"), 0);
        VERIFY_STATUS(runGpuperch("template delete own"), 0);
        QCOMPARE(space.names("pvc").size(), 4);
        VERIFY_STATUS(runGpuperch("clone a look --same-output --command -- cat /out/best.pt"), 0);
        QCOMPARE(outputOf("look"), "1");
    }

    void aCopyAsksWhatItCannotTellAndKeepsTheAnswer()
    {
        const TestNamespace space;
        const Share share(space);
        share.write("code/train.sh", "echo $LR > best.pt; echo done\n");
        VERIFY_STATUS(runGpuperch(share.spelt("submit a -e LR=1 -i gpuperch.local/busybox:1 -v /mnt/nfs_share:/data "
                                              "--working-dir @/code --command -- sh train.sh")),
                      0);
        QCOMPARE(outputOf("a"), "done");
        const Outcome asked = runGpuperch("clone a -e LR=2");
        VERIFY_STATUS(asked, 2);
        VERIFY_CONTAINS(asked.err, share.spelt("--writes @/code"));
        VERIFY_CONTAINS(asked.err, share.spelt("--reads @/code"));

        VERIFY_STATUS(runGpuperch(share.spelt("clone a -e LR=2 --writes @/code")), 0);
        VERIFY_STATUS(runGpuperch("clone a-2 -e LR=3"), 0);
        QCOMPARE(outputOf("a-2"), "done");
        QCOMPARE(outputOf("a-3"), "done");
        QCOMPARE(share.read("@/code/best.pt"), "1");
        QCOMPARE(share.all("best.pt").join(' '), "1 2 3");
    }

    void eachRunOfASweepHasItsValueAndItsCheckpoint()
    {
        const TestNamespace space;
        const Share share(space);
        share.write("train.sh", "echo $2 > $4/best.pt; cat $6\n");
        VERIFY_STATUS(
            runGpuperch(share.spelt("submit s --sweep LR=1,2 -i gpuperch.local/busybox:1 -v /mnt/nfs_share:/data "
                                    "--command -- sh @/train.sh --lr '$LR' --out @ --data @/train.csv")),
            0);
        QCOMPARE(outputOf("s-lr-1"), "rows");
        QCOMPARE(outputOf("s-lr-2"), "rows");
        QCOMPARE(share.all("best.pt").join(' '), "1 2");
        VERIFY_STATUS(runGpuperch("clone s-lr-1 -e LR=7"), 0);
        QCOMPARE(outputOf("s-lr-7-copy"), "rows");
        QCOMPARE(share.all("best.pt").join(' '), "1 2 7");
    }

    void noTwoSubmissionsShareTheDefaultLogsDirectory()
    {
        const TestNamespace space;
        const QString submit = QString("submit a -v /mnt/nfs_share:/data --tensorboard") + shellScript + "true";
        QSet<QString> logDirs;
        for (const QString &line : {submit, submit, QString("submit a -f t"), QString("submit a -f t")}) {
            VERIFY_STATUS(runGpuperch(line), 0);
            const QString logDir = textAt(listed("jobs", "a"), "logdir");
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
        const Json original = valueAt(space.get("job foreign"), "spec.template.spec");
        VERIFY_STATUS(runGpuperch("template save foreign sweep"), 0);
        VERIFY_CONTAINS(runGpuperch("template save foreign sweep").err, "There is a template sweep already");
        VERIFY_STATUS(runGpuperch("delete foreign"), 0);

        VERIFY_STATUS(runGpuperch("submit -f sweep"), 0);
        QCOMPARE(valueAt(space.get("job sweep-0"), "spec.template.spec"), original);
        QCOMPARE(valueAt(runGpuperch("template list -o json").json(), "0.name"), "sweep");
        VERIFY_STATUS(runGpuperch("template delete sweep"), 0);
        VERIFY_STATUS(runGpuperch("submit -f sweep"), 2);
    }
};

REGISTER_SUITE(CloneTest);

#include "clonetest.moc"
