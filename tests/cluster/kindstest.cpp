#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// Makes what the kinds' operators would. An owner is the text that object() gave.
class Operators
{
public:
    explicit Operators(const TestNamespace &space) : m_space(space) {}

    static QString container(int gpus)
    {
        return QString("{name: main, image: 'gpuperch.local/busybox:1', command: [sh, -c, 'hostname; sleep 999'], "
                       "resources: {limits: {nvidia.com/gpu: %1}}}")
            .arg(gpus);
    }

    QString object(const QString &apiVersion, const QString &kind, const QString &name, QString body,
                   const QString &owner = {}, const QString &labels = {}) const
    {
        body.replace("GPU_TEMPLATE", "template: {spec: {containers: [" + container(1) + "]}}")
            .replace("CPU_TEMPLATE", "template: {spec: {containers: [" + container(0) + "]}}");
        const QString text =
            QString("---\n{apiVersion: %1, kind: %2, metadata: {name: %3, ownerReferences: [%4], labels: {%5}}, %6}")
                .arg(apiVersion, kind, name, owner, labels, body);
        const QString uid = m_space.kubectl("create -o jsonpath={.metadata.uid} -f -", text.toUtf8()).out;
        return QString("{apiVersion: %1, kind: %2, name: %3, uid: %4, controller: true}")
            .arg(apiVersion, kind, name, uid);
    }

    void pod(const QString &name, int gpus, const QString &owner = {}, const QString &labels = {}) const
    {
        object("v1", "Pod", name, "spec: {containers: [" + container(gpus) + "]}", owner, labels);
    }

    void job(const QString &name, const QString &owner, const QString &labels) const
    {
        object("batch/v1", "Job", name,
               "spec: {template: {metadata: {labels: {" + labels + "}}, spec: {restartPolicy: Never, containers: ["
                   + container(0) + "]}}}",
               owner);
    }

private:
    const TestNamespace &m_space;
};

/// Of each row: name, kind, state, GPUs and, by `describe`, the number of pods.
QStringList kindSummaries()
{
    QStringList summaries;
    for (const Json &row : asArray(runGpuperch("list -o json").json())) {
        const Json described = asObject(runGpuperch("describe -o json " + textAt(row, "name")).json());
        const QString state =
            valueAt(row, "state") == valueAt(described, "state") && valueAt(row, "kind") == valueAt(described, "kind")
                ? textAt(row, "state")
                : "disagree";
        summaries.append(QString("%1 %2 %3 %4 %5")
                             .arg(textAt(row, "name"), textAt(row, "kind"), state)
                             .arg(asDouble(valueAt(row, "gpus")))
                             .arg(std::ssize(arrayAt(described, "pods"))));
    }
    return summaries;
}

} // namespace

