#include "k8s/planning/planner.h"

#include "base/json.h"
#include "base/yamlwriter.h"
#include "models/formats/flags/submitflags.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

const ClusterFacts facts{.consulted = true,
                         .user = "someone",
                         .claims = QList<ClaimFacts>{{"late", AccessMode::ManyNodes, false},
                                                     {"one-node", AccessMode::OneNode, true},
                                                     {"shared", AccessMode::ManyNodes, true},
                                                     {"one-pod", AccessMode::OnePod, true}}};

Json planned(const QString &flags, const QString &kind)
{
    JobSpec spec = specFromText("run -i python " + flags).value();
    spec.nameSpace = "team";
    for (const Json &item : arrayAt(parseJson(planJob(spec, facts).previewJson.toUtf8()), "items")) {
        if ((textAt(item, "metadata.name") == "run-tensorboard" ? "viewer" : textAt(item, "kind")) == kind)
            return item;
    }
    return {};
}

Json podOf(const Json &workload)
{
    return valueAt(workload, "spec.template.spec");
}

QByteArray text(const Json &value)
{
    return jsonBytes(JsonArray{value}).sliced(1).chopped(1).replace('"', '\'');
}

} // namespace

class PlannerTest : public QObject
{
    Q_OBJECT

private slots:
    void aTrainingJobRunsOnceOnWhatItWasGiven()
    {
        const Json job = planned("-g 2 --memory 1Gi -v /mnt:/data:ro --time-limit 1h -- --lr 1", "Job");
        const Json container = valueAt(podOf(job), "containers.0");
        QCOMPARE(valueAt(job, "metadata.annotations.gpuperch/owner"), "someone");
        QCOMPARE(valueAt(job, "spec.podFailurePolicy.rules.1.action"), "FailIndex");
        QCOMPARE(valueAt(job, "spec.maxFailedIndexes"), 0);
        QCOMPARE(valueAt(job, "spec.activeDeadlineSeconds"), 3600);
        QCOMPARE(text(valueAt(container, "resources")),
                 "{'limits':{'nvidia.com/gpu':'2'},'requests':{'memory':'1Gi'}}");
        QCOMPARE(text(valueAt(container, "args")), "['--lr','1']");
        QCOMPARE(text(valueAt(podOf(job), "volumes.0.hostPath")), "{'path':'/mnt','type':'Directory'}");
        QVERIFY(isAbsentAt(container, "command"));
        QVERIFY(isAbsentAt(container, "imagePullPolicy"));
    }

    void theViewerHasTheTrainersIdentityAndNoGpu()
    {
        const QString flags = "-g 1 --pvc one-node:/d --tensorboard --run-as-uid 1234 --image-pull-secret hub";
        const Json pod = podOf(planned(flags, "viewer"));
        const Json container = valueAt(pod, "containers.0");
        QCOMPARE(text(valueAt(podOf(planned(flags, "Job")), "containers.0.env.0")),
                 "{'name':'TENSORBOARD_LOG_DIR','value':'/d/logs/run'}");
        QCOMPARE(text(valueAt(container, "args")),
                 "['tensorboard','--logdir','/d/logs/run','--host','127.0.0.1','--port','6006']");
        QCOMPARE(text(valueAt(container, "volumeMounts")), "[{'mountPath':'/d','name':'volume-0','readOnly':true}]");
        QCOMPARE(keysOf(objectAt(container, "resources.limits")), (QStringList{"cpu", "memory"}));
        QCOMPARE(valueAt(pod, "securityContext.runAsUser"), 1234);
        QCOMPARE(valueAt(pod, "imagePullSecrets.0.name"), "hub");
        QCOMPARE(valueAt(pod, "tolerations.0.key"), "nvidia.com/gpu");
    }

