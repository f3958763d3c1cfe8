#include "base/json.h"
#include "base/yamlreader.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/manifestimport.h"
#include "k8s/manifests/manifests.h"
#include "k8s/planning/planner.h"
#include "k8s/rows/jobrow.h"
#include "models/formats/flags/flagtable.h"
#include "models/formats/imports/pastedcommand.h"
#include "models/formats/imports/submarine.h"
#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "tests/support/randomspec.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QList<Json> objectsOf(const Plan &plan)
{
    return plan.isAcceptable() ? std::any_cast<k8s::Manifests>(plan.payload).all() : QList<Json>();
}

Plan planOf(const QString &manifest)
{
    return k8s::planManifest(manifest, "team", false, {});
}

Json podOf(const QString &flags, const QStringList &apiGroups = {}, const QString &project = {})
{
    const ClusterFacts facts{.consulted = true,
                             .backendFacts = k8s::KubeFacts{.apiGroups = apiGroups, .project = project}};
    return valueAt(
        Json(objectsOf(k8s::planJob(specFromText("run -n team -i python " + flags).value(), facts)).value(0)),
        "spec.template");
}

QString importError(const QByteArray &text)
{
    return errorOf(recogniseImport(json(text)));
}

} // namespace

class ImportersTest : public QObject
{
    Q_OBJECT

private slots:
    void aWizardStateSurvivesItsCommandAndItsYaml()
    {
        forSeeds(400, [](Random &random) {
            JobSpec spec = randomSpec(random);
            spec.nameSpace = "team";
            const Result<SubmitLine> pasted = parsePastedCommand("$ " + commandFor(spec) + '\n');
            QVERIFY2(pasted && pasted->spec == spec, qUtf8Printable(errorOf(pasted) + commandFor(spec)));
            QVERIFY(extrasFromText(extrasToText(spec.extras)) == spec.extras);

            const Plan plan = k8s::planJob(spec, {});
            QVERIFY2(plan.isAcceptable(), qUtf8Printable(plan.problems.value(0).message));
            QCOMPARE(objectsOf(planOf(plan.preview)), objectsOf(plan));
            QCOMPARE(objectsOf(planOf(plan.previewJson)), objectsOf(plan));
        });
    }

    void passwordsAreRedactedEverywhereButInThePayload()
    {
        const JobSpec spec =
            specFromText("run -n team -i python --git-sync source=https://me:hunter2@git.example/a.git --s3 "
                         "bucket=b,target=/b,key=k,secret=hunter3")
                .value();
        const Plan plan = k8s::planJob(spec, {});
        QVERIFY(!(plan.preview + plan.previewJson + commandFor(spec)).contains("hunter"));
        QCOMPARE(valueAt(objectsOf(plan).last(), "stringData.volume-0-password"), "hunter2");
        QVERIFY(!k8s::planJob(parsePastedCommand(commandFor(spec))->spec, {}).isAcceptable());
        QVERIFY(!planOf("{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: hunter4}}")
                     .preview.contains("hunter"));
    }

    void fractionsGoToTheSchedulerThatIsThere()
    {
        const Json kai = podOf("-g 0.5 --queue vision", {"scheduling.run.ai"});
        QCOMPARE(valueAt(kai, "spec.schedulerName"), "kai-scheduler");
        QCOMPARE(valueAt(kai, "metadata.annotations.gpu-fraction"), "0.5");
        QCOMPARE(memberOf(valueAt(kai, "metadata.labels"), "kai.scheduler/queue"), "vision");
        QVERIFY(isAbsentAt(kai, "spec.containers.0.resources"));

        const Json runAi = podOf("--gpu-memory 4G --interactive --preemptible", {"run.ai", "scheduling.run.ai"});
        QCOMPARE(valueAt(runAi, "spec.schedulerName"), "runai-scheduler");
        QCOMPARE(valueAt(runAi, "metadata.annotations.gpu-memory"), "3815");
        QCOMPARE(valueAt(runAi, "metadata.labels.priorityClassName"), "interactive-preemptible");
        QCOMPARE(valueAt(podOf("-g 1", {"run.ai"}, "team"), "spec.schedulerName"), "runai-scheduler");
        QVERIFY(isAbsentAt(podOf("-g 1", {}, "team"), "spec.schedulerName"));
    }

    void everyFlagIsInTheManual()
    {
        QString manual;
        for (const QString page : {"migrating", "jobs", "gpus", "command-line", "runs", "yarn"})
            manual += readFile(sourcePath("docs/" + page + ".md"));
        for (const Flag &flag : submitFlags()) {
            if (!flag.help.isEmpty())
                QVERIFY2(manual.contains(flag.spelling()), qUtf8Printable(flag.spelling()));
        }
    }

    void unquotedTextIsPointedAtAndMended()
    {
        const QString manifest = "# é\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - "
                                 "env:\n    - {name: A, value: on}\n    args: [3e-4]\n    tty: on\n";
        const Plan plan = planOf(manifest);
        VERIFY_CONTAINS(plan.problems.value(0).message, "Line 8");
        QCOMPARE(plan.problems.size(), 2);
        const Json container = valueAt(objectsOf(planOf(plan.mendedText)).value(0), "spec.containers.0");
        QCOMPARE(valueAt(container, "env.0.value"), "on");
        QCOMPARE(valueAt(container, "args.0"), "3e-4");
        QCOMPARE(valueAt(container, "tty"), true);
    }