class KindsTest : public QObject
{
    Q_OBJECT

private slots:
    void everyKindIsOneRowWithItsPods()
    {
        TestNamespace space;
        const TestKinds kinds(space,
                              {"TFJob kubeflow.org/v1", "PyTorchJob kubeflow.org/v1", "MPIJob kubeflow.org/v2beta1",
                               "Notebook kubeflow.org/v1", "TrainJob trainer.kubeflow.org/v1alpha1",
                               "JobSet jobset.x-k8s.io/v1alpha2", "RayJob ray.io/v1", "RayCluster ray.io/v1",
                               "Job batch.volcano.sh/v1alpha1", "Workflow argoproj.io/v1alpha1", "RunaiJob run.ai/v1"});
        const Operators make(space);
        const QString kubeflow = "training.kubeflow.org/job-name: %1, training.kubeflow.org/replica-type: %2, "
                                 "training.kubeflow.org/replica-index: '0'";

        make.object("kubeflow.org/v1", "TFJob", "flow",
                    "spec: {tfReplicaSpecs: {Worker: {replicas: 2, GPU_TEMPLATE}, PS: {CPU_TEMPLATE}}}, status: "
                    "{conditions: [{type: Succeeded, status: 'True'}]}");
        const QString torch =
            make.object("kubeflow.org/v1", "PyTorchJob", "torch",
                        "spec: {pytorchReplicaSpecs: {Master: {GPU_TEMPLATE}, Worker: {GPU_TEMPLATE}}}");
        make.pod("torch-master-0", 1, torch, kubeflow.arg("torch", "master"));
        make.pod("torch-worker-0", 1, torch, kubeflow.arg("torch", "worker"));
        const QString mpi = make.object("kubeflow.org/v2beta1", "MPIJob", "mpi",
                                        "spec: {mpiReplicaSpecs: {Launcher: {CPU_TEMPLATE}, Worker: {GPU_TEMPLATE}}}");
        make.job("mpi-launcher", mpi, "training.kubeflow.org/job-name: mpi");
        make.pod("mpi-worker-0", 1, mpi, kubeflow.arg("mpi", "worker"));
        const QString train =
            make.object("trainer.kubeflow.org/v1alpha1", "TrainJob", "train",
                        "spec: {trainer: {numNodes: 4, resourcesPerNode: {limits: {nvidia.com/gpu: 2}}}}");
        make.job("train-node-0", make.object("jobset.x-k8s.io/v1alpha2", "JobSet", "train", "spec: {}", train),
                 "jobset.sigs.k8s.io/jobset-name: train");
        make.object(
            "jobset.x-k8s.io/v1alpha2", "JobSet", "set",
            "spec: {suspend: true, replicatedJobs: [{replicas: 2, template: {spec: {parallelism: 3, GPU_TEMPLATE}}}]}");
        const QString ray =
            make.object("ray.io/v1", "RayJob", "ray",
                        "spec: {rayClusterSpec: {headGroupSpec: {CPU_TEMPLATE}, workerGroupSpecs: [{replicas: 1, "
                        "GPU_TEMPLATE}]}}, status: {rayClusterName: ray-x, jobStatus: RUNNING}");
        make.job("ray", ray, "role: submitter");
        make.pod("ray-x-worker", 1, make.object("ray.io/v1", "RayCluster", "ray-x", "spec: {}", ray),
                 "ray.io/cluster: ray-x");
        make.object("batch.volcano.sh/v1alpha1", "Job", "volcano",
                    "spec: {tasks: [{replicas: 2, GPU_TEMPLATE}]}, status: {state: {phase: Failed}}");
        make.pod("steps-1", 1,
                 make.object("argoproj.io/v1alpha1", "Workflow", "steps",
                             "spec: {}, status: {phase: Running, conditions: [{type: Completed, status: 'False'}]}"),
                 "workflows.argoproj.io/workflow: steps");
        const QString book = make.object("kubeflow.org/v1", "Notebook", "book", "spec: {CPU_TEMPLATE}");
        make.object("apps/v1", "StatefulSet", "book",
                    "spec: {selector: {matchLabels: {notebook-name: book}}, template: {metadata: {labels: "
                    "{notebook-name: book}}, spec: {containers: ["
                        + Operators::container(0) + "]}}}",
                    book);
        make.pod("old-0", 1, make.object("run.ai/v1", "RunaiJob", "old", "spec: {GPU_TEMPLATE}"), "release: old");
        make.pod("bare", 1);
        make.pod("no-gpu", 0);

        const QStringList expected{
            "bare Pod Running 1 1",       "book Notebook Running 0 1",    "flow TFJob Succeeded 2 0",
            "mpi MPIJob Running 1 2",     "old RunaiJob Running 1 1",     "ray RayJob Running 1 2",
            "set JobSet Suspended 6 0",   "steps Workflow Running 1 1",   "torch PyTorchJob Running 2 2",
            "train TrainJob Running 8 1", "volcano VolcanoJob Failed 2 0"};
        space.becomeUserWith(documentedRules());
        std::ignore = eventually([&] { return kindSummaries() == expected; }, 500);
        QCOMPARE(kindSummaries(), expected);

        QCOMPARE(runGpuperch("logs torch --pod worker-0").out, "torch-worker-0\n");
        QCOMPARE(runGpuperch("logs ray").out.count('\n'), 2);
        for (const QString name : {"torch", "mpi", "train", "ray", "steps", "book", "old", "bare"})
            VERIFY_CONTAINS(runGpuperch("exec " + name + " hostname").out, name);
        for (const QString name : {"torch", "book"}) {
            VERIFY_STATUS(runGpuperch("suspend " + name), 0);
            QCOMPARE(valueAt(listed("jobs", name), "state"), "Suspended");
            VERIFY_STATUS(runGpuperch("resume " + name), 0);
            QCOMPARE(valueAt(listed("jobs", name), "state"), "Running");
        }
        VERIFY_CONTAINS(runGpuperch("suspend bare").err, "cannot be suspended");
        for (const QString name : {"flow", "set", "steps", "book", "bare", "volcano", "train"}) {
            VERIFY_STATUS(runGpuperch("clone " + name), 0);
            QCOMPARE(valueAt(listed("jobs", name + "-2"), "kind"), valueAt(listed("jobs", name), "kind"));
        }
        VERIFY_CONTAINS(runGpuperch("clone steps -g 2").err, "cannot change more than the name");
        make.job("volcano", {}, {});
        VERIFY_CONTAINS(runGpuperch("delete volcano").err, "Name one of: job/volcano, volcanojob/volcano");
        VERIFY_CONTAINS(runGpuperch("delete no-gpu").err, "There is no job no-gpu");
        QCOMPARE(valueAt(runGpuperch("delete -o json volcanojob/volcano").json(), "0.kind"), "VolcanoJob");
    }

    void thePodsOfAKindThatMayNotBeReadStandForThemselves()
    {
        TestNamespace space;
        const TestKinds kinds(space, {"PyTorchJob kubeflow.org/v1"});
        const Operators make(space);
        make.pod("torch-master-0", 1, make.object("kubeflow.org/v1", "PyTorchJob", "torch", "spec: {}"));
        space.becomeUserWith("- {apiGroups: [batch, ''], resources: [jobs, pods], verbs: [get, list, watch]}");
        QCOMPARE(valueAt(listed("jobs", "torch-master-0"), "kind"), "Pod");
    }
};

REGISTER_SUITE(KindsTest);

#include "kindstest.moc"
