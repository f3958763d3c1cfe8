#include "tests/support/queueprobe.h"
#include "tests/support/roles.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QString hardGpusOf(const TestNamespace &space, const QString &quota, const QString &key = "requests.nvidia.com/gpu")
{
    return asText(memberOf(valueAt(space.get("quota " + quota), "spec.hard"), key));
}

} // namespace

class QuotaSetTest : public QObject
{
    Q_OBJECT

private slots:
    void raisingStartsTheJobsThatThePreviewNamed()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const QString set = "quota set " + space.name() + " --gpus ";
        const QString quota = space.name() + "/gpus";
        VERIFY_STATUS(runGpuperch(set + "1"), 1);
        const ClusterGrant admin(space, documentedRulesOf("gpuperch-admin"));
        QVERIFY(eventually([&] { return runGpuperch(set + "6").status == 0; }));
        VERIFY_CONTAINS(runGpuperch(set + "6").out, "stays at 6 GPUs");
        QCOMPARE(space.names("quota"), QStringList{"resourcequota/gpus"});
        VERIFY_STATUS(runGpuperch(QString("submit holder -g 5") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("holder", "state", "Running"), "state"), "Running");
        for (const QString job :
             {"a-fits -g 2", "b-no-node -g 2 --node-selector no=such", "c-left -g 3", "d-huge -g 6"})
            VERIFY_STATUS(runGpuperch("submit " + job + sleeper), 0);
        QCOMPARE(lineWhen("quota", quota, "?:a-fits ?:b-no-node ?:c-left ?:d-huge"),
                 "?:a-fits ?:b-no-node ?:c-left ?:d-huge");

        VERIFY_CONTAINS(runGpuperch(set + "1").out, "Nothing that runs is stopped");
        QCOMPARE(valueAt(listed("jobs", "holder"), "state"), "Running");
        VERIFY_STATUS(runGpuperch("delete holder"), 0);
        QVERIFY(eventually([&] { return valueAt(listedQueue("quota", quota), "allowances.0.used") == 0; }, 200));
        QCOMPARE(quotaOutcomes("--read-only " + set + "4 --dry-run"),
                 "a-fits:Starts b-no-node:WaitsForNode c-left:StillWaits d-huge:NeverFits");
        VERIFY_CONTAINS(runGpuperch("--read-only " + set + "4").err, "read-only");
        QCOMPARE(hardGpusOf(space, "gpus"), "1");

        // A quota has no order, so the job that could take the room first leaves.
        VERIFY_STATUS(runGpuperch("delete c-left"), 0);
        VERIFY_STATUS(runGpuperch(set + "4"), 0);
        QVERIFY(hasMember(valueAt(space.get("job a-fits"), "metadata.annotations"), "gpuperch/quota-raised"));
        QVERIFY(!hasMember(valueAt(space.get("job d-huge"), "metadata.annotations"), "gpuperch/quota-raised"));
        QCOMPARE(valueAt(describeWhen("a-fits", "state", "Running"), "state"), "Running");

        // The quota counts the pod without a node, but both pages show the same account.
        QVERIFY(eventually([&] { return valueAt(listedQueue("quota", quota), "allowances.0.used") == 4; }, 200));
        const Json allowance = valueAt(listedQueue("quota", quota), "allowances.0");
        Json team;
        for (const Json &each : arrayAt(runGpuperch("gpus -o json").json(), "teams"))
            team = valueAt(each, "name") == space.name() ? each : team;
        QCOMPARE(valueAt(allowance, "onNodes"), 2);
        QCOMPARE(valueAt(team, "used"), 2);
        QCOMPARE(valueAt(allowance, "waiting"), 8);
        QCOMPARE(valueAt(team, "waiting"), 8);
    }

    void findsWhatReallyLimitsTheTeam()
    {
        const TestNamespace space;
        const QString set = "quota set " + space.name() + " --gpus ";
        space.kubectl("create quota plain --hard nvidia.com/gpu=1,pods=50");
        VERIFY_CONTAINS(runGpuperch(set + "2").out, "goes from no limit to 2 GPUs");
        QCOMPARE(hardGpusOf(space, "plain") + hardGpusOf(space, "plain", "nvidia.com/gpu")
                     + hardGpusOf(space, "plain", "pods"),
                 "2250");

        space.kubectl("create quota middle --hard requests.nvidia.com/gpu=4");
        space.kubectl("create quota wide --hard requests.nvidia.com/gpu=20");
        VERIFY_STATUS(runGpuperch(set + "6"), 0);
        QCOMPARE((QStringList{hardGpusOf(space, "plain"), hardGpusOf(space, "middle"), hardGpusOf(space, "wide")}),
                 (QStringList{"6", "6", "20"}));
        VERIFY_CONTAINS(runGpuperch(set + "9 --queue wide").out, "still limits the team to 6 GPUs");
        QCOMPARE(hardGpusOf(space, "wide"), "9");
    }

    void badInputChangesNothing()
    {
        const TestNamespace space;
        for (const QString gpus : {"-1", "1.5", "many", "''", "99999999999999999999"})
            VERIFY_STATUS(runGpuperch("quota set " + space.name() + " --gpus " + gpus), 2);
        for (const QString line : {"quota", "quota set --gpus 1", "quota set A/b --gpus 1"})
            VERIFY_STATUS(runGpuperch(line), 2);
        VERIFY_CONTAINS(runGpuperch("quota set nonesuch --gpus 1 --dry-run").err, "There is no namespace nonesuch");
        VERIFY_STATUS(runGpuperch("quota set " + space.name() + " --gpus 1 --queue nonesuch"), 1);
        QCOMPARE(space.names("quota"), QStringList());
    }
};

REGISTER_SUITE(QuotaSetTest);
#include "quotasettest.moc"
