#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

class DistributedTest : public QObject
{
    Q_OBJECT

private slots:
    void workersReachEachOtherThroughTheirVariables_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("greeted");
        QTest::newRow("pytorch") << "--workers 2" << "heard from rank 1";
        QTest::newRow("pytorch with a master") << "--workers 2 --master" << "heard from rank 1, rank 2";
        QTest::newRow("tensorflow") << "--workers 2 --framework tensorflow" << "heard from worker 1";
        QTest::newRow("tensorflow with every role")
            << "--workers 2 --chief --parameter-servers 1" << "heard from chief 0, ps 0, worker 1";
    }

    void workersReachEachOtherThroughTheirVariables()
    {
        QFETCH(const QString, flags);
        QFETCH(const QString, greeted);
        const TestNamespace space;
        const QString program = readFile(sourcePath("tests/programs/peers.py"));
        VERIFY_STATUS(
            Process(gpuperchPath(),
                    wordsIn("submit run -g 1 " + flags + " -i gpuperch.local/trainer:1 --command -- python -c")
                        << program)
                .finish(),
            0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Succeeded"), "state"), "Succeeded");
        VERIFY_CONTAINS(runGpuperch("logs run").out, greeted);
        QCOMPARE(std::ssize(asArray(runGpuperch("list -o json").json())), 1);
    }

    void usesKubeflowsOperatorWhereItIsInstalled()
    {
        const TestNamespace space;
        VERIFY_CONTAINS(runGpuperch(QString("submit run --workers 2 --operator kubeflow") + sleeper).err,
                        "no operator for a PyTorchJob");
        const TestKinds kinds(space, {"PyTorchJob kubeflow.org/v1", "TFJob kubeflow.org/v1"});

        VERIFY_STATUS(
            runGpuperch(QString("submit torch --workers 3 -g 2 --time-limit 1h -v /mnt/nfs_share:/data --tensorboard")
                        + sleeper),
            0);
        const Json torch = valueAt(space.get("pytorchjob torch"), "spec");
        QCOMPARE(valueAt(torch, "pytorchReplicaSpecs.Master.replicas"), 1);
        QCOMPARE(valueAt(torch, "pytorchReplicaSpecs.Worker.replicas"), 2);
        QCOMPARE(valueAt(torch, "pytorchReplicaSpecs.Worker.template.spec.containers.0.name"), "pytorch");
        QCOMPARE(valueAt(torch, "runPolicy.activeDeadlineSeconds"), 3600);
        QCOMPARE(valueAt(space.get("job torch-tensorboard"), "metadata.ownerReferences.0.kind"), "PyTorchJob");
        QCOMPARE(valueAt(listed("jobs", "torch"), "gpus"), 6);

        VERIFY_STATUS(runGpuperch("clone torch --workers 2 -g 1"), 0);
        QCOMPARE(valueAt(listed("jobs", "torch-2"), "gpus"), 2);
        QCOMPARE(textAt(listed("jobs", "torch-2"), "logdir").section('/', 0, -2), "/data/logs/torch-2");

        VERIFY_STATUS(runGpuperch(QString("submit flow --workers 2 --parameter-servers 1 --chief -g 1") + sleeper), 0);
        QCOMPARE(keysOf(objectAt(space.get("tfjob flow"), "spec.tfReplicaSpecs")),
                 (QStringList{"Chief", "PS", "Worker"}));
        QCOMPARE(valueAt(listed("jobs", "flow"), "gpus"), 3);

        VERIFY_STATUS(runGpuperch(QString("submit plain --workers 2 --operator none") + sleeper), 0);
        QCOMPARE(space.names("jobs -l !gpuperch/viewer-of"), QStringList{"job.batch/plain"});
    }
};

REGISTER_SUITE(DistributedTest);

#include "distributedtest.moc"
