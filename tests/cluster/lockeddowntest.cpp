#include "tests/controllers/stages.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// Refuses the namespace's pods unless the CEL expression holds.
class PodPolicy
{
public:
    PodPolicy(const TestNamespace &space, const QString &expression) : m_space(space)
    {
        const QString objects = "---\n{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, "
                                "metadata: {name: %1}, spec: {matchConstraints: "
                                "{resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], "
                                "resources: [pods]}]}, validations: [{expression: '%2'}]}}\n"
                                "---\n{apiVersion: admissionregistration.k8s.io/v1, kind: "
                                "ValidatingAdmissionPolicyBinding, metadata: {name: %1}, spec: {policyName: %1, "
                                "validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: "
                                "{kubernetes.io/metadata.name: %1}}}}}";
        space.kubectl("create -f -", objects.arg(space.name(), expression).toUtf8());
        const QByteArray bare = "---\n{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {securityContext: "
                                "{runAsNonRoot: true, seccompProfile: {type: "
                                "RuntimeDefault}}, containers: [{name: a, image: a, securityContext: "
                                "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}";
        QVERIFY(eventually(
            [&] {
                return space.kubectl("create --dry-run=server -f -", bare).err.contains("ValidatingAdmissionPolicy");
            },
            200));
    }
    ~PodPolicy()
    {
        m_space.kubectl("delete validatingadmissionpolicy,validatingadmissionpolicybinding " + m_space.name());
    }
    Q_DISABLE_COPY_MOVE(PodPolicy)

private:
    const TestNamespace &m_space;
};

} // namespace

class LockedDownTest : public QObject
{
    Q_OBJECT

private slots:
    void aPolicyThatTheUserCannotReadIsMet()
    {
        TestNamespace space;
        space.kubectl("label namespace " + space.name() + " pod-security.kubernetes.io/enforce=restricted");
        VERIFY_STATUS(
            space.kubectl(
                "create -f -",
                "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, "
                "max: {memory: 1Gi}, min: {memory: 64Mi}, maxLimitRequestRatio: {memory: 2}}]}}"),
            0);
        const PodPolicy policy(space, "has(object.metadata.ownerReferences)");
        space.becomeUserWith(documentedRules());
        VERIFY_CONTAINS(runGpuperch("doctor").out, "pods must be restricted");
        QVERIFY(trainBriefly("tight --pvc :1Gi:/data --tensorboard"));
        Process board(gpuperchPath(), {"tensorboard", "tight"});
        QVERIFY(getsCurve(QUrl(board.nextLine())));
        VERIFY_CONTAINS(runGpuperch("ls pvc/pvc-tight-0:/").out, "logs");
    }

    void openShiftChoosesTheUser()
    {
        const TestNamespace space;
        space.kubectl("label namespace " + space.name() + " pod-security.kubernetes.io/enforce=restricted");
        space.kubectl("annotate namespace " + space.name() + " openshift.io/sa.scc.uid-range=1000680000/10000");
        const PodPolicy policy(space,
                               "!has(object.spec.securityContext.runAsUser) && has(object.metadata.ownerReferences)");
        const Outcome checked =
            runGpuperch(QString("submit any --pvc :1Gi:/data --tensorboard --dry-run=server") + sleeper);
        VERIFY_STATUS(checked, 0);
        QVERIFY(!checked.out.contains("runAsUser"));
    }

    void aJobGetsItsAccountRuntimeFilesAndMemory()
    {
        const TestNamespace space;
        const auto cleanUp = qScopeGuard([&] { space.kubectl("delete runtimeclass runc nvidia"); });
        for (const QByteArray name : {"runc", "nvidia"})
            space.kubectl("create -f -", "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: "
                                             + name + "}, handler: " + name + '}');
        space.kubectl(
            "create configmap gpuperch --from-literal serviceAccount=bucket-reader --from-literal runtimeClass=runc");
        space.kubectl("create configmap recipe --from-literal size=large");
        space.kubectl("create secret generic hub --from-literal key=hush");
        VERIFY_CONTAINS(runGpuperch(QString("submit early") + sleeper).err, "bucket-reader");
        space.kubectl("create serviceaccount bucket-reader");

        VERIFY_STATUS(
            runGpuperch(
                QString("training submit tune --run-as-uid 4321 --configmap-map-volume name=recipe,path=/recipe "
                        "--secret-volume "
                        "name=hub,path=/hub")
                + shellScript
                + "'cat /recipe/size /hub/key; touch ~/cache && dd if=/dev/zero of=/dev/shm/batch bs=1M count=100'"),
            0);
        VERIFY_ROW("tune", "Job Succeeded - 0");
        VERIFY_CONTAINS(runGpuperch("logs tune").out, "largehush");
        const Json pod = valueAt(space.get("pods"), "items.0.spec");
        QCOMPARE(valueAt(pod, "serviceAccountName"), "bucket-reader");
        QCOMPARE(valueAt(pod, "runtimeClassName"), "runc");

        VERIFY_STATUS(runGpuperch(QString("submit bare --runtime-class nvidia") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("bare", "reason", "ConfigMissing"), "message"),
                 "Its node does not have the container runtime nvidia.");
    }

