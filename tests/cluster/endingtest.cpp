#include "base/json.h"
#include "base/shellwords.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr int backOffPatienceMs = 180'000;

QStringList livePods(const TestNamespace &space, const QString &selector)
{
    return space.names("pods --field-selector status.phase!=Succeeded,status.phase!=Failed -l " + selector);
}

} // namespace

/// How jobs end while no client is there to help.
class EndingTest : public QObject
{
    Q_OBJECT

private slots:
    void parameterServersEndByThemselves()
    {
        const TestNamespace space;
        const QString role = "'case $TF_CONFIG in *type???ps*) trap exit TERM; sleep 999 & wait;; *) %1;; esac'";
        const QString flags = " --workers 1 --parameter-servers 2 --backoff-limit 0";
        VERIFY_STATUS(runGpuperch("submit brief" + flags + shellScript + role.arg("true")), 0);
        VERIFY_STATUS(runGpuperch("submit broken" + flags + shellScript + role.arg("exit 3")), 0);
        VERIFY_STATUS(runGpuperch("submit long" + flags + shellScript + role.arg("trap exit TERM; sleep 999 & wait")),
                      0);
        VERIFY_STATUS(runGpuperch("clone brief again"), 0);

        QVERIFY(eventually(
            [&] {
                return livePods(space, "'gpuperch/group in (brief,broken,again)'").isEmpty()
                       && space.names("pods -l gpuperch/role=worker").size() == 4;
            },
            1000, backOffPatienceMs));
        QCOMPARE(livePods(space, "gpuperch/group=long").size(), 3);
        for (const QString name : {"brief", "again"}) {
            const Json job = describeWhen(name, "state", "Succeeded");
            QCOMPARE(valueAt(job, "state"), "Succeeded");
            for (const Json &pod : arrayAt(job, "pods"))
                QCOMPARE(valueAt(pod, "state"), "Succeeded");
        }
        QCOMPARE(valueAt(describeWhen("broken", "state", "Failed"), "message"), "Ended with exit status 3.");
    }

    // The demo's kubelet has no cgroups to measure, so the test says what one that had would.
    void aJobThatKeepsFillingItsNodeFails()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit hog --node-selector none=such") + sleeper), 0);
        const QString eviction =
            json("{'status': {'phase': 'Failed', 'reason': 'Evicted', 'message': '%1', 'conditions': [{'type': "
                 "'DisruptionTarget', 'status': 'True', 'reason': 'TerminationByKubelet', 'message': '%1'}]}}");
        int evictions = 0;
        const auto hasGivenUp = [&] {
            for (const QString &pod : livePods(space, "job-name=hog")) {
                space.kubectl("patch --subresource status " + pod + " -p '"
                              + eviction.arg("The node was low on resource: ephemeral-storage.") + "'");
                ++evictions;
            }
            return evictions > 4 || valueAt(listed("jobs", "hog"), "state") == "Failed";
        };
        QVERIFY(eventually(hasGivenUp, 1000, backOffPatienceMs));
        QCOMPARE(evictions, 4);
        QCOMPARE(valueAt(listed("jobs", "hog"), "reason"), "Evicted");
        VERIFY_CONTAINS(textAt(listed("jobs", "hog"), "message"), "short of disk");
    }

    void aProgramThatFailsIsTriedOnlyAsOftenAsAsked()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit once") + shellScript + "'exit 3'"), 0);
        QVERIFY(eventually([&] { return valueAt(space.get("job once"), "status.conditions").is_array(); }, 300));
        VERIFY_STATUS(runGpuperch("clone once twice --backoff-limit 1"), 0);
        QVERIFY(eventually([&] { return valueAt(space.get("job twice"), "status.conditions").is_array(); }, 300));
        QCOMPARE(space.names("pods -l job-name=once").size(), 1);
        QCOMPARE(space.names("pods -l job-name=twice").size(), 2);
    }

    // As torchrun does, the program exits with 1 when it is told to stop.
    void suspendingIsNeitherAFailureNorAnEviction()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run") + shellScript + "'trap \"exit 1\" TERM; sleep 999 & wait'"), 0);
        for (int time = 0; time < 5; ++time) {
            QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
            space.kubectl("patch job run -p '" + json("{'spec': {'suspend': true}}") + "'");
            QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 200));
            VERIFY_STATUS(runGpuperch("resume run"), 0);
        }
    }

    void aTypedCommandPassesTheStopSignalOn_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("and") << "cd /data && %1 && touch went-on";
        QTest::newRow("pipe") << "cd /data; %1 | tee log; touch went-on";
        QTest::newRow("script") << "cd /data; sh -c '%1; touch went-on'; touch went-on";
        QTest::newRow("background") << "cd /data; %1 & wait; touch went-on";
    }

    void aTypedCommandPassesTheStopSignalOn()
    {
        QFETCH(const QString, text);
        const TestNamespace space;
        const QDir folder(sharedFolder() + '/' + space.name());
        QVERIFY(folder.mkpath("."));
        QVERIFY(QFile::copy(sourcePath("tests/programs/checkpointer.py"), folder.filePath("train.py")));
        const QString flags = "submit run -i gpuperch.local/trainer:1 -v /mnt/nfs_share/%1:/data --command --";
        VERIFY_STATUS(Process(gpuperchPath(),
                              wordsIn(flags.arg(space.name())) + commandFromText(text.arg("python train.py")).value())
                          .finish(),
                      0);
        QVERIFY(eventually([&] { return folder.exists("started"); }));

        space.kubectl("delete job run --cascade=foreground");
        QCOMPARE(readFile(folder.filePath("checkpoint")), "saved, with its loader alive");
        QVERIFY(!folder.exists("went-on"));
    }
};

REGISTER_SUITE(EndingTest);
#include "endingtest.moc"
