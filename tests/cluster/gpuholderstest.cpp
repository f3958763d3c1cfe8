#include "tests/controllers/stages.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QString holderSpec(int gpus)
{
    return QString("{terminationGracePeriodSeconds: 0, containers: [{name: app, image: 'gpuperch.local/busybox:1', "
                   "command: [sh, -c, "
                   "'echo hello; sleep 999'], resources: {limits: {nvidia.com/gpu: %1}}}]}")
        .arg(gpus);
}

QByteArray holderOfKind(const QString &kind, const QString &name, int gpus, const QString &more = {})
{
    return QString("{apiVersion: apps/v1, kind: %1, metadata: {name: %2}, spec: {%3 selector: {matchLabels: {app: "
                   "%2}}, template: "
                   "{metadata: {labels: {app: %2}}, spec: %4}}}")
        .arg(kind, name, more, holderSpec(gpus))
        .toUtf8();
}

QStringList holderRows()
{
    QStringList rows;
    for (const Json &row : asArray(runGpuperch("list -o json").json()))
        rows.append(textAt(row, "name") + ' ' + summaryOf(row));
    rows.sort();
    return rows;
}

} // namespace

class GpuHoldersTest : public QObject
{
    Q_OBJECT

private slots:
    void whoeverHoldsAGpuIsARowAndTheSumsAgree()
    {
        TestNamespace space;
        const TestKinds kinds(space, {"Model example.test/v1", "Shard example.test/v1"});
        const auto create = [&space](const QString &text) {
            return space.kubectl("create -o jsonpath={.metadata.uid} -f -", "---\n" + text.toUtf8()).out;
        };
        const auto ownedBy = [](const QString &kind, const QString &name, const QString &uid) {
            return QString("ownerReferences: [{apiVersion: example.test/v1, kind: %1, name: %2, uid: %3, controller: "
                           "true}]")
                .arg(kind, name, uid);
        };
        VERIFY_STATUS(runGpuperch("submit -f -", holderOfKind("Deployment", "serve", 1, "replicas: 2,")), 0);
        create(holderOfKind("Deployment", "web", 0));
        create(holderOfKind("Deployment", "asleep", 1, "replicas: 0,"));
        create(holderOfKind("StatefulSet", "desk", 1));
        create(holderOfKind("DaemonSet", "burn", 1));
        const QString model = create("{apiVersion: example.test/v1, kind: Model, metadata: {name: llm}}");
        for (const QString name : {"left", "right"}) {
            const QString shard = create("{apiVersion: example.test/v1, kind: Shard, metadata: {name: " + name + ", "
                                         + ownedBy("Model", "llm", model) + "}}");
            create("{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", " + ownedBy("Shard", name, shard)
                   + "}, spec: " + holderSpec(1) + '}');
        }

        const QStringList expected{"asleep Deployment Suspended - 0", "burn DaemonSet Running - 1",
                                   "desk StatefulSet Running - 1", "llm Model Running - 2",
                                   "serve Deployment Running - 2"};
        std::ignore = eventually([&] { return holderRows() == expected; }, 300);
        QCOMPARE(holderRows(), expected);
        QCOMPARE(usedGpus(), 6);
        for (const Json &pod : objectsAt(runGpuperch("gpus -o json").json(), "nodes.0.pods"))
            QVERIFY(!textAt(pod, "job").isEmpty());
        const Json usage = runGpuperch("usage -o json").json();
        QCOMPARE(asInt(valueAt(usage, "0.jobs")) + asInt(valueAt(usage, "1.jobs")), 4);
        for (const auto &[name, pods] : {std::pair<QString, int>{"serve", 2}, {"desk", 1}, {"burn", 1}, {"llm", 2}}) {
            QCOMPARE(runGpuperch("logs " + name).out.count("hello"), pods);
            QCOMPARE(std::ssize(arrayAt(runGpuperch("describe -o json " + name).json(), "pods")), pods);
            VERIFY_STATUS(runGpuperch("exec " + name + " true"), 0);
        }
        VERIFY_CONTAINS(runGpuperch("clone serve").err, "the same labels");
        VERIFY_CONTAINS(runGpuperch("delete web").err, "There is no job web");

        // Whatever may not be read, the GPUs are in some row.
        space.becomeUserWith("- {apiGroups: [batch, ''], resources: [jobs, pods], verbs: [get, list, watch]}");
        QCOMPARE(holderRows().filter(" Pod Running - 1").size(), 6);
        space.becomeAdministrator();
        VERIFY_STATUS(runGpuperch("delete serve statefulset/desk burn model/llm"), 0);
        QVERIFY(eventually([] { return holderRows().size() == 1; }, 300));
    }

    void everyWayToAskIsCountedInItsOwnUnit()
    {
        const TestNamespace space;
        const QList<std::pair<QString, QString>> cases{
            {"-g 2 --gpu-resource nvidia.com/a100", "2"},
            {"-g 2 --gpu-resource example.test/chip", "2"},
            {"-g 1 --gpu-resource aws.amazon.com/neuron", "1"},
            {"-g 4 --gpu-resource aws.amazon.com/neuroncore", "4 × neuroncore"},
            {"--mig-profile 1g.10gb --parallelism 3", "3 × 1g.10gb"},
            {"-g 1 --gpu-resource nvidia.com/gpu.shared", "1 × share"},
            {"--extended-resource nvidia.com/hostdev=1", "0"}};
        for (const auto &[flags, shown] : cases) {
            VERIFY_STATUS(runGpuperch("submit asker " + flags + sleeper), 0);
            VERIFY_CONTAINS(runGpuperch("describe asker").out.simplified(), "GPUs " + shown + ' ');
            VERIFY_STATUS(runGpuperch("delete asker"), 0);
        }
    }
};

REGISTER_SUITE(GpuHoldersTest);
#include "gpuholderstest.moc"
