#include "tests/controllers/stages.h"
#include "tests/support/await.h"
#include "tests/support/queueprobe.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

/// Needs KAI's real scheduler, pod grouper and binder, which tests/controllers/run starts.
class KaiTest : public QObject
{
    Q_OBJECT

private slots:
    void preemptedTrainingSaysSoAndGoesOn()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_CONTAINS(runGpuperch("doctor").out, "Queues: KAI");
        VERIFY_STATUS(runGpuperch(QString("submit train -g 8") + shellScript
                                  + "'echo hello; trap \"exit 143\" TERM; sleep 999 & wait'"),
                      0);
        VERIFY_ROW("train", "Job Running - 8");
        QCOMPARE(valueAt(space.get("pods"), "items.0.spec.schedulerName"), "kai-scheduler");
        VERIFY_CONTAINS(runGpuperch("logs train").out, "hello");

        VERIFY_STATUS(runGpuperch(QString("submit desk --interactive -g 4") + sleeper), 0);
        VERIFY_ROW("desk", "Job Running - 4");
        VERIFY_ROW("train", "Job Pending InsufficientGPUs 8");
        VERIFY_CONTAINS(textAt(listed("jobs", "train"), "message"), "It was preempted by " + space.name() + "/desk.");
        recordStage(space, "KAI-preempted");
        VERIFY_STATUS(runGpuperch("delete desk"), 0);
        VERIFY_ROW("train", "Job Running - 8");

        VERIFY_STATUS(runGpuperch("suspend train"), 0);
        VERIFY_ROW("train", "Job Suspended - 8");
        VERIFY_STATUS(runGpuperch("clone train copy -g 2"), 0);
        VERIFY_ROW("copy", "Job Running - 2");
        VERIFY_STATUS(runGpuperch("delete copy"), 0);
        VERIFY_STATUS(runGpuperch("resume train"), 0);
        VERIFY_ROW("train", "Job Running - 8");
    }

    void workersStartTogetherOrNotAtAll()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit holder --interactive -g 4") + sleeper), 0);
        VERIFY_ROW("holder", "Job Running - 4");
        VERIFY_STATUS(runGpuperch(QString("submit ddp --master --workers 2 -g 2") + sleeper), 0);
        QVERIFY2(eventually([] { return textAt(listed("jobs", "ddp"), "message").contains("all of its pods at once"); },
                            300),
                 qUtf8Printable(runGpuperch("describe ddp").out));
        QCOMPARE(usedGpus(), 4);
        recordStage(space, "KAI-gang");
        VERIFY_STATUS(runGpuperch("delete holder"), 0);
        VERIFY_ROW("ddp", "Job Running - 6");
    }

    void aQueuesLimitsAreNamed()
    {
        const TestNamespace space;
        const auto cleanUp = qScopeGuard([&] { space.kubectl("delete queues.scheduling.run.ai " + space.name()); });
        VERIFY_STATUS(
            space.kubectl("create -f -",
                          QString("---\n{apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: {name: %1}, spec: "
                                  "{parentQueue: default-parent-queue, resources: {cpu: {quota: -1, limit: -1}, "
                                  "memory: {quota: -1, limit: -1}, "
                                  "gpu: {quota: 1, limit: 2, overQuotaWeight: 1}}}}")
                              .arg(space.name())
                              .toUtf8()),
            0);
        const auto messageWhen = [](const QString &flags, const QString &reason) {
            const Outcome submitted = runGpuperch("submit " + flags + sleeper);
            return submitted.err + textAt(describeWhen(flags.section(' ', 0, 0), "reason", reason), "message");
        };
        VERIFY_CONTAINS(messageWhen("desk --interactive -g 2", "QuotaExceeded"), "Only a preemptible job");
        VERIFY_CONTAINS(messageWhen("large -g 3", "QuotaExceeded"), "its queue's limit");
        VERIFY_CONTAINS(messageWhen("lost -g 1 --queue nonesuch", "PolicyRefused"),
                        "The queue nonesuch does not exist.");
        QCOMPARE(lineWhen("kai", space.name(), "?:desk ?:large"), "?:desk ?:large");
        recordStage(space, "KAI-limits");

        const QString set = "quota set " + space.name() + " --gpus ";
        QCOMPARE(quotaOutcomes(set + "2"), "desk:Starts large:NeverFits");
        VERIFY_ROW("desk", "Job Running - 2");
        QCOMPARE(quotaOutcomes(set + "5"), "large:Starts");
        VERIFY_ROW("large", "Job Running - 3");
        QCOMPARE(space.names("quota"), QStringList());
    }
};

REGISTER_SUITE(KaiTest);
#include "kaitest.moc"
