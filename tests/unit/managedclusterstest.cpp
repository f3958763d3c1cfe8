#include "k8s/capacity/devicepools.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/manifestimport.h"
#include "k8s/objects/messagerules.h"
#include "k8s/objects/records.h"
#include "k8s/planning/planner.h"
#include "k8s/submit/jobspecfetch.h"
#include "models/formats/flags/submitflags.h"
#include "models/rules/capacity/accounts.h"
#include "models/rules/capacity/forecast.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

using namespace gpuperch::k8s;

namespace {

QList<Json> objectsOn(const KubeFacts &kube, const QString &flags)
{
    JobSpec spec = specFromText("run -i python " + flags).value();
    spec.nameSpace = "team";
    return objectsAt(parseJson(planJob(spec, {.consulted = true, .backendFacts = kube}).previewJson.toUtf8()), "items");
}

} // namespace

// What the demo cluster and the controllers that can run beside it do not produce.
class ManagedClustersTest : public QObject
{
    Q_OBJECT

private slots:
    void runAiIsToldThatTrainingIsTraining()
    {
        KubeFacts kube{.apiGroups = {"run.ai"}, .project = "vision"};
        const Json job = objectsOn(kube, "-g 1").first();
        QCOMPARE(valueAt(job, "metadata.labels.priorityClassName"), "low");
        QCOMPARE(memberOf(valueAt(job, "spec.template.metadata.labels"), "kai.scheduler/preemptibility"),
                 "preemptible");
        QCOMPARE(valueAt(job, "spec.backoffLimit"), 6);
        QCOMPARE(valueAt(objectsOn(kube, "-g 1 --workers 8").first(), "spec.backoffLimit"), 48);
        kube.podPriorities = {"train"};
        QCOMPARE(valueAt(objectsOn(kube, "-g 1").first(), "metadata.labels.priorityClassName"), "train");
        QCOMPARE(valueAt(objectsOn(kube, "-g 1 --backoff-limit 2").first(), "spec.backoffLimit"), 2);
    }

    void kaiGetsNoJobThatItHasNoQueueFor()
    {
        const KubeFacts kube{.apiGroups = {"scheduling.run.ai"}, .kaiQueues = QStringList{"other"}};
        QVERIFY(isAbsentAt(objectsOn(kube, "-g 1").first(), "spec.template.spec.schedulerName"));
    }

    void coschedulingGetsAPodGroupAndACopyItsOwn()
    {
        const KubeFacts kube{.apiVersions = {{"scheduling.x-k8s.io", "scheduling.x-k8s.io/v1alpha1"}},
                             .podGroupApis = {"scheduling.x-k8s.io"}};
        const QList<Json> objects = objectsOn(kube, "-g 1 --workers 3");
        QCOMPARE(valueAt(objects[1], "kind"), "PodGroup");
        QCOMPARE(valueAt(objects[1], "spec.minMember"), 3);
        QCOMPARE(memberOf(valueAt(objects[0], "spec.template.metadata.labels"), "scheduling.x-k8s.io/pod-group"),
                 "run-gang");

        JobSpec copy = recalledFrom({objects[0]});
        copy.name = "next";
        const QString preview = planJob(copy, {.consulted = true, .backendFacts = kube}).preview;
        VERIFY_CONTAINS(preview, "next-gang");
        QVERIFY(!preview.contains("run-gang") && !preview.contains("run-peers"));
    }

    void onlyTrainingIsEndedForLackOfPeers()
    {
        const auto probeWith = [](const QString &flags) {
            return valueAt(objectsOn({}, flags).first(), "spec.template.spec.containers.0.livenessProbe");
        };
        QVERIFY(probeWith("-g 1 --workers 2").is_object());
        QVERIFY(probeWith("-g 1 --workers 2 --interactive").is_null());
    }

    void aRayJobOnlyBorrowsAClusterThatItSelects()
    {
        QCOMPARE(decodeOne<JobRecord>(json("{'apiVersion': 'ray.io/v1', 'kind': 'RayJob', 'spec': {'clusterSelector': "
                                           "{'ray.io/cluster': 'a'}}, "
                                           "'status': {'rayClusterName': 'a'}}"))
                     .strayKey,
                 "");
    }

