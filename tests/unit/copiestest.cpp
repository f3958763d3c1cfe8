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
        QCOMPARE(nameOfCopy("run", {"run-2"}), "run-3");
        QCOMPARE(nameOfCopy("run-2", {}), "run-3");
        QCOMPARE(nameOfCopy("seed-1234", {}), "seed-1234-2");
        QCOMPARE(nameOfCopy(QString(63, 'a'), {}).size(), 60);
    }

    void aFreshLogsDirectoryLeavesTheRestOfAVolumeAlone()
    {
        JobSpec spec{.name = "b",
                     .words = {"--out=/data", "--in=/data/sets"},
                     .volumes = {{Volume::Claim, "c", "/data"}},
                     .hasBoard = true,
                     .logDir = "/data",
                     .origin = Origin{{}, "a", "/data"}};
        spec = withFreshLogDir(spec);
        QCOMPARE(spec.words, (QStringList{"--out=/data/b", "--in=/data/sets"}));
        QCOMPARE(withOriginalLogDir(spec).words.first(), "--out=/data");
    }

    void remediesDoubleWhatRanOut()
    {
        const JobSpec spec{.memory = "1500Mi", .memoryLimit = "2Gi", .timeLimit = "90m"};
        QCOMPARE(remedied(spec, {Remedy::RaiseMemory}).memory, "3000Mi");
        QCOMPARE(remedied(spec, {Remedy::RaiseMemory}).memoryLimit, "4Gi");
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
        const QJsonValue pod = plannedJob(withFreshLogDir(line.spec)).value("spec")["template"]["spec"];
        QCOMPARE(pod["priorityClassName"], "low");
        QCOMPARE(pod["containers"][0]["env"][0]["value"], "/data/logs/next");
        VERIFY_CONTAINS(errorOf(recogniseImport(QString(text).replace("Template\": 1", "Template\": 2"))),
                        "update gpuperch");
    }
};

REGISTER_SUITE(CopiesTest);

#include "copiestest.moc"