    void faultyManifestsAreExplained_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        QTest::newRow("indentation") << "apiVersion: v1\nkind: Pod\n name: a\n" << "line 3, column 6";
        QTest::newRow("open quote") << "apiVersion: v1\nkind: 'Pod\n" << "never closed";
        QTest::newRow("missing separator") << "kind: Pod\nkind: Job\n" << "line 2, column 1: “kind” is given twice";
        QTest::newRow("placeholder") << "kind: {{ kind }}\n" << "placeholder";
        QTest::newRow("JSON") << QString(json("{'apiVersion': 'v1',\n 'kind' 'Pod'}")) << "JSON at line 2";
        QTest::newRow("tab") << "a:\n\tb: 1\n\tc: 2\n" << "not tabs";
        QTest::newRow("no-break space") << "a:\u00a01\nb: 2\n" << "no-break space";
        QTest::newRow("fence") << "```yaml\na: 1\n```\n" << "Remove the lines with ```";
        QTest::newRow("comma") << "," << "unexpected text";
        QTest::newRow("loop") << "a: &a [*a]\n" << "nests too deeply";
        QTest::newRow("empty") << "# nothing\n---\n" << "no object";
        QTest::newRow("no kind") << "apiVersion: v1\n" << "“kind”";
    }

    void faultyManifestsAreExplained()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(planOf(text).problems.value(0).message, message);
    }

    void filesAreReadHoweverTheyWereSaved()
    {
        for (const QByteArray &bytes : QByteArrayList{"a\r\nb\r\n", "a\rb\r",
                                                      "\xef\xbb\xbf"
                                                      "a\nb\n",
                                                      QByteArray("\xff\xfe"
                                                                 "a\0\n\0b\0\n\0",
                                                                 10)})
            QCOMPARE(readImportFile(writeFile("file", bytes)).value(), "a\nb\n");
    }

    void damagedManifestsNeverCrash()
    {
        const QString sample = readFile(sourcePath("tests/samples/two-claims.yaml"));
        forSeeds(500, [&sample](Random &random) {
            const Plan plan =
                planOf(QString(sample).replace(random.below(sample.size()), random.below(6), random.awkwardText()));
            QCOMPARE(plan.isAcceptable(), !plan.preview.isEmpty());
        });
    }

    void experimentsAreJudged()
    {
        const QByteArray start = "{'meta': {'name': 'A', 'framework': 'tensorflow', 'cmd': 'a'}, 'environment': "
                                 "{'image': 'python'}, 'spec': ";
        VERIFY_CONTAINS(importError(start + "{'Boss': {}}}"), "spec.Boss: This framework has no such role");
        VERIFY_CONTAINS(importError(start + "{'Worker': {'resources': 'gpu=1'}}}"), "“gpu=1” is not a resource");
        VERIFY_CONTAINS(importError(start + "\n{'Worker': {},}}"), "line 2, column");
    }

    void flagsOverrideTheRolesOfAnExperiment()
    {
        const Outcome outcome = runGpuperch("submit --dry-run -o json -g 4 --cpu 7 -f "
                                            + sourcePath("tests/samples/submarine-experiment.json"));
        const auto resourcesOf = [&outcome](int item) {
            return valueAt(itemOf(valueAt(outcome.json(), "items"), item), "spec.template.spec.containers.0.resources");
        };
        QCOMPARE(memberOf(valueAt(resourcesOf(1), "limits"), "nvidia.com/gpu"), "4");
        QCOMPARE(resourcesOf(6), (Json{{"requests", Json{{"cpu", "7"}, {"memory", "512M"}}}}));
    }

    void noFlagSilentlyUndoesAnother()
    {
        QCOMPARE(specFromText("a --run-as-uid 1234 --run-as-user")->user, "1234");
        VERIFY_STATUS(runGpuperch("submit a -i a --dry-run -g 1 --extended-resource nvidia.com/gpu=2"), 2);
    }

    void errorsRepeatNoPassword()
    {
        for (const QString login : {"u:hunter/2", "u:12/hunter"}) {
            const Outcome outcome =
                runGpuperch("submit a -i a --dry-run --git-sync source=https://" + login + "@git.example/r.git");
            VERIFY_STATUS(outcome, 2);
            QVERIFY(!outcome.err.contains("hunter"));
        }
        QVERIFY(!planOf("{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {pin: 8392}}")
                     .problems.first()
                     .message.contains("8392"));
    }

    void trainingOutlivesItsEvaluator()
    {
        Job whole{.progress = {JobState::Running}};
        const Job failed{.progress = {JobState::Failed, Reason::ExitCode, "Ended."}};
        k8s::mergeRoleRow(whole, failed, "evaluator");
        QVERIFY(whole.progress == (Progress{JobState::Running, Reason::None, "evaluator: Ended."}));
        k8s::mergeRoleRow(whole, failed, "chief");
        QCOMPARE(whole.progress.state, JobState::Failed);
    }

    void pipelineTemplatesMayBeText()
    {
        const QByteArray metadata =
            "{'outputs': [{'type': 'tensorboard', 'source': 'a:gs://b/c, volume://v/d', "
            "'pod_template_spec': '{\\'spec\\': {\\'serviceAccountName\\': \\'s\\'}, \\'apiVersion\\': \\'v1\\'}'}]}";
        const BoardSpec board = recogniseImport(json(metadata)).value().boards.first();
        QCOMPARE(valueAt(board.podTemplate, "spec.serviceAccountName"), "s");
        QVERIFY(board.sources
                == (QList<BoardSource>{{BoardSource::Bucket, "gs://b/c", {}, "a"},
                                       {BoardSource::TemplateVolume, "v", "d", "Series2"}}));
    }
};

REGISTER_SUITE(ImportersTest);
#include "importerstest.moc"