    void theViewerFollowsTheTrainerUnlessStorageIsShared()
    {
        const auto follows = [](const QString &volume) {
            return valueAt(podOf(planned(volume + " --tensorboard", "viewer")),
                           "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution.0.topologyKey")
                   == "kubernetes.io/hostname";
        };
        QVERIFY(follows("-v /mnt:/d"));
        QVERIFY(follows("--pvc one-node:/d"));
        QVERIFY(follows("--pvc late:/d"));
        QVERIFY(follows("--new-pvc size=1Gi,path=/d,accessmode-rwm"));
        QVERIFY(!follows("--pvc shared:/d"));
        QVERIFY(!follows("-v /export:/d::nas"));
    }

    void anExposedTensorBoardHasASecretPath()
    {
        for (const QString way : {"nodeport", "ingress"}) {
            const QString flags = "--interactive --pvc shared:/d --tensorboard --port 6006 -s " + way;
            VERIFY_CONTAINS(text(valueAt(podOf(planned(flags, "Job")), "containers.0.command")),
                            "'--path_prefix','/run/" + facts.pathSecret + "'");
        }
        QCOMPARE(facts.pathSecret.size(), 32);
        QVERIFY(facts.pathSecret != ClusterFacts().pathSecret);
    }

    void variablesNamedLikeSecretsAreNotInTheJob_data()
    {
        QTest::addColumn<QString>("variable");
        QTest::addColumn<bool>("isSecret");
        for (const char *secret : {"HF_TOKEN=a", "wandb_api_key=a", "DB_PASSWORD=a", "AWS_SECRET_ACCESS_KEY=/a",
                                   "INDEX=https://me:a@host", "REPO=https://a@host", "DB=postgres://me:a@host"})
            QTest::newRow(secret) << secret << true;
        for (const char *plain : {"MAX_TOKENS=5", "TOKENIZERS_PARALLELISM=false", "HF_TOKEN_PATH=/t",
                                  "HF_TOKEN=", "GOOGLE_APPLICATION_CREDENTIALS=/k", "REPO=ssh://git@host",
                                  "API_KEY=$(OTHER)", "DB=postgres://me:$(DB_PASSWORD)@host"})
            QTest::newRow(plain) << plain << false;
    }

    void variablesNamedLikeSecretsAreNotInTheJob()
    {
        QFETCH(const QString, variable);
        QFETCH(const bool, isSecret);
        const Json entry = valueAt(podOf(planned("-e '" + variable + "'", "Job")), "containers.0.env.0");
        QCOMPARE(valueAt(entry, "valueFrom.secretKeyRef.name") == "run-credentials", isSecret);
        QCOMPARE(isAbsentAt(entry, "value"), isSecret);
    }

    void aClaimForOnePodGetsASidecar()
    {
        const QString flags = "--pvc one-pod:/d --tensorboard";
        QVERIFY(planned(flags, "viewer").is_null());
        QCOMPARE(valueAt(podOf(planned(flags, "Job")), "initContainers.0.restartPolicy"), "Always");
    }

    void aClaimMountedTwiceIsOneVolume()
    {
        const Json pod = podOf(planned("--pvc shared:/a --pvc shared:/b:ro", "Job"));
        QCOMPARE(valueAt(pod, "volumes.1.name"), "shared-memory");
        QCOMPARE(valueAt(pod, "containers.0.volumeMounts.1.name"), valueAt(pod, "volumes.0.name"));
    }

    void yamlQuotesWhatWouldReadAsAnotherType()
    {
        for (const QString value : {"on", "No", "y", "null", "~", "3e-4", "010", "1:30", "0x1F", ".inf", "", "a: b"})
            QCOMPARE(toYaml(value), '"' + value + "\"\n");
        QCOMPARE(toYaml(Json{{"a", JsonArray{Json{{"b", 1}, {"c", "16Gi"}}}}, {"d", Json::object()}}),
                 "a:\n- b: 1\n  c: 16Gi\nd: {}\n");
    }
};

REGISTER_SUITE(PlannerTest);
#include "plannertest.moc"
