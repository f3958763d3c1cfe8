#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QTest>
#include <Qt>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QString sample(const QString &name)
{
    return sourcePath("tests/samples/" + name);
}

/// The words after "runai" of one of the sample's lines, with the demo's image.
QStringList runaiWords(int index)
{
    QStringList words =
        wordsIn(QString(readFile(sample("runai-commands.txt"))).section("\n\n", index, index)).sliced(1);
    words[words.indexOf("-i") + 1] = "gpuperch.local/trainer:1";
    return words;
}

Json containerOf(const Json &job)
{
    return valueAt(job, "spec.template.spec.containers.0");
}

} // namespace

class SamplesTest : public QObject
{
    Q_OBJECT

private slots:
    void runaiTrainingLine()
    {
        const TestNamespace space;
        const QString script =
            writeFile(sharedFolder() + "/ada/train.sh",
                      "#!/bin/sh\npython /opt/demo/train.py --logdir logs/fit --steps 30 --step-seconds 0\n");
        QFile::setPermissions(script, QFile::permissions(script) | QFile::ExeOwner);
        VERIFY_STATUS(Process(gpuperchPath(), runaiWords(0)).finish(), 0);

        const Json job = describeWhen("cifar", "state", "Succeeded");
        QCOMPARE(valueAt(job, "state"), "Succeeded");
        QCOMPARE(valueAt(job, "type"), "training");
        QCOMPARE(valueAt(job, "gpus"), 1);
        const Json object = space.get("job cifar");
        QCOMPARE(valueAt(containerOf(object), "command"), JsonArray{"./train.sh"});
        QCOMPARE(valueAt(containerOf(object), "workingDir"), "/home-dir");
        QCOMPARE(valueAt(object, "spec.template.spec.volumes.0.hostPath.path"), "/mnt/nfs_share/ada");
    }

    void runaiTensorBoardLine()
    {
        const TestNamespace space;
        QDir(sharedFolder()).mkpath("ada");
        QVERIFY(trainBriefly("fill -v /mnt/nfs_share/ada:/home-dir -e TENSORBOARD_LOG_DIR=/home-dir/logs/fit"));

        Process submit(gpuperchPath(), runaiWords(1));
        QCOMPARE(submit.nextLine(), "Job " + space.name() + "/board created");
        QCOMPARE(submit.nextLine(), "Forwarding from 127.0.0.1:8888 -> 8888");
        QVERIFY(getsCurve(QUrl("http://127.0.0.1:8888/")));
        QCOMPARE(valueAt(containerOf(space.get("job board")), "args.0"), "tensorboard");
        QVERIFY(valueAt(containerOf(space.get("job board")), "command").is_null());
        QCOMPARE(valueAt(listed("jobs", "board"), "type"), "interactive");
        QCOMPARE(valueAt(listed("tensorboards", "board"), "logdir"), "/home-dir/logs/fit");

        QStringList second = runaiWords(1);
        second[1] = "second";
        VERIFY_CONTAINS(Process(gpuperchPath(), second).finish().err, "Cannot listen on the local port 8888");
        QVERIFY(listed("jobs", "second").is_null());
        VERIFY_STATUS(submit.interrupt(), 130);
        QCOMPARE(valueAt(listed("jobs", "board"), "state"), "Running");
    }

    void runaiProjectLine()
    {
        const TestNamespace space;
        const auto cleanUp =
            qScopeGuard([&space] { space.kubectl("delete -n team-a --wait=false job/sweep-7 pvc/datasets"); });
        const QString claims = readFile(sample("two-claims.yaml")).replace("ada-digits-data", "datasets");
        VERIFY_STATUS(runGpuperch("submit -p team-a -f -", claims.section("---", 0, 0).toUtf8()), 0);
        VERIFY_STATUS(Process(gpuperchPath(), runaiWords(2)).finish(), 0);

        const Json job = space.get("-n team-a job sweep-7");
        const Json volumes = valueAt(job, "spec.template.spec.volumes");
        QCOMPARE(valueAt(volumes, "0.persistentVolumeClaim.claimName"), "datasets");
        QCOMPARE(valueAt(volumes, "1.emptyDir.medium"), "Memory");
        QCOMPARE(valueAt(containerOf(job), "volumeMounts.0.readOnly"), true);
        QCOMPARE(valueAt(containerOf(job), "volumeMounts.1.mountPath"), "/dev/shm");
        QCOMPARE(valueAt(containerOf(job), "env"),
                 asArray(parseJson(json("[{'name': 'LR', 'value': '3e-4'}, {'name': 'OPTS', 'value': 'a=b'}, {'name': "
                                        "'PYTHONUNBUFFERED', 'value': '1'}]"))));
        QCOMPARE(valueAt(containerOf(job), "args"), (JsonArray{"--epochs", "5"}));
    }

