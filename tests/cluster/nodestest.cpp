#include "tests/support/await.h"
#include "tests/support/exporter.h"
#include "tests/support/roles.h"
#include "tests/support/suite.h"
#include "tests/support/testnode.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

Json listedNode(const QString &name)
{
    for (const Json &node : asArray(runGpuperch("nodes -o json").json())) {
        if (valueAt(node, "name") == name)
            return node;
    }
    return Json();
}

bool isRealNodeCordoned(const TestNamespace &space)
{
    return asBool(valueAt(space.get("node " + realNode), "spec.unschedulable"));
}

bool havePodsStarted(const TestNamespace &space, qsizetype count)
{
    return eventually([&] { return space.names("pods --field-selector status.phase=Running").size() == count; }, 200);
}

QByteArray deploymentWith(const QByteArray &name, const QByteArray &podSpec)
{
    return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name
           + "}, spec: {selector: {matchLabels: "
             "{app: "
           + name + "}}, template: {metadata: {labels: {app: " + name + "}}, spec: " + podSpec + "}}}\n";
}

} // namespace

class NodesTest : public QObject
{
    Q_OBJECT

private slots:
    void badNodesComeFirstWithTheirProblems()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit holder -g 3") + sleeper), 0);
        QVERIFY(havePodsStarted(space, 1));
        QCOMPARE(valueAt(listedNode(realNode), "healthy"), true);
        const TestExporter exporter(space, TestExporter::reporting(space, "a"));
        const TestNode sound(space, "a-sound");
        const TestNode broken(space, "z-broken", 7, ", {type: KernelDeadlock, status: 'True', message: task blocked}");
        QVERIFY(eventually([] { return valueAt(listedNode(realNode), "problems.0.kind") == "Xid"; }, 200));

