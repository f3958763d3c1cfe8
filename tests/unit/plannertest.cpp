#include "k8s/submit/planner.h"

#include "k8s/api/yamlwriter.h"
#include "models/submit/submitflags.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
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

QJsonValue planned(const QString &flags, const QString &kind)
{
    JobSpec spec = specFromText("run -i python " + flags).value();
    spec.nameSpace = "team";
    for (const QJsonValue item :
         QJsonDocument::fromJson(planJob(spec, facts).previewJson.toUtf8())["items"].toArray()) {
        if ((item["metadata"]["name"] == "run-tensorboard" ? "viewer" : item["kind"]) == kind)
            return item;
    }
    return {};
}

QJsonValue podOf(const QJsonValue &workload)
{
    return workload["spec"]["template"]["spec"];
}

QByteArray text(const QJsonValue &value)
{
    return QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact).sliced(1).chopped(1).replace('"', '\'');
}

} // namespace

class PlannerTest : public QObject
{
    Q_OBJECT

private slots:
    void aTrainingJobRunsOnceOnWhatItWasGiven()
    {
        const QJsonValue job = planned("-g 2 --memory 1Gi -v /mnt:/data:ro --time-limit 1h -- --lr 1", "Job");
        const QJsonValue container = podOf(job)["containers"][0];
        QCOMPARE(job["metadata"]["annotations"]["gpuperch/owner"], "someone");
        QCOMPARE(job["spec"]["podFailurePolicy"]["rules"][1]["action"], "FailIndex");
        QCOMPARE(job["spec"]["maxFailedIndexes"], 0);
        QCOMPARE(job["spec"]["activeDeadlineSeconds"], 3600);
        QCOMPARE(text(container["resources"]), "{'limits':{'nvidia.com/gpu':'2'},'requests':{'memory':'1Gi'}}");
        QCOMPARE(text(container["args"]), "['--lr','1']");
        QCOMPARE(text(podOf(job)["volumes"][0]["hostPath"]), "{'path':'/mnt','type':'Directory'}");
        QVERIFY(container["command"].isUndefined());
        QVERIFY(container["imagePullPolicy"].isUndefined());
    }

    void theViewerHasTheTrainersIdentityAndNoGpu()
    {
        const QString flags = "-g 1 --pvc one-node:/d --tensorboard --run-as-uid 1234 --image-pull-secret hub";
        const QJsonValue pod = podOf(planned(flags, "viewer"));
        const QJsonValue container = pod["containers"][0];
        QCOMPARE(text(podOf(planned(flags, "Job"))["containers"][0]["env"]),
                 "[{'name':'TENSORBOARD_LOG_DIR','value':'/d/logs/run'}]");
        QCOMPARE(text(container["args"]),
                 "['tensorboard','--logdir','/d/logs/run','--host','127.0.0.1','--port','6006']");
        QCOMPARE(text(container["volumeMounts"]), "[{'mountPath':'/d','name':'volume-0','readOnly':true}]");
        QCOMPARE(container["resources"]["limits"].toObject().keys(), (QStringList{"cpu", "memory"}));
        QCOMPARE(pod["securityContext"]["runAsUser"], 1234);
        QCOMPARE(pod["imagePullSecrets"][0]["name"], "hub");
        QCOMPARE(pod["tolerations"][0]["key"], "nvidia.com/gpu");
    }

    void theViewerFollowsTheTrainerUnlessStorageIsShared()
    {
        const auto follows = [](const QString &volume) {
            return podOf(planned(volume + " --tensorboard",
                                 "viewer"))["affinity"]["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
                                           [0]["topologyKey"]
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
            VERIFY_CONTAINS(text(podOf(planned(flags, "Job"))["containers"][0]["command"]),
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
        const QJsonValue entry = podOf(planned("-e '" + variable + "'", "Job"))["containers"][0]["env"][0];
        QCOMPARE(entry["valueFrom"]["secretKeyRef"]["name"] == "run-credentials", isSecret);
        QCOMPARE(entry["value"].isUndefined(), isSecret);
    }

    void aClaimForOnePodGetsASidecar()
    {
        const QString flags = "--pvc one-pod:/d --tensorboard";
        QVERIFY(planned(flags, "viewer").isNull());
        QCOMPARE(podOf(planned(flags, "Job"))["initContainers"][0]["restartPolicy"], "Always");
    }

    void aClaimMountedTwiceIsOneVolume()
    {
        const QJsonValue pod = podOf(planned("--pvc shared:/a --pvc shared:/b:ro", "Job"));
        QCOMPARE(pod["volumes"].toArray().size(), 1);
        QCOMPARE(pod["containers"][0]["volumeMounts"][1]["name"], pod["volumes"][0]["name"]);
    }

    void yamlQuotesWhatWouldReadAsAnotherType()
    {
        for (const QString value : {"on", "No", "y", "null", "~", "3e-4", "010", "1:30", "0x1F", ".inf", "", "a: b"})
            QCOMPARE(toYaml(value), '"' + value + "\"\n");
        QCOMPARE(toYaml(QJsonObject{{"a", QJsonArray{QJsonObject{{"b", 1}, {"c", "16Gi"}}}}, {"d", QJsonObject()}}),
                 "a:\n- b: 1\n  c: 16Gi\nd: {}\n");
    }
};

REGISTER_SUITE(PlannerTest);
#include "plannertest.moc"
