#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QJsonArray>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class JobStateTest : public QObject
{
    Q_OBJECT

private slots:
    void eachObstacleHasItsStateAndReason()
    {
        struct Case
        {
            QString name;
            QString flags;
            QString state;
            QString reason;
            QString message;
        };
        const QString busybox = " -i gpuperch.local/busybox:1 --command -- ";
        const QList<Case> cases{
            {"done", busybox + "true", "Succeeded", "", ""},
            {"exits", busybox + "sh -c 'exit 3'", "Failed", "ExitCode", "exit status 3"},
            {"typo", busybox + "pyhton", "Failed", "CommandNotFound", "no program pyhton"},
            {"late", QString(" --time-limit 2s") + sleeper, "Failed", "DeadlineExceeded", "time limit"},
            {"big", QString(" -g 9") + sleeper, "Pending", "InsufficientGPUs", "9 GPUs"},
            {"image", " -i gpuperch.local/missing:1", "Starting", "ImagePull", "gpuperch.local/missing:1"},
            {"secret", QString(" -e A=SECRET:gone,key") + sleeper, "Starting", "ConfigMissing", "gone"},
            {"folder", QString(" -v /mnt/typo:/data") + sleeper, "Starting", "VolumeMissing", "/mnt/typo"},
        };
        const TestNamespace space;
        for (const Case &each : cases)
            VERIFY_STATUS(runGpuperch("submit " + each.name + each.flags), 0);

        for (const Case &each : cases) {
            QCOMPARE(describeWhen(each.name, "reason", each.reason)["reason"], each.reason);
            const QJsonValue job = describeWhen(each.name, "state", each.state);
            QCOMPARE(job["state"], each.state);
            VERIFY_CONTAINS(job["message"].toString(), each.message);
        }
        const QJsonArray rows = runGpuperch("list -o json").json().array();
        QCOMPARE(rows.size(), cases.size());
        for (const QJsonValue row : rows) {
            const Case &expected = *std::ranges::find(cases, row["name"].toString(), &Case::name);
            QCOMPARE(row["state"], expected.state);
            QCOMPARE(row["reason"], expected.reason);
        }
    }

    void aJobThatWaitsForQuotaIsQueued()
    {
        const TestNamespace space;
        space.kubectl("create quota gpus --hard requests.nvidia.com/gpu=2");
        QVERIFY(eventually([&] { return space.get("quota gpus")["status"]["used"].isObject(); }));
        VERIFY_STATUS(runGpuperch(QString("submit first -g 2") + sleeper), 0);
        QCOMPARE(describeWhen("first", "state", "Running")["state"], "Running");

        const Outcome second = runGpuperch(QString("submit second -g 1") + sleeper);
        VERIFY_STATUS(second, 0);
        VERIFY_CONTAINS(second.err, "used up for now");
        QCOMPARE(describeWhen("second", "state", "Queued")["reason"], "QuotaExceeded");
    }

    void jobsOfOtherToolsAreListedToo()
    {
        const TestNamespace space;
        space.kubectl("create job plain --image gpuperch.local/busybox:1 -- true");
        QCOMPARE(describeWhen("plain", "state", "Succeeded")["nodes"], QJsonArray{"gpu-node-1"});
        VERIFY_CONTAINS(runGpuperch("list jobs -A -n default").out.simplified(), space.name() + " plain Succeeded");
    }
};

REGISTER_SUITE(JobStateTest);
#include "jobstatetest.moc"
