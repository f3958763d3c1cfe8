#include "models/submit/copies.h"

#include "k8s/api/objects.h"
#include "k8s/api/yamlwriter.h"
#include "k8s/copies/recall.h"
#include "k8s/submit/planner.h"
#include "models/diagnosis/remedy.h"
#include "models/import/importedfile.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/randomspec.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

// With only such volumes as a copy's spec can show.
JobSpec plannableSpec(Random &random)
{
    JobSpec spec = randomSpec(random);
    spec.nameSpace = "default";
    spec.hasBoard = false;
    spec.volumes.removeIf([](const Volume &volume) {
        return volume.kind != Volume::Claim && volume.kind != Volume::HostPath && volume.kind != Volume::Nfs;
    });
    spec.extras.seesNewMounts = spec.extras.hasHomeDir = false;
    spec.extras.completions.clear();
    spec.extras.resources.clear();
    return spec;
}

QJsonObject plannedJob(const JobSpec &spec)
{
    const Plan plan = planJob(spec, {});
    if (!plan.isAcceptable())
        QTest::qFail(qUtf8Printable(std::ranges::max(plan.problems, {}, &Problem::severity).message), __FILE__,
                     __LINE__);
    return QJsonDocument::fromJson(plan.previewJson.toUtf8())["items"][0].toObject();
}

// The order of variables and mounts, and the names of volumes, depend on what came first.
QStringList inAnyOrder(QJsonObject job)
{
    QJsonObject container = objectsAt(job, "spec.template.spec.containers").value(0);
    QJsonObject variables;
    for (const QJsonObject &variable : objectsAt(container, "env"))
        variables[textAt(variable, "name")] = variable;
    QJsonObject mounts;
    const QList<QJsonObject> volumes = objectsAt(job, "spec.template.spec.volumes");
    for (QJsonObject mount : objectsAt(container, "volumeMounts")) {
        for (const QJsonObject &volume : volumes)
            overlay(mount, volume["name"] == mount.value("name") ? volume : QJsonObject());
        mount.remove("name");
        mounts[textAt(mount, "mountPath")] = mount;
    }
    overlay(container, {{"env", variables}, {"volumeMounts", mounts}});
    mergeAt(job, "spec.template.spec", {{"containers", container}, {"volumes", volumes.size()}});
    return toYaml(job).split('\n');
}

} // namespace

class CopiesTest : public QObject
{
    Q_OBJECT

private slots:
    void anUneditedCopyIsItsOriginal()
    {
        forSeeds(300, [](Random &random) {
            const JobSpec spec = plannableSpec(random);
            const QJsonObject job = plannedJob(spec);
            QCOMPARE(plannedJob(recalledFrom({job})), job);
        });
    }

    void anEditedCopyIsTheJobThatItsSpecSays()
    {
        forSeeds(300, [](Random &random) {
            JobSpec spec = plannableSpec(random);
            JobSpec copy = recalledFrom({plannedJob(spec)});
            const JobSpec other = plannableSpec(random);
            for (JobSpec *each : {&spec, &copy}) {
                for (const auto member :
                     {&JobSpec::image, &JobSpec::workingDir, &JobSpec::gpus, &JobSpec::cpu, &JobSpec::cpuLimit,
                      &JobSpec::memory, &JobSpec::memoryLimit, &JobSpec::sharedMemorySize, &JobSpec::pullSecret,
                      &JobSpec::pullPolicy, &JobSpec::user, &JobSpec::fsGroup, &JobSpec::retries, &JobSpec::timeLimit})
                    each->*member = other.*member;
                each->name = "copy";
                each->words = other.words;
                each->replacesEntrypoint = other.replacesEntrypoint;
                each->hasSharedMemory = other.hasSharedMemory;
                each->environment = other.environment;
                each->secretEnvironment = other.secretEnvironment;
                each->volumes = other.volumes;
            }
            QCOMPARE(inAnyOrder(plannedJob(copy)), inAnyOrder(plannedJob(spec)));
        });
    }

    void copiesAreNumbered()
    {
        QCOMPARE(nameOfCopy("run", false, {"run-2"}), "run-3");
        QCOMPARE(nameOfCopy("run-2", true, {}), "run-3");
        QCOMPARE(nameOfCopy("resnet50", false, {}), "resnet50-2");
        QCOMPARE(nameOfCopy(QString(63, 'a'), false, {}).size(), 60);
    }

    void aCopysNameClaimsNoOtherValue()
    {
        QCOMPARE(nameOfCopy("net-h-64", false, {"net-h"}), "net-h-64-copy");
        QCOMPARE(nameOfCopy("s-lr-1", false, {"s-lr-1-copy"}), "s-lr-1-copy-2");
        QCOMPARE(nameOfCopy("s-lr-1e-3", false, {}), "s-lr-1e-3-copy");
        QCOMPARE(nameOfCopy("s-lr-1-copy", false, {}), "s-lr-1-copy-2");
        QCOMPARE(nameOfCopy("s-lr-1-copy-2", false, {}), "s-lr-1-copy-3");
    }