    void trainingIsNotMovedAndItsViewerMayBe()
    {
        const QList<Json> objects = objectsOn({}, "-v /mnt:/data --tensorboard -a gke-gcsfuse/volumes=true");
        const Json trainer = valueAt(objects[0], "spec.template.metadata.annotations");
        const Json viewer = valueAt(objects[1], "spec.template.metadata.annotations");
        QCOMPARE(memberOf(trainer, "karpenter.sh/do-not-disrupt"), "true");
        QCOMPARE(memberOf(trainer, "sidecar.istio.io/nativeSidecar"), "true");
        QCOMPARE(memberOf(viewer, "cluster-autoscaler.kubernetes.io/safe-to-evict"), "true");
        QCOMPARE(memberOf(viewer, "gke-gcsfuse/volumes"), "true");
        QVERIFY(textAt(objects[1], "spec.template.spec.containers.0.image").startsWith("docker.io/"));
    }

    void aViewerHasAUserWhereRootIsForbidden()
    {
        Json job = objectsOn({}, "-v /mnt:/data --tensorboard").first();
        setAt(job, "spec.template.spec.securityContext.runAsNonRoot", true);
        JobSpec copy = recalledFrom({job});
        copy.name = "next";
        VERIFY_CONTAINS(planJob(copy, {.consulted = true}).preview, "runAsUser: 1000");
    }

    void cloudsNameTheirModelsAndShares()
    {
        const Node shared{.labels = {{"cloud.google.com/gke-max-shared-clients-per-gpu", "4"}}};
        QCOMPARE(unitOn(shared, "nvidia.com/gpu").kind, Unit::Share);
        QCOMPARE(unitOn({.labels = {{"cloud.google.com/gke-gpu-partition-size", "1g.5gb"}}}, "nvidia.com/gpu").kind,
                 Unit::Slice);
        for (const char *key : {"karpenter.k8s.aws/instance-gpu-name", "eks.amazonaws.com/instance-gpu-name",
                                "k8s.amazonaws.com/accelerator"})
            QCOMPARE(modelOf({.labels = {{key, "a10g"}}}), "a10g");
        for (const char16_t *name : {u"nvidia.com/a100", u"nvidia.com/rtxa6000", u"nvidia.com/gh200",
                                     u"nvidia.com/GA102GL_A10", u"nvidia.com/t4"})
            QVERIFY(isGpuResource(name));
        for (const char16_t *name :
             {u"nvidia.com/hostdev", u"nvidia.com/gpumem", u"nvidia.com/roce_gdr", u"nvidia.com/a100.shared"})
            QVERIFY(!isGpuResource(name));
    }

    void sharesAreCountedOverAllTheirDevices()
    {
        const auto rowWith = [](const QByteArray &annotations) {
            return decodeOne<JobRecord>(json("{'spec': {'template': {'metadata': {'annotations': {" + annotations
                                             + "}}, 'spec': {'containers': [{}]}}}}"))
                .row;
        };
        QCOMPARE(rowWith("'gpu-fraction': '0.25', 'gpu-fraction-num-devices': '2'").gpus, 0.5);
        QCOMPARE(rowWith("'gpu-memory': '4096'").gpusText(), "4096 MiB");
    }

    void anOperatorsMissingCountMayMeanNone()
    {
        const QByteArray pod =
            "'template': {'spec': {'containers': [{'resources': {'limits': {'nvidia.com/gpu': 1}}}]}}";
        const auto gpusOf = [](const QByteArray &job) { return decodeOne<JobRecord>(json(job)).row.gpus; };
        QCOMPARE(gpusOf("{'apiVersion': 'batch.volcano.sh/v1alpha1', 'kind': 'Job', 'spec': {'tasks': [{" + pod
                        + "}, {'replicas': 2, " + pod + "}]}}"),
                 2);
        QCOMPARE(
            gpusOf("{'apiVersion': 'kubeflow.org/v2beta1', 'kind': 'MPIJob', 'spec': {'mpiReplicaSpecs': {'Worker': {"
                   + pod + "}}}}"),
            0);
        QCOMPARE(gpusOf("{'apiVersion': 'ray.io/v1', 'kind': 'RayCluster', 'spec': {'workerGroupSpecs': [{'groupName': "
                        "'a', 'replicas': 9, "
                        "'maxReplicas': 3, 'numOfHosts': 2, "
                        + pod + "}]}}"),
                 6);
    }

