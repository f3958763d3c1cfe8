#include "tests/controllers/stages.h"
#include "tests/support/await.h"
#include "tests/support/queueprobe.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

/// Needs Volcano's real scheduler and controllers, which tests/controllers/run starts.
class VolcanoTest : public QObject
{
    Q_OBJECT

private slots:
    void workersStartTogetherOrNotAtAll()
    {
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit holder -g 4") + sleeper), 0);
        VERIFY_ROW("holder", "Job Running - 4");
        space.becomeUserWith(documentedRules());
        VERIFY_CONTAINS(runGpuperch("doctor").out, "Queues: Volcano. A distributed job's workers start together.");
        VERIFY_STATUS(runGpuperch(QString("submit ddp --master --workers 2 -g 2") + sleeper), 0);
        QVERIFY2(eventually([] { return textAt(listed("jobs", "ddp"), "message").contains("all of its pods at once"); },
                            300),
                 qUtf8Printable(runGpuperch("describe ddp").out));
        space.becomeAdministrator();
        QCOMPARE(usedGpus(), 4);
        QCOMPARE(lineWhen("volcano", "default", "?:ddp"), "?:ddp");
        VERIFY_STATUS(runGpuperch("delete holder"), 0);
        VERIFY_ROW("ddp", "Job Running - 6");

        // A suspended job must keep nothing reserved.
        VERIFY_STATUS(runGpuperch("suspend ddp"), 0);
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 300));
        QCOMPARE(lineWhen("volcano", "default", ""), "");
        VERIFY_STATUS(runGpuperch("clone ddp copy"), 0);
        VERIFY_ROW("copy", "Job Running - 6");
        VERIFY_STATUS(runGpuperch("delete copy"), 0);
        VERIFY_STATUS(runGpuperch("resume ddp"), 0);
        VERIFY_ROW("ddp", "Job Running - 6");
    }

    void aJobGoesToTheQueueThatItNames()
    {
        const TestNamespace space;
        const auto cleanUp = qScopeGuard([&] { space.kubectl("delete queues.scheduling.volcano.sh small"); });
        VERIFY_STATUS(
            space.kubectl("create -f -",
                          "---\n{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: small}, "
                          "spec: {weight: 1, capability: {nvidia.com/gpu: 2}}}"),
            0);
        VERIFY_STATUS(runGpuperch(QString("submit first -g 2 --queue small") + sleeper), 0);
        VERIFY_ROW("first", "Job Running - 2");
        VERIFY_STATUS(runGpuperch(QString("submit second -g 1 --queue small") + sleeper), 0);
        QCOMPARE(lineWhen("volcano", "small", "?:second"), "?:second");
        QVERIFY(eventually([] { return runGpuperch("queues").out.contains("2 of 2 GPUs"); }, 300));
        VERIFY_STATUS(runGpuperch("delete first"), 0);
        VERIFY_ROW("second", "Job Running - 1");
    }
};

REGISTER_SUITE(VolcanoTest);
#include "volcanotest.moc"
