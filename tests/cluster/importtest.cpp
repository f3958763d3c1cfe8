#include "base/json.h"
#include "base/yamlreader.h"
#include "models/formats/flags/submitflags.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/randomspec.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},\n"
                       " spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n---\n";
constexpr auto job =
    "apiVersion: batch/v1\nkind: Job\nmetadata: {name: run}\nspec:\n  backoffLimit: 010\n  template:\n    spec:\n"
    "      restartPolicy: Never\n      enableServiceLinks: no\n      hostAliases: [{ip: 10.1.2.3, hostnames: [peer]}]\n"
    "      containers:\n      - name: main\n        image: gpuperch.local/busybox:1\n        command: [env]\n"
    "        env: [{name: A, value: 'on'}]\n";

} // namespace

class ImportTest : public QObject
{
    Q_OBJECT

private slots:
    void scalarsAreTypedAsKubectlTypesThem()
    {
        const TestNamespace space;
        QStringList scalars =
            QString(
                "on Off oN y N yes NO true tRue null Null nULL ~ 010 08 0o17 0o 0x1F 0X1f 0x 0b101 -0b11 +12 -0 1_000 "
                "_1 1_ 1e3 1E-3 3e-4 "
                "1. .5 -.5 1.5e+3 1e 1:30 2001-12-14 2001-12-14T21:59:43Z 9007199254740993 1.10 1Gi 0.0 00 1e400 = a:b")
                .split(' ');
        scalars << "'on'" << "\"010\"" << "!!str 5" << "!!int '5'" << "!!binary aGk=" << "{on: 1, 010: 2}"
                << "{<<: {a: 1, b: 1}, b: 2}" << "|\n    a\n    b" << ">-\n    a\n    b";
        forSeeds(200, [&scalars](Random &random) {
            QString text = random.oneOf({"0", "1", "+1", "-0", "."});
            for (int count = 1 + random.below(4); count > 0; --count)
                text += random.oneOf({"0", "1", "7", "9", ".", "e", "x", "b", "o", "_", "-", "f"});
            scalars << text;
        });
        QByteArray manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: probe}\nprobe:\n";
        for (const QString &scalar : std::as_const(scalars))
            manifest += "  - " + scalar.toUtf8() + '\n';