    void devicesThatOverlapOrAreStaleAreNotSummed()
    {
        const auto slice = [](const QByteArray &generation, const QByteArray &devices) {
            return decodeOne<DeviceSliceRecord>(
                json("{'spec': {'driver': 'gpu.nvidia.com', 'nodeName': 'n', 'pool': {'name': 'n', 'generation': "
                     + generation + "}, 'devices': [" + devices + "]}}"));
        };
        const QByteArray mig = "'attributes': {'type': {'string': 'mig'}, 'profile': {'string': '1g.5gb'}}, "
                               "'consumesCounters': [{'counterSet': 'c0'}]";
        const DeviceSliceRecord old = slice("1", "{'name': 'gone'}");
        const DeviceSliceRecord current = slice(
            "2",
            "{'name': 'gpu-0', 'consumesCounters': [{'counterSet': 'c0'}]}, {'name': 'mig-a', " + mig
                + "}, {'name': 'mig-b', " + mig
                + "}, {'name': 'gpu-1', 'taints': [{'effect': 'NoSchedule'}]}, {'name': 'gpu-2'}, {'name': 'gpu-3'}");
        const auto claim = [](const QByteArray &result, const QByteArray &pod) {
            return decodeOne<DeviceClaimRecord>(json("{'status': {'reservedFor': [{'uid': '" + pod
                                                     + "'}], 'allocation': {'devices': {'results': [{'driver': "
                                                       "'gpu.nvidia.com', 'pool': 'n', "
                                                     + result + "}]}}}}"));
        };
        const std::array claims{claim("'device': 'mig-a'", "a"), claim("'device': 'gpu-2'", "b"),
                                claim("'device': 'gpu-2', 'shareID': 's'", "b"),
                                claim("'device': 'gpu-3', 'adminAccess': true", "c")};
        const DeviceClassRecord plain{.name = "gpu.nvidia.com", .extendedResource = "nvidia.com/gpu"};
        // The pod asked by the plain name, which the claim serves.
        FleetView fleet{QList<Node>{{.name = "n", .used = Amounts{{"nvidia.com/gpu", 1000}}}},
                        {{.uid = "b", .node = "n", .requests = {{"nvidia.com/gpu", 1000}}}},
                        {},
                        true,
                        {FeedStatus::Live}};
        addDevicePools(fleet, {{&old, &current}, {claims.data(), &claims[1], &claims[2], &claims[3]}, {&plain}});
        QStringList pools;
        for (const PoolAccount &pool : accountsOf(fleet, {}).resources)
            pools.append(QString("%1: %2 %3 %4")
                             .arg(pool.unit.title())
                             .arg(*pool.tally.total)
                             .arg(*pool.tally.used)
                             .arg(*pool.tally.free));
        QCOMPARE(pools, (QStringList{"GPUs: 4 1 1", "1g.5gb slices: 1 1 0"}));
        QCOMPARE(fleet.loads.first().requests.value("nvidia.com/gpu"), 1000);
    }

    void theClustersWordsAreUnderstood()
    {
        VERIFY_CONTAINS(
            readSchedulerMessage(
                "0/3 nodes are available: 1 Insufficient nvidia.com/gpu, 2 node(s) had untolerated taint(s).", 1)
                .message,
            "a taint");
        QCOMPARE(readWarning("FailedAttachVolume",
                             "Waiting for detach for volume \"pv\" Volume is already used by pod(s) viewer")
                     .reason,
                 Reason::VolumeBusy);
        VERIFY_CONTAINS(
            readPodRefusal("runAsUser: Invalid value: 1000: must be in the ranges: [1000680000, 1000689999]").message,
            "from 1000680000");
        VERIFY_CONTAINS(readWarning("FailedMount", "failed to find the sidecar container in Pod spec").message,
                        "gke-gcsfuse/volumes");
        const auto messageOf = [](const QByteArray &status) {
            return decodeOne<PodRecord>(
                       json("{'spec': {'nodeName': 'n', 'containers': [{'name': 'main', 'image': 'py'}]}, 'status': {"
                            + status + "}}"))
                .progress.message;
        };
        const auto pulling = [&](const QByteArray &said) {
            return messageOf("'containerStatuses': [{'name': 'main', 'state': {'waiting': {'reason': "
                             "'ImageInspectError', 'message': '"
                             + said + "'}}}]");
        };
        VERIFY_CONTAINS(pulling("short name mode is enforcing, but image name py returns ambiguous list"),
                        "its registry");
        VERIFY_CONTAINS(pulling("no match for platform in manifest: not found"), "processor");
        VERIFY_CONTAINS(messageOf("'phase': 'Running', 'conditions': [{'type': 'DisruptionTarget', 'status': 'True', "
                                  "'reason': 'DeletionByTaintManager'}]"),
                        "stopped answering");
        VERIFY_CONTAINS(messageOf("'phase': 'Failed', 'conditions': [{'type': 'DisruptionTarget', 'status': 'True', "
                                  "'message': 'PodGC: node no longer exists'}]"),
                        "node was lost");
    }

