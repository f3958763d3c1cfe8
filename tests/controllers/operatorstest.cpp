#include "tests/controllers/stages.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto greetAndStay = "echo hello; trap \"exit 1\" TERM; sleep 999 & wait";

QByteArray operatorManifest(QString body, const QString &name, int gpus = 1, const QString &script = greetAndStay)
{
    static const QRegularExpression place("<([a-z-]+)>");
    for (auto match = place.match(body); match.hasMatch(); match = place.match(body)) {
        const QString container = match.captured(1);
        const bool isRay = container.startsWith("idle");
        body.replace(
            match.captured(),
            QString(
                "{metadata: {annotations: {ray.io/overwrite-container-cmd: 'true'}}, spec: {%1 containers: [{name: %2, "
                "image: "
                "'gpuperch.local/busybox:1', command: [sh, -c, '%3'], resources: {limits: {nvidia.com/gpu: %4}}}]}}")
                .arg(isRay ? "" : "restartPolicy: Never,", container, isRay ? greetAndStay : "SCRIPT",
                     container == "cpu" || container == "idle" ? "0" : "GPUS"));
    }
    return QString("---\n{metadata: {name: %1}, %2}")
        .arg(name, body)
        .replace("SCRIPT", script)
        .replace("GPUS", QString::number(gpus))
        .toUtf8();
}

} // namespace

/// Needs the real operators, which tests/controllers/run starts.
class OperatorsTest : public QObject
{
    Q_OBJECT

private slots:
    void livesItsWholeLife_data()
    {
        // Each has two pods with GPUS each. <NAME> is a pod template whose container has that name.
        QTest::addColumn<QString>("manifest");
        QTest::addColumn<QString>("whenSuspended");
        QTest::addColumn<QString>("whenFailed");
        const auto kubeflow = [](const char *kind, const QString &key, const QString &container, const QString &roles) {
            QTest::newRow(kind) << QString("apiVersion: kubeflow.org/v1, kind: %1, spec: {%2ReplicaSpecs: {%3}}")
                                       .arg(kind, key,
                                            QString(roles).replace("POD", "restartPolicy: Never, template: <"
                                                                              + container + '>'))
                                << "Suspended" << "exit status 3";
        };
        kubeflow("PyTorchJob", "pytorch", "pytorch", "Master: {replicas: 1, POD}, Worker: {POD}");
        kubeflow("TFJob", "tf", "tensorflow", "Worker: {replicas: 2, POD}");
        kubeflow("JAXJob", "jax", "jax", "Worker: {replicas: 2, POD}");
        kubeflow("XGBoostJob", "xgb", "xgboost", "Master: {replicas: 1, POD}, Worker: {replicas: 1, POD}");
        kubeflow("PaddleJob", "paddle", "paddle", "Worker: {replicas: 2, POD}");
        QTest::newRow("MPIJob") << "apiVersion: kubeflow.org/v2beta1, kind: MPIJob, spec: {runPolicy: {backoffLimit: "
                                   "0, cleanPodPolicy: Running}, "
                                   "mpiReplicaSpecs: {Launcher: {restartPolicy: Never, template: <cpu>}, Worker: "
                                   "{replicas: 2, template: <worker>}}}"
                                << "Suspended" << "exit status 3";
        QTest::newRow("JobSet")
            << "apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, spec: {replicatedJobs: [{name: workers, "
               "template: {spec: {parallelism: 2, completions: 2, backoffLimit: 0, template: <worker>}}}]}"
            << "Suspended" << "exit status 3";
        QTest::newRow("TrainJob")
            << "apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, spec: {runtimeRef: {name: two-nodes}, "
               "trainer: {command: [sh, -c, 'SCRIPT'], resourcesPerNode: {limits: {nvidia.com/gpu: GPUS}}}}"
            << "Suspended" << "exit status 3";
        const QString ray =
            "headGroupSpec: {rayStartParams: {}, template: <idle>}, workerGroupSpecs: [{groupName: gpu, replicas: 1, "
            "minReplicas: 2, maxReplicas: 4, rayStartParams: {}, template: <idle-gpu>}]";
        QTest::newRow("RayJob") << QString(
            "apiVersion: ray.io/v1, kind: RayJob, spec: {entrypoint: python, shutdownAfterJobFinishes: true, "
            "submitterConfig: {backoffLimit: 0}, submitterPodTemplate: <cpu>, rayClusterSpec: {"
            + ray + "}}") << "Suspended"
                                << "exit status 3";
        QTest::newRow("RayCluster") << QString("apiVersion: ray.io/v1, kind: RayCluster, spec: {" + ray + '}')
                                    << "Suspended" << "";
        QTest::newRow("VolcanoJob")
            << "apiVersion: batch.volcano.sh/v1alpha1, kind: Job, spec: {schedulerName: volcano, queue: default, "
               "minAvailable: 2, maxRetry: 1, tasks: [{name: worker, replicas: 2, minAvailable: 2, maxRetry: 1, "
               "template: <worker>}]}"
            << "" << "exit status 3";
        QTest::newRow("Workflow") << "apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {entrypoint: both, "
                                     "templates: [{name: both, steps: "
                                     "[[{name: a, template: step}, {name: b, template: step}]]}, {name: step, "
                                     "container: {image: 'gpuperch.local/busybox:1', "
                                     "command: [sh, -c, 'SCRIPT'], resources: {limits: {nvidia.com/gpu: GPUS}}}}]}"
                                  << "Suspended" << "exit status 3";
    }