    void aMeshsProxyIsNotTheProgram()
    {
        const TestNamespace space;
        VERIFY_STATUS(space.kubectl("create -f -",
                                    "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: meshed}, spec: {template: "
                                    "{spec: {restartPolicy: "
                                    "Never, containers: [{name: istio-proxy, image: 'gpuperch.local/busybox:1', "
                                    "command: [sh, -c, 'echo envoy; sleep 999']}, "
                                    "{name: train, image: 'gpuperch.local/trainer:1', command: [echo, trained]}]}}}}"),
                      0);
        const QString sentence = "Its program has ended, but the container istio-proxy keeps the pod running.";
        const Json job = describeWhen("meshed", "message", sentence);
        QCOMPARE(valueAt(job, "message"), sentence);
        QCOMPARE(valueAt(job, "image"), "gpuperch.local/trainer:1");
        QCOMPARE(runGpuperch("logs meshed").out, "trained\n");
    }

    void theNewestWordOfAnAutoscalerDecides()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit large -g 16") + sleeper), 0);
        VERIFY_ROW("large", "Job Pending NeverFits 16");
        const Json pod = valueAt(space.get("pods"), "items.0.metadata");
        int second = 0;
        const auto messageAfter = [&](const QString &type, const QString &reason, const QString &said) {
            space.kubectl("create -f -", QString("---\n{apiVersion: v1, kind: Event, metadata: {generateName: scale-}, "
                                                 "type: %1, reason: %2, message: '%3', "
                                                 "source: {component: scaler}, lastTimestamp: '2099-01-01T00:00:0%4Z', "
                                                 "involvedObject: {kind: Pod, namespace: %5, name: %6, uid: %7}}")
                                             .arg(type, reason, said, QString::number(++second), space.name(),
                                                  textAt(pod, "name"), textAt(pod, "uid"))
                                             .toUtf8());
            const Json row = listed("jobs", "large");
            return textAt(row, "reason") + ' ' + textAt(row, "message");
        };
        VERIFY_CONTAINS(messageAfter("Normal", "TriggeredScaleUp", "pod triggered scale-up: [{gpus 0->1 (max: 4)}]"),
                        "InsufficientGPUs The cluster is adding a node");
        VERIFY_CONTAINS(
            messageAfter("Normal", "NotTriggerScaleUp", "pod did not trigger scale-up: 1 max node group size reached"),
            "may add no more nodes");
        VERIFY_CONTAINS(
            messageAfter("Normal", "NotTriggerScaleUp", "pod did not trigger scale-up: 1 Insufficient nvidia.com/gpu"),
            "NeverFits");
        VERIFY_CONTAINS(messageAfter("Normal", "Nominated", "Pod should schedule on: nodeclaim/gpus-x7k2p"),
                        "adding a node");
        VERIFY_CONTAINS(messageAfter("Warning", "FailedScheduling",
                                     "Failed to schedule pod, no instance type has enough resources"),
                        "NeverFits");

        const TestKinds kinds(space, {"NodePool karpenter.sh/v1"});
        VERIFY_CONTAINS(runGpuperch(QString("submit next -g 16 --dry-run=server") + sleeper).err,
                        "But Karpenter may add a node for it.");
    }

    void aHelperToleratesWhatTheGpuNodesHave()
    {
        const TestNamespace space;
        const auto cleanUp = qScopeGuard([&] { space.kubectl("taint node gpu-node-1 pool-"); });
        space.kubectl("taint node gpu-node-1 pool=gpus:NoSchedule");
        space.kubectl("create -f -",
                      "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: fresh}, spec: {accessModes: "
                      "[ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
        VERIFY_STATUS(runGpuperch("cp " + writeFile("notes.txt", "hello") + " pvc/fresh:/"), 0);
    }

    void withNoGangSchedulerHalfPlacedWorkersGiveBackTheirGpus()
    {
        const TestNamespace space;
        space.kubectl("create configmap gpuperch --from-literal workerWait=6s");
        const QString idle = QString(shellScript) + "'exec sleep 999'";
        VERIFY_STATUS(runGpuperch("submit whole --workers 2 -g 1" + idle), 0);
        VERIFY_ROW("whole", "Job Running - 2");
        VERIFY_STATUS(runGpuperch("submit half --workers 2 -g 4" + idle), 0);
        VERIFY_STATUS(runGpuperch(QString("submit busy --workers 2 -g 2") + shellScript + "'while :; do :; done'"), 0);
        VERIFY_ROW("half", "Job Failed InsufficientGPUs 8");
        VERIFY_CONTAINS(textAt(listed("jobs", "half"), "message"), "never got a node");
        VERIFY_ROW("busy", "Job Running - 4");
        VERIFY_ROW("whole", "Job Running - 2");
    }
};

REGISTER_SUITE(LockedDownTest);
#include "lockeddowntest.moc"
