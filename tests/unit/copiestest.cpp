#include "models/rules/output/copies.h"

#include "base/json.h"
#include "base/yamlwriter.h"
#include "k8s/objects/metadata.h"
#include "k8s/planning/planner.h"
#include "k8s/submit/jobspecfetch.h"
#include "models/formats/imports/importedfile.h"
#include "models/planning/submitrequest.h"
#include "models/rules/diagnosis/remedy.h"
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
    // Such a job gets both by itself, so its copy cannot tell whether they were asked for.
    if (spec.type == JobType::Interactive && spec.words.isEmpty())
        spec.extras.keepsInputOpen = spec.extras.hasTerminal = false;
    spec.extras.completions.clear();
    spec.extras.resources.clear();
    return spec;
}

Json plannedJob(const JobSpec &spec)
{
    const Plan plan = planJob(spec, {});
    if (!plan.isAcceptable())
        QTest::qFail(qUtf8Printable(std::ranges::max(plan.problems, {}, &Problem::severity).message), __FILE__,
                     __LINE__);
    return objectAt(parseJson(plan.previewJson.toUtf8()), "items.0");
}

// The order of variables and mounts, and the names of volumes, depend on what came first.
QStringList inAnyOrder(Json job)
{
    Json container = objectsAt(job, "spec.template.spec.containers").value(0);
    Json variables = Json::object();
    for (const Json &variable : objectsAt(container, "env"))
        setMember(variables, textAt(variable, "name"), variable);
    Json mounts = Json::object();
    const QList<Json> volumes = objectsAt(job, "spec.template.spec.volumes");
    for (Json mount : objectsAt(container, "volumeMounts")) {
        for (const Json &volume : volumes)
            overlay(mount, valueAt(volume, "name") == valueAt(mount, "name") ? volume : Json::object());
        removeAt(mount, "name");
        setMember(mounts, textAt(mount, "mountPath"), mount);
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
            const Json job = plannedJob(spec);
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
                // A new job that names neither gets what suits the cluster, where a copy gets none.
                each->retries = other.retries.isEmpty() && spec.type == JobType::Training ? "0" : other.retries;
                each->name = "copy";
                each->words = other.words;
                each->replacesEntrypoint = other.replacesEntrypoint;
                each->hasSharedMemory = other.hasSharedMemory || !spec.extras.sharesHostIpc;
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
        const JobSpec copy = requestForCopy(recalledFrom({plannedJob(original)}), false).spec;
        QCOMPARE(valueAt(plannedJob(copy), "spec.template.spec.containers.0.args"),
                 (JsonArray{"--host", "a-2-0.a-2-peers", "--data", "a-0.csv"}));
    }

    void oneMountOfASharedVolumeChangesAlone()
    {
        JobSpec copy = recalledFrom({asObject(
            parseJson(json("{'apiVersion': 'batch/v1', 'kind': 'Job', 'metadata': {'name': 'a', 'namespace': "
                           "'n'}, 'spec': {'template': {'spec': {"
                           "'volumes': [{'name': 'v', 'persistentVolumeClaim': {'claimName': 'old'}}], "
                           "'containers': [{'name': 'c', 'image': 'i', 'env': [{'name': 'X', 'value': '$$$'}], "
                           "'volumeMounts': [{'name': 'v', 'mountPath': '/in', 'subPath': 'sets'}, {'name': "
                           "'v', 'mountPath': '/out'}]}]}}}}")))});
        copy.volumes[0].mountPath = "/data";
        copy.volumes[1].source = "new";
        copy.environment[0].value = "y";
        const Json pod = valueAt(plannedJob(copy), "spec.template.spec");
        QCOMPARE(valueAt(pod, "containers.0.volumeMounts.0"),
                 (Json{{"name", "v"}, {"mountPath", "/data"}, {"subPath", "sets"}}));
        QCOMPARE(valueAt(pod, "containers.0.volumeMounts.1.name"), valueAt(pod, "volumes.1.name"));
        QCOMPARE(textAt(valueAt(pod, "volumes.0"), "persistentVolumeClaim.claimName"), "old");
        QCOMPARE(textAt(valueAt(pod, "volumes.1"), "persistentVolumeClaim.claimName"), "new");
        QCOMPARE(valueAt(pod, "containers.0.env.0.value"), "y");
    }

    void aCopyOfAnOperatorsJobKeepsEachRoleToItself()
    {
        JobSpec copy = recalledFrom(
            {plannedJob(specFromText("a -n n -i i --workers 2 --parameter-servers 1 --operator kubeflow").value())});
        copy.gpus = "1";
        copy.retries = "2";
        copy.volumes = {{.kind = Volume::NewClaim, .mountPath = "/logs", .size = "1Gi"}};
        const Json objects = valueAt(parseJson(planJob(copy, {}).previewJson.toUtf8()), "items");
        QCOMPARE(valueAt(objects, "2.metadata.name"), "a-gang");
        const Json roles = valueAt(objects, "1.spec.tfReplicaSpecs");
        QCOMPARE(memberOf(valueAt(roles, "Worker.template.spec.containers.0.resources.limits"), "nvidia.com/gpu"), "1");
        QVERIFY(isAbsentAt(roles, "PS.template.spec.containers.0.resources.limits"));
        QCOMPARE(valueAt(roles, "PS.restartPolicy"), "OnFailure");
        VERIFY_CONTAINS(toYaml(valueAt(roles, "PS")), "training.kubeflow.org/replica-type: worker");
    }

    void parameterServersThatWereRemovedComeBackWhole()
    {
        const JobSpec copy =
            recalledFrom({plannedJob(specFromText("a -n n -i i --workers 1 --parameter-servers 1 -g 1 --git-sync "
                                                  "source=https://git.example/a.git,username=u,password=p")
                                         .value())});
        const Json server = arrayAt(parseJson(planJob(copy, {}).previewJson.toUtf8()), "items").back();
        QCOMPARE(valueAt(server, "metadata.name"), "a-ps");
        QCOMPARE(std::ssize(arrayAt(server, "spec.template.spec.initContainers")), 1);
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
        const Json pod = valueAt(plannedJob(line.spec), "spec.template.spec");
        QCOMPARE(valueAt(pod, "priorityClassName"), "low");
        QCOMPARE(valueAt(pod, "containers.0.env.0.value"), "/data/logs/next");
        VERIFY_CONTAINS(errorOf(recogniseImport(QString(text).replace("Template\": 1", "Template\": 2"))),
                        "update gpuperch");
    }
};

REGISTER_SUITE(CopiesTest);

#include "copiestest.moc"
