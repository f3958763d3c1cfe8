#include "tests/controllers/stages.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto draNode = "---\n{apiVersion: v1, kind: Node, metadata: {name: dra-1, labels: {devices: a}}, status: "
                         "{conditions: [{type: Ready, status: 'True'}], "
                         "capacity: {pods: 9, cpu: 8, memory: 32Gi}}}\n"
                         "---\n{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.nvidia.com, "
                         "labels: {devices: a}}, spec: {}}\n"
                         "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: dra-1, labels: "
                         "{devices: a}}, spec: {driver: gpu.nvidia.com, "
                         "nodeName: dra-1, pool: {name: dra-1, generation: 1, resourceSliceCount: 1}, devices: [{name: "
                         "gpu-0, attributes: {type: {string: gpu}, "
                         "productName: {string: NVIDIA L40S}}}, {name: gpu-1}, {name: gpu-2}, {name: gpu-3}]}}\n";

} // namespace

class DevicesTest : public QObject
{
    Q_OBJECT

private slots:
    // The node has no kubelet, so the real scheduler allocates and binds, and the pods stay as they are.
    void jobsClaimTheirGpusWhereThereIsNoOtherWay()
    {
        const TestNamespace space;
        const auto offerPlainGpus = [&space](const QByteArray &count) {
            space.kubectl("patch node gpu-node-1 --subresource status --patch-file /dev/stdin",
                          "status: {capacity: {nvidia.com/gpu: " + count + "}, allocatable: {nvidia.com/gpu: " + count
                              + "}}");
        };
        const auto cleanUp = qScopeGuard([&] {
            space.kubectl("delete nodes,resourceslices,deviceclasses -l devices");
            offerPlainGpus("8");
        });
        offerPlainGpus("0");
        VERIFY_STATUS(space.kubectl("create --validate=false -f -", draNode), 0);
        VERIFY_CONTAINS(runGpuperch("doctor").out, "DRA: gpu.nvidia.com. Jobs claim their GPUs through it.");
        VERIFY_CONTAINS(runGpuperch("doctor").out, "4 GPUs in service");

        VERIFY_CONTAINS(runGpuperch(QString("submit first -g 3 --dry-run=server") + sleeper).err,
                        "Starts now. It fits on dra-1.");
        VERIFY_STATUS(runGpuperch(QString("submit first -g 3") + sleeper), 0);
        VERIFY_ROW("first", "Job Starting - 3");
        const Json gpus = runGpuperch("gpus -o json").json();
        QCOMPARE(valueAt(gpus, "resources"),
                 parseJson(json("[{'name': 'dra/gpu.nvidia.com', 'unit': 'dra', 'total': 4, 'unavailable': 0, "
                                "'used': 3, 'free': 1, 'largestFree': 1}]")));
        QCOMPARE(valueAt(gpus, "models.0.name"), "L40S");
        QCOMPARE(valueAt(gpus, "nodes.0.pods.0.job"), "first");
        QVERIFY(eventually([] { return asDouble(valueAt(runGpuperch("usage -o json").json(), "0.jobs")) == 1; }, 300));

        VERIFY_CONTAINS(runGpuperch("clone first second -g 2 --dry-run=server").err,
                        "Would wait. Needs 2 GPUs on one node; only 1 free.");
        VERIFY_STATUS(runGpuperch("clone first second -g 2"), 0);
        VERIFY_ROW("second", "Job Pending Unschedulable 2");
        space.kubectl("delete job first --wait=false");
        space.kubectl("delete pods -l job-name=first --force --grace-period=0");
        VERIFY_ROW("second", "Job Starting - 2");
        QCOMPARE(space.names("resourceclaimtemplates").size(), 1);
    }
};

REGISTER_SUITE(DevicesTest);
#include "devicestest.moc"