    void anOperatorsOwnWordsAreGiven()
    {
        const auto messageOf = [](const QByteArray &job) {
            return decodeOne<JobRecord>(json(job)).row.progress.message;
        };
        QCOMPARE(
            messageOf("{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob', 'status': {'conditions': [{'type': 'Failed', "
                      "'status': 'True', 'message': '1 Worker replica(s) failed.'}]}}"),
            "Its operator says: 1 Worker replica(s) failed.");
        VERIFY_CONTAINS(messageOf("{'apiVersion': 'batch.volcano.sh/v1alpha1', 'kind': 'Job', 'spec': {'maxRetry': 2}, "
                                  "'status': {'retryCount': 2, 'state': {'phase': 'Failed'}}}"),
                        "restarting it 2 times");
        QCOMPARE(readWarning("PodGroupPending", "PodGroup team:a unschedule").state, JobState::Queued);
        QCOMPARE(readWarning("MPIJobFailedValidation", "no launcher").reason, Reason::PolicyRefused);
    }

    void aPodSaysWhichContainerAndRoleItIs()
    {
        const auto pod = decodeOne<PodRecord>(
            json("{'metadata': {'labels': {'training.kubeflow.org/job-role': 'launcher'}, 'annotations': "
                 "{'kubectl.kubernetes.io/default-container': 'second'}}, 'spec': {'containers': [{'name': 'main'}, "
                 "{'name': 'second'}]}, "
                 "'status': {'phase': 'Failed', 'containerStatuses': [{'name': 'second', 'state': {'terminated': "
                 "{'exitCode': 137, "
                 "'reason': 'ContainerStatusUnknown'}}}]}}"));
        QCOMPARE(pod.title, "launcher");
        QCOMPARE(pod.containers.first().name, "second");
        VERIFY_CONTAINS(pod.progress.message, "lost the container");
    }

    void aTimeSharedGpuServesOneShareToAContainer()
    {
        const Amounts size{{"nvidia.com/gpu", 4000}};
        const FleetView fleet{
            QList<Node>{{"n", {{"cloud.google.com/gke-gpu-sharing-strategy", "time-sharing"}}, {}, size, Amounts()}},
            {},
            {},
            true};
        const auto kindFor = [&fleet](qint64 gpus) {
            return forecastOf({.sets = {{PodNeeds{{{"nvidia.com/gpu", gpus * 1000}}}}}},
                              {fleet, {.knowsQuotas = true}, {}, {}})
                .kind;
        };
        QCOMPARE(kindFor(1), Forecast::StartsNow);
        QCOMPARE(kindFor(2), Forecast::CannotTell);
    }

    void aJobForArmIsWarnedOfTheViewersImage()
    {
        const JobSpec spec =
            specFromText("run -n team -i python -v /mnt:/data --tensorboard --node-selector kubernetes.io/arch=arm64")
                .value();
        VERIFY_CONTAINS(planJob(spec, {.consulted = true}).problems.value(0).message, "arm64");
    }

    void aClusterQueueGainsNoNamespace()
    {
        const Plan plan = planManifest("apiVersion: kueue.x-k8s.io/v1beta2\nkind: ClusterQueue\nmetadata: {name: all}",
                                       "team", false, {});
        QCOMPARE(valueAt(parseJson(plan.previewJson.toUtf8()), "items.0.metadata"), (Json{{"name", "all"}}));
    }

    void aRunaiJobSaysWhoMaySuspendIt()
    {
        const QByteArray job = "{'apiVersion': 'run.ai/v1', 'kind': 'RunaiJob', 'spec': {'suspend': true}";
        QCOMPARE(decodeOne<JobRecord>(json(job + '}')).row.progress.state, JobState::Suspended);
        QVERIFY(!decodeOne<JobRecord>(json(job + ", 'metadata': {'ownerReferences': [{'kind': 'TrainingWorkload'}]}}"))
                     .row.canBeSuspended);
    }
};

REGISTER_SUITE(ManagedClustersTest);
#include "managedclusterstest.moc"