        const Json nodes = runGpuperch("nodes -o json").json();
        QCOMPARE(picked(itemOf(nodes, 0), {"name", "ready", "cordoned", "model", "gpus", "used", "healthy"}),
                 parseJson(json("{'name': 'gpu-node-1', 'ready': true, 'cordoned': false, 'model': 'A100 80 GB', "
                                "'gpus': 8, 'used': 3, 'healthy': false}")));
        QCOMPARE(valueAt(nodes, "0.problems.0.mayBeOlder"), true);
        QCOMPARE(valueAt(nodes, "1.problems.0.kind"), "MissingGPUs");
        QCOMPARE(valueAt(nodes, "1.problems.1.evidence"), "task blocked");
        QCOMPARE(valueAt(nodes, "2.name"), "a-sound");
        const QString table = runGpuperch("nodes").out;
        for (const QString part : {"fallen off the bus", "age unknown", "offers 7 of its 8 GPUs", "71 °C"})
            VERIFY_CONTAINS(table, part);
    }

    void aDrainLosesNothingWithoutConsent()
    {
        const TestNamespace space;
        const Uncordoning uncordoning(space);
        VERIFY_STATUS(
            runGpuperch(QString("submit trainer -g 2") + shellScript + "'trap \"exit 143\" TERM; sleep 999 & wait'"),
            0);
        const TestExporter daemon(space, {"sleep", "999"});
        VERIFY_STATUS(
            space.kubectl(
                "create -f -",
                "---\n{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: " + sleepingPodSpec()
                    + "}\n"
                      "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {backoffLimit: 0, "
                      "template: {spec: "
                    + sleepingPodSpec("restartPolicy: Never, ") + "}}}\n"
                    + deploymentWith("cache", sleepingPodSpec("volumes: [{name: v, emptyDir: {}}], ",
                                                              "volumeMounts: [{name: v, mountPath: /scratch}], "))),
            0);
        QVERIFY(havePodsStarted(space, 5));
        const TestNode spare(space, "spare");

        QStringList fates;
        for (const Json &pod : arrayAt(runGpuperch("nodes drain gpu-node-1 --dry-run -o json").json(), "pods")) {
            if (valueAt(pod, "namespace") == space.name())
                fates.append(textAt(pod, "name").section('-', 0, 0) + ' ' + textAt(pod, "fate") + ' '
                             + scalarText(valueAt(pod, "losesWork")));
        }
        QCOMPARE(fates,
                 (QStringList{"bare Lost true", "cache Restarts true", "once Fails true", "trainer Restarts false"}));
        const Outcome refused = runGpuperch("nodes drain gpu-node-1");
        VERIFY_STATUS(refused, 1);
        for (const QString part : {"/scratch are lost", "gone for good", "3 of these pods", "--force"})
            VERIFY_CONTAINS(refused.err, part);
        QVERIFY(!isRealNodeCordoned(space));
        QVERIFY(havePodsStarted(space, 5));

        VERIFY_STATUS(runGpuperch("nodes drain gpu-node-1 --force"), 0);
        const QStringList left = space.names("pods --field-selector spec.nodeName=gpu-node-1,status.phase=Running");
        QVERIFY(!space.names("pods").contains("pod/bare"));
        QCOMPARE(left.size(), 1);
        VERIFY_CONTAINS(left.first(), "exporter");
        QCOMPARE(valueAt(listedNode(realNode), "cordoned"), true);
        // What the preview said comes true.
        QCOMPARE(valueAt(describeWhen("once", "state", "Failed"), "state"), "Failed");
        QVERIFY(eventually([] { return asTexts(valueAt(listed("jobs", "trainer"), "nodes")) == QStringList{"spare"}; },
                           200));

        VERIFY_STATUS(runGpuperch("nodes drain gpu-node-1"), 0);
        VERIFY_STATUS(runGpuperch("nodes uncordon gpu-node-1"), 0);
        QVERIFY(!isRealNodeCordoned(space));
    }

    void thePreviewKnowsOfVolumesAndOfPeopleAtWork()
    {
        const TestNamespace space;
        for (const QString job : {"desk --interactive", "free", "tied --pvc :1Gi:/data"})
            VERIFY_STATUS(runGpuperch("submit " + job + sleeper), 0);
        QVERIFY(havePodsStarted(space, 3));
        const TestNode spare(space, "spare");
        QHash<QString, QString> messages;
        for (const Json &pod : arrayAt(runGpuperch("nodes drain gpu-node-1 --dry-run -o json").json(), "pods"))
            messages.insert(textAt(pod, "job"), scalarText(valueAt(pod, "losesWork")) + ' ' + textAt(pod, "message"));
        VERIFY_CONTAINS(messages["desk"], "true Its user loses what is not saved");
        VERIFY_CONTAINS(messages["free"], "false It starts again elsewhere");
        VERIFY_CONTAINS(messages["tied"], "false No other node can take it now");
    }

    void aDrainWaitsForADisruptionBudget()
    {
        TestNamespace space;
        const Uncordoning uncordoning(space);
        space.kubectl("create -f -", deploymentWith("server", sleepingPodSpec()));
        space.kubectl("create poddisruptionbudget keep-one --selector app=server --min-available 1");
        VERIFY_STATUS(space.kubectl("wait --for jsonpath={.status.currentHealthy}=1 --timeout 60s pdb/keep-one"), 0);
        const QStringList pods = space.names("pods");
        space.becomeUserWith(documentedRules());
        const ClusterGrant admin(space, documentedRulesOf("gpuperch-admin"));
        const QString obstacle = "The disruption budget keep-one needs 1 healthy pods and has 1 currently.";

        Process interrupted(gpuperchPath(), {"nodes", "drain", realNode});
        QVERIFY(interrupted.comesToSay(obstacle));
        VERIFY_STATUS(interrupted.interrupt(), 130);
        const Outcome late = runGpuperch("nodes drain gpu-node-1 --force --timeout 5s");
        VERIFY_STATUS(late, 1);
        VERIFY_CONTAINS(late.err, "not empty after 5 s");
        QCOMPARE(space.names("pods"), pods);
        QVERIFY(isRealNodeCordoned(space));

        Process patient(gpuperchPath(), {"nodes", "drain", realNode});
        QVERIFY(patient.comesToSay(obstacle));
        space.kubectl("delete poddisruptionbudget keep-one");
        VERIFY_STATUS(patient.finish(), 0);
        QVERIFY(!space.names("pods").contains(pods.first()));
    }

    void actionsNeedRightsAndAName()
    {
        TestNamespace space;
        const Uncordoning uncordoning(space);
        for (const QString line :
             {"cordon", "melt gpu-node-1", "drain ../pods", "drain gpu-node-1 --timeout 5", "--force"})
            VERIFY_STATUS(runGpuperch("nodes " + line), 2);
        for (const QString verb : {"cordon", "drain"}) {
            VERIFY_CONTAINS(runGpuperch("nodes " + verb + " nonesuch").err, "There is no node nonesuch");
            VERIFY_CONTAINS(runGpuperch("--read-only nodes " + verb + " gpu-node-1").err, "read-only");
        }
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch("nodes"), 1);
        VERIFY_STATUS(runGpuperch("nodes cordon gpu-node-1"), 1);
        const ClusterGrant half(space, "- {apiGroups: [''], resources: [nodes, pods], verbs: [list, watch, patch]}");
        QVERIFY(
            eventually([] { return runGpuperch("nodes drain gpu-node-1").err.contains("create on pods/eviction"); }));
        QVERIFY(!isRealNodeCordoned(space));
    }

    void aUserRunsAJobAgainElsewhere()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch(QString("submit victim") + eccVictim), 0);
        QCOMPARE(valueAt(describeWhen("victim", "reason", "NodeFault"), "reason"), "NodeFault");
        QCOMPARE(valueAt(describeWhen("victim", "state", "Failed"), "state"), "Failed");
        VERIFY_CONTAINS(runGpuperch("describe victim").out, "gpuperch clone victim --elsewhere");

        VERIFY_STATUS(runGpuperch("clone victim again --elsewhere"), 0);
        QVERIFY(eventually(
            [&] {
                return valueAt(space.get("pods -l job-name=again"), "items.0.status.conditions.0.reason")
                       == "Unschedulable";
            },
            200));
        VERIFY_CONTAINS(runGpuperch("clone again --elsewhere").err, "again has not failed");
        const TestNode spare(space, "spare");
        QVERIFY(eventually(
            [&] { return valueAt(space.get("pods -l job-name=again"), "items.0.spec.nodeName") == "spare"; }, 200));

        space.becomeAdministrator();
        QCOMPARE(valueAt(listedNode(realNode), "failedJobs.0.name"), "victim");
    }
};

REGISTER_SUITE(NodesTest);
#include "nodestest.moc"