    void submarineExperiment()
    {
        const TestNamespace space;
        writeFile(sharedFolder() + "/digits/train.py", readFile(sourcePath("tests/programs/digits.py")));
        QFile::remove(sharedFolder() + "/digits/finish");
        // Three whole cores are more than a small computer has.
        const QByteArray experiment = readFile(sample("submarine-experiment.json"))
                                          .replace("registry.example:5000/ada/digits:1.0", "gpuperch.local/trainer:1")
                                          .replace("cpu=1", "cpu=100m");
        VERIFY_STATUS(runGpuperch("submit -f - -v /mnt/nfs_share/digits:/opt/digits -n " + space.name(), experiment),
                      0);

        const Json job = describeWhen("digits-distributed", "state", "Running");
        QCOMPARE(std::ssize(arrayAt(job, "pods")), 3);
        QCOMPARE(valueAt(job, "gpus"), 2);
        QCOMPARE(valueAt(job, "logdir"), "/logs");
        QCOMPARE(std::ssize(asArray(runGpuperch("list -o json").json())), 1);

        Process forward(gpuperchPath(), {"tensorboard", "digits-distributed"});
        const QUrl board(forward.nextLine());
        QVERIFY(getsCurve(board, "mylog/worker-0/train") && getsCurve(board, "mylog/worker-1/train"));
        const QString cluster =
            json("{'cluster':{'ps':['digits-distributed-ps-0.digits-distributed-peers:2222'],'worker':["
                 "'digits-distributed-0.digits-distributed-peers:2222','digits-distributed-1.digits-distributed-peers:"
                 "2222']},");
        QStringList configs = space.kubectl("logs -l gpuperch/group").out.split('\n', Qt::SkipEmptyParts);
        configs.sort();
        QCOMPARE(configs, (QStringList{cluster + json("'task':{'type':'ps','index':0}}"),
                                       cluster + json("'task':{'type':'worker','index':0}}"),
                                       cluster + json("'task':{'type':'worker','index':1}}")}));

        writeFile(sharedFolder() + "/digits/finish", {});
        QVERIFY(eventually(
            [] { return valueAt(listed("jobs --read-only", "digits-distributed"), "state") == "Succeeded"; }, 200));
        QCOMPARE(space.names("jobs"), (QStringList{"job.batch/digits-distributed", "job.batch/digits-distributed-ps",
                                                   "job.batch/digits-distributed-tensorboard"}));
        QCOMPARE(valueAt(listed("jobs", "digits-distributed"), "state"), "Succeeded");
        QCOMPARE(space.names("jobs -l gpuperch/role=worker"), QStringList{"job.batch/digits-distributed"});

        VERIFY_STATUS(runGpuperch("delete digits-distributed"), 0);
        QVERIFY(eventually([&] { return space.names("jobs,services,deployments").isEmpty(); }, 300));
        QCOMPARE(space.names("pvc"), QStringList{"persistentvolumeclaim/digits-distributed-logs"});
    }

    void twoClaimsAndPipelineMetadata()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        QCOMPARE(std::ssize(asArray(runGpuperch("submit -o json -f " + sample("two-claims.yaml")).json())), 2);
        for (const QString name : {"ada-digits-data", "ada-digits-events"}) {
            QVERIFY(eventually([&] { return valueAt(listed("volumes", name), "state") == "Waiting"; }, 200));
            VERIFY_CONTAINS(textAt(listed("volumes", name), "message"), "is created when a job first uses it");
        }
        const QString open = "tensorboard -f " + sample("ui-metadata-volume.json");
        VERIFY_CONTAINS(runGpuperch(open).err, "No job has used the storage");

        QVERIFY(trainBriefly("other --pvc ada-digits-events:/events -e TENSORBOARD_LOG_DIR=/events/run-11"));
        QVERIFY(trainBriefly("digits --pvc ada-digits-events:/events -e TENSORBOARD_LOG_DIR=/events/run-12"));
        QCOMPARE(valueAt(listed("volumes", "ada-digits-events"), "jobs"), (JsonArray{"digits", "other"}));
        Process forward(gpuperchPath(), wordsIn(open));
        const QUrl board(forward.nextLine());
        QVERIFY(getsCurve(board));
        QCOMPARE(fetch(board.resolved(QUrl("data/runs"))), json("['train']"));
        VERIFY_CONTAINS(forward.interrupt().err, "Skipped output 1");
    }

    void pipelineMetadataWithALocalPath()
    {
        const TestNamespace space;
        const Outcome outcome = runGpuperch("tensorboard -f " + sample("ui-metadata-local-path.json"));
        VERIFY_STATUS(outcome, 2);
        VERIFY_CONTAINS(outcome.err, "inside a pod's own file system");
        VERIFY_CONTAINS(outcome.err, "must be on shared storage");
        QCOMPARE(space.names("all"), QStringList());
    }
};

REGISTER_SUITE(SamplesTest);
#include "samplestest.moc"