    void livesItsWholeLife()
    {
        QFETCH(const QString, manifest);
        QFETCH(const QString, whenSuspended);
        QFETCH(const QString, whenFailed);
        const QString kind = QTest::currentDataTag();
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const QString running = kind + " Running - 2";

        VERIFY_STATUS(runGpuperch("submit -f -", operatorManifest(manifest, "first")), 0);
        VERIFY_ROW("first", running);
        QVERIFY(eventually([] { return runGpuperch("logs first").out.count("hello") >= 2; }, 300));
        QCOMPARE(std::ssize(asArray(runGpuperch("list -o json").json())), 1);
        QCOMPARE(valueAt(runGpuperch("gpus -o json").json(), "teams.0.used"), 2);
        recordStage(space, kind + "-running");

        if (whenSuspended.isEmpty()) {
            VERIFY_CONTAINS(runGpuperch("suspend first").err, "cannot be suspended");
        } else {
            VERIFY_STATUS(runGpuperch("suspend first"), 0);
            VERIFY_ROW("first", QString(kind + " Suspended - 2"));
            // Argo lets the running steps finish.
            QVERIFY(kind == "Workflow" || eventually([&] { return space.names("pods").isEmpty(); }, 300));
            recordStage(space, kind + "-suspended");
            VERIFY_STATUS(runGpuperch("resume first"), 0);
            VERIFY_ROW("first", running);
        }

        VERIFY_STATUS(runGpuperch("clone first copy"), 0);
        VERIFY_ROW("copy", running);
        VERIFY_STATUS(runGpuperch("delete first copy"), 0);
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 300));

        VERIFY_STATUS(runGpuperch("submit -f -", operatorManifest(manifest, "large", 9)), 0);
        if (!whenFailed.isEmpty())
            VERIFY_STATUS(runGpuperch("submit -f -", operatorManifest(manifest, "broken", 1, "echo oops; exit 3")), 0);
        space.becomeAdministrator();
        VERIFY_ROW("large", QString(kind + " Pending NeverFits 18"));
        if (!whenFailed.isEmpty()) {
            QCOMPARE(valueAt(describeWhen("broken", "state", "Failed"), "state"), "Failed");
            VERIFY_CONTAINS(textAt(listed("jobs", "broken"), "message"), whenFailed);
        }
        recordStage(space, kind + "-troubled");
        VERIFY_STATUS(runGpuperch(whenFailed.isEmpty() ? "delete large" : "delete large broken"), 0);

        VERIFY_STATUS(space.kubectl("create quota none --hard requests.nvidia.com/gpu=0"), 0);
        VERIFY_STATUS(space.kubectl("create -f -", operatorManifest(manifest, "refused")), 0);
        QVERIFY2(eventually([] { return textAt(listed("jobs", "refused"), "message").contains("quota none"); }, 300),
                 qUtf8Printable(textAt(listed("jobs", "refused"), "message")));
        recordStage(space, kind + "-refused");
        VERIFY_STATUS(runGpuperch("delete refused"), 0);
    }

    void runsOurDistributedJob()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit ddp --workers 3 -g 1") + shellScript
                                  + "'echo rank $RANK of $WORLD_SIZE; sleep 8'"),
                      0);
        VERIFY_ROW("ddp", "PyTorchJob Succeeded - 3");
        VERIFY_CONTAINS(runGpuperch("logs ddp").out, "rank 0 of 3");
        VERIFY_CONTAINS(runGpuperch("doctor").out, "Operators for: JAXJob, PaddleJob, PyTorchJob");
    }

    void sparesARayJobThatSuspendingWouldBreak()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("submit -f -",
                                  operatorManifest("apiVersion: ray.io/v1, kind: RayJob, spec: {entrypoint: python, "
                                                   "submitterPodTemplate: <cpu>, rayClusterSpec: {headGroupSpec: "
                                                   "{rayStartParams: {}, template: <idle-gpu>}}}",
                                                   "plain")),
                      0);
        VERIFY_ROW("plain", "RayJob Running - 1");
        VERIFY_CONTAINS(runGpuperch("suspend plain").err, "shutdownAfterJobFinishes");
        QVERIFY(isAbsentAt(space.get("rayjob plain"), "spec.suspend"));
        VERIFY_STATUS(runGpuperch("delete plain"), 0);
    }

    void copiesAWorkflowThatWasStopped()
    {
        const TestNamespace space;
        VERIFY_STATUS(
            runGpuperch("submit -f -",
                        operatorManifest("apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {entrypoint: step, "
                                         "templates: [{name: step, container: {image: 'gpuperch.local/busybox:1', "
                                         "command: [sh, -c, 'SCRIPT']}}]}",
                                         "stopped")),
            0);
        VERIFY_ROW("stopped", "Workflow Running - 0");
        VERIFY_STATUS(
            space.kubectl("patch workflow stopped --type merge --patch-file /dev/stdin", "spec: {shutdown: Terminate}"),
            0);
        QCOMPARE(valueAt(describeWhen("stopped", "state", "Failed"), "state"), "Failed");
        VERIFY_STATUS(runGpuperch("clone stopped again"), 0);
        VERIFY_ROW("again", "Workflow Running - 0");
        VERIFY_STATUS(runGpuperch("delete stopped again"), 0);
    }
};

REGISTER_SUITE(OperatorsTest);
#include "operatorstest.moc"