        const Outcome theirs = space.kubectl("create --dry-run=client --validate=false -o json -f -", manifest);
        VERIFY_STATUS(theirs, 0);
        const Json ours = valueAt(readYaml(manifest, YamlTyping::Kubectl).value().documents.first(), "probe");
        for (qsizetype index = 0; index < scalars.size(); ++index)
            QVERIFY2(itemOf(ours, index) == itemOf(valueAt(theirs.json(), "probe"), index),
                     qUtf8Printable(scalars[index]));
    }

    void aManifestLosesNoField()
    {
        const TestNamespace space;
        const Json expected = valueAt(space.kubectl("create --dry-run=server -o json -f -", job).json(), "spec");
        VERIFY_STATUS(runGpuperch("submit -f -", "---\n" + QByteArray(claim) + job), 0);
        const Json created = valueAt(space.get("job run"), "spec");
        QCOMPARE(valueAt(created, "template.spec"), valueAt(expected, "template.spec"));
        QCOMPARE(valueAt(created, "backoffLimit"), 8);
        QCOMPARE(valueAt(describeWhen("run", "state", "Succeeded"), "owner"), "demo-user");
    }

    void onlyAMatchingClaimIsReused()
    {
        const TestNamespace space;
        const QByteArray both = "---\n" + QByteArray(claim) + job;
        VERIFY_STATUS(runGpuperch("submit -f -", "---\n" + QByteArray(claim)), 0);
        VERIFY_CONTAINS(runGpuperch("submit -f -", QByteArray(both).replace("1Gi", "2Gi")).err,
                        "already exists, and is smaller");
        VERIFY_CONTAINS(runGpuperch("submit -f -", QByteArray(both).replace("Once", "Many")).err,
                        "differs in accessModes");
        VERIFY_CONTAINS(runGpuperch("submit -f -", QByteArray(both).replace("backoffLimit", "backofLimit")).err,
                        "spec.backofLimit");
        VERIFY_CONTAINS(runGpuperch("submit -f -", QByteArray(both).replace("kind: Job", "kind: TFJob")).err,
                        "no kind TFJob");
        QCOMPARE(space.names("jobs"), QStringList());

        VERIFY_CONTAINS(runGpuperch("submit -f -", both).err, "is reused");
        const Outcome clash = runGpuperch("submit -f -", QByteArray(both).replace("name: data", "name: fresh"));
        VERIFY_STATUS(clash, 1);
        QCOMPARE(space.names("pvc"), QStringList{"persistentvolumeclaim/data"});
    }

    void pyTorchRanksFollowTheMaster()
    {
        const TestNamespace space;
        const QByteArray experiment = json("{'meta': {'name': 'torch', 'framework': 'PyTorch', 'cmd': 'env'},"
                                           " 'environment': {'image': 'gpuperch.local/busybox:1'}, 'spec': {'Master': "
                                           "{}, 'Worker': {'replicas': 2}}}");
        VERIFY_STATUS(runGpuperch("submit -f -", experiment), 0);
        QCOMPARE(valueAt(describeWhen("torch", "state", "Succeeded"), "state"), "Succeeded");
        const QStringList lines = space.kubectl("logs --tail=-1 -l gpuperch/group").out.split('\n');
        for (const QString rank : {"RANK=0", "RANK=1", "RANK=2", "PET_NODE_RANK=2"})
            QCOMPARE(lines.count(rank), 1);
        QCOMPARE(lines.count("WORLD_SIZE=3"), 3);
        QCOMPARE(lines.count("MASTER_ADDR=torch-master-0.torch-peers"), 3);
    }

    void aRepositoryIsCheckedOutWithItsPasswordInASecret()
    {
        const TestNamespace space;
        writeFile(sharedFolder() + "/gitserver.py", readFile(sourcePath("tests/programs/gitserver.py")));
        VERIFY_STATUS(runGpuperch(QString("submit git -i %1 -v /mnt/nfs_share:/data -e 'PASSWORD=s3 $c' --port 8000 -s "
                                          "nodeport --command -- python /data/gitserver.py")
                                      .arg(toolsImage)),
                      0);
        Process forward(gpuperchPath(), {"port-forward", "git", "--port", "0:8000"});
        QVERIFY(!forward.nextLine().isEmpty());

        const QString line =
            QString("submit %1 -i gpuperch.local/busybox:1 --backoff-limit 4 --run-as-uid 1234 --git-sync "
                    "'source=http://git:8000/model.git,username=reader,password=s3 $c,image=%2,%3'"
                    " %4 --command -- cat /code/model/version");
        const Outcome preview = runGpuperch(line.arg("a", toolsImage, "branch=next", "--dry-run=server"));
        VERIFY_CONTAINS(preview.out, "REDACTED");
        QVERIFY(!preview.out.contains("s3 $c"));
        for (const auto &[name, option, version] :
             {std::array<QString, 3>{"a", "branch=next", "second\n"}, {"b", "branch=next,rev=v1", "first\n"}}) {
            VERIFY_STATUS(runGpuperch(line.arg(name, toolsImage, option, "")), 0);
            QCOMPARE(valueAt(describeWhen(name, "state", "Succeeded"), "state"), "Succeeded");
            QCOMPARE(space.kubectl("logs --ignore-errors -c main -l job-name=" + name).out.right(version.size()),
                     version);
        }
        QVERIFY(!space.kubectl("get jobs,pods -o json -l app.kubernetes.io/name=a").out.contains("s3 $c"));
        VERIFY_STATUS(runGpuperch("delete a b git"), 0);
        QVERIFY(eventually([&] { return space.names("secrets,services").isEmpty(); }, 300));
    }

    void theServerAcceptsEveryWizardState()
    {
        const TestNamespace space;
        forSeeds(40, [&space](Random &random) {
            JobSpec spec = randomSpec(random);
            spec.nameSpace = space.name();
            // This cluster allows no privileged container.
            spec.volumes.removeIf([](const Volume &volume) { return volume.kind == Volume::Bucket; });
            const Outcome offline =
                Process(gpuperchPath(), wordsIn(commandFor(spec).replace("gpuperch submit", "submit --dry-run")))
                    .finish();
            VERIFY_STATUS(offline, 0);
            VERIFY_STATUS(runGpuperch("submit --dry-run=server -f -", offline.out.toUtf8()), 0);
        });
    }

    void flagsOfAMissingSchedulerAreRefusedByName()
    {
        const TestNamespace space;
        for (const QString flag :
             {"-g 0.5", "--gpu-memory 4G", "--preemptible --interactive", "--node-pools a", "--queue a"}) {
            const Outcome outcome = runGpuperch("submit run " + flag + sleeper);
            VERIFY_STATUS(outcome, 1);
            VERIFY_CONTAINS(outcome.err, flag.section(' ', 0, 0));
            VERIFY_CONTAINS(outcome.err, "this cluster does not have");
        }
        VERIFY_STATUS(runGpuperch(QString("submit run --address 0.0.0.0 -s portforward --port 80") + sleeper), 2);
        QCOMPARE(space.names("jobs"), QStringList());
    }

    void unnamedJobsAreNumbered()
    {
        const TestNamespace space;
        for (const QString name : {"try-0", "try-1"})
            QCOMPARE(valueAt(runGpuperch(QString("submit -o json --job-name-prefix try") + sleeper).json(), "0.name"),
                     name);
    }

    void attachingConnectsTheTerminal()
    {
        const TestNamespace space;
        const Outcome outcome =
            runGpuperch("submit shell --interactive --attach --create-home-dir -i gpuperch.local/busybox:1 --command "
                        "-- sh -c 'read x; echo \"got $x in $HOME\"; sleep 1'",
                        "word\n");
        VERIFY_STATUS(outcome, 0);
        VERIFY_CONTAINS(outcome.out, "got word in /home/runai-home");
        VERIFY_CONTAINS(runGpuperch(QString("submit late -g 9 --attach --pod-running-timeout 1s") + sleeper).err,
                        "has not started within 1 s");
    }
};

REGISTER_SUITE(ImportTest);
#include "importtest.moc"