    void aCopysWorkersDoNotJoinTheOriginals()
    {
        const JobSpec original = specFromText("a -n n -i i --workers 2 -- --host a-0.a-peers --data a-0.csv").value();
        const JobSpec copy = copyOf(recalledFrom({plannedJob(original)}), nullptr, {}).spec;
        QCOMPARE(plannedJob(copy).value("spec")["template"]["spec"]["containers"][0]["args"],
                 (QJsonArray{"--host", "a-2-0.a-2-peers", "--data", "a-0.csv"}));
    }

    void oneMountOfASharedVolumeChangesAlone()
    {
        JobSpec copy =
            recalledFrom({QJsonDocument::fromJson(
                              json("{'apiVersion': 'batch/v1', 'kind': 'Job', 'metadata': {'name': 'a', 'namespace': "
                                   "'n'}, 'spec': {'template': {'spec': {"
                                   "'volumes': [{'name': 'v', 'persistentVolumeClaim': {'claimName': 'old'}}], "
                                   "'containers': [{'name': 'c', 'image': 'i', 'env': [{'name': 'X', 'value': '$$$'}], "
                                   "'volumeMounts': [{'name': 'v', 'mountPath': '/in', 'subPath': 'sets'}, {'name': "
                                   "'v', 'mountPath': '/out'}]}]}}}}"))
                              .object()});
        copy.volumes[0].mountPath = "/data";
        copy.volumes[1].source = "new";
        copy.environment[0].value = "y";
        const QJsonValue pod = plannedJob(copy).value("spec")["template"]["spec"];
        QCOMPARE(pod["containers"][0]["volumeMounts"][0],
                 (QJsonObject{{"name", "v"}, {"mountPath", "/data"}, {"subPath", "sets"}}));
        QCOMPARE(pod["containers"][0]["volumeMounts"][1]["name"], pod["volumes"][1]["name"]);
        QCOMPARE(textAt(pod["volumes"][0], "persistentVolumeClaim.claimName"), "old");
        QCOMPARE(textAt(pod["volumes"][1], "persistentVolumeClaim.claimName"), "new");
        QCOMPARE(pod["containers"][0]["env"][0]["value"], "y");
    }

    void aCopyOfAnOperatorsJobKeepsEachRoleToItself()
    {
        JobSpec copy = recalledFrom(
            {plannedJob(specFromText("a -n n -i i --workers 2 --parameter-servers 1 --operator kubeflow").value())});
        copy.gpus = "1";
        copy.retries = "2";
        copy.volumes = {{.kind = Volume::NewClaim, .mountPath = "/logs", .size = "1Gi"}};
        const QJsonValue objects = QJsonDocument::fromJson(planJob(copy, {}).previewJson.toUtf8())["items"];
        QCOMPARE(objects.toArray().size(), 2);
        const QJsonValue roles = objects[1]["spec"]["tfReplicaSpecs"];
        QCOMPARE(roles["Worker"]["template"]["spec"]["containers"][0]["resources"]["limits"]["nvidia.com/gpu"], "1");
        QVERIFY(roles["PS"]["template"]["spec"]["containers"][0]["resources"]["limits"].isUndefined());
        QCOMPARE(roles["PS"]["restartPolicy"], "OnFailure");
        VERIFY_CONTAINS(toYaml(roles["PS"]), "training.kubeflow.org/replica-type: worker");
    }

    void parameterServersThatWereRemovedComeBackWhole()
    {
        const JobSpec copy =
            recalledFrom({plannedJob(specFromText("a -n n -i i --workers 1 --parameter-servers 1 -g 1 --git-sync "
                                                  "source=https://git.example/a.git,username=u,password=p")
                                         .value())});
        const QJsonValue server =
            QJsonDocument::fromJson(planJob(copy, {}).previewJson.toUtf8())["items"].toArray().last();
        QCOMPARE(server["metadata"]["name"], "a-ps");
        QCOMPARE(server["spec"]["template"]["spec"]["initContainers"].toArray().size(), 1);
        QVERIFY(!toYaml(server).contains("nvidia.com/gpu"));
    }

    void remediesDoubleWhatRanOut()
    {
        const JobSpec spec{.memory = "1500Mi", .memoryLimit = "2Gi", .timeLimit = "90m"};
        QCOMPARE(remedied(spec, {Remedy::RaiseMemory}).memory, "3000Mi");
        QCOMPARE(remedied({}, {Remedy::RaiseMemory, "2Gi"}).memoryLimit, "4Gi");
        QCOMPARE(remedied(spec, {Remedy::RaiseTimeLimit}).timeLimit, "3h");
        QCOMPARE(remedied(spec, {Remedy::EnlargeSharedMemory}).sharedMemorySize, "8Gi");
    }

    void aTemplateOfVersion1Opens()
    {
        const QString text = readFile(sourcePath("tests/samples/template-v1.json"));
        SubmitLine line = recogniseImport(text).value().line;
        QCOMPARE(line.namePrefix, "nightly");
        line.spec.name = "next";
        line.spec.nameSpace = "default";
        const QJsonValue pod = plannedJob(line.spec).value("spec")["template"]["spec"];
        QCOMPARE(pod["priorityClassName"], "low");
        QCOMPARE(pod["containers"][0]["env"][0]["value"], "/data/logs/next");
        VERIFY_CONTAINS(errorOf(recogniseImport(QString(text).replace("Template\": 1", "Template\": 2"))),
                        "update gpuperch");
    }
};

REGISTER_SUITE(CopiesTest);

#include "copiestest.moc"
