#include "models/rules/output/ownoutput.h"

#include "base/json.h"
#include "base/shellwords.h"
#include "k8s/planning/planner.h"
#include "k8s/submit/jobspecfetch.h"
#include "models/formats/flags/submitflags.h"
#include "models/planning/sweep.h"
#include "models/rules/input/logdir.h"
#include "models/rules/output/copies.h"
#include "models/rules/output/pathmentions.h"
#include "models/storage/draftformat.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "yarn/submit/planner.h"

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto oldStamp = "20260101-000000-aaaaaa";
constexpr auto ownStamp = "20260202-000000-bbbbbb";

/// "OLD" stands for an earlier stamp.
JobSpec jobWith(QString flags)
{
    JobSpec spec = specFromText("a -i i --pvc shared:/data " + flags.replace("OLD", oldStamp)).value();
    spec.stamp = ownStamp;
    return spec;
}

JobSpec copyNamed(const QString &name, const JobSpec &source)
{
    JobSpec copy = asCopy(source);
    copy.name = name;
    return copy;
}

/// The directories, variables and command, with "S" for the stamp. Or else the path that is asked about.
QString outcomeOf(const JobSpec &spec, const Storage &storage = {}, const ClusterFacts &facts = {})
{
    auto [own, problems] = withOwnOutput(spec, storage, facts);
    if (const auto asked = std::ranges::find(problems, Problem::Invalid, &Problem::severity); asked != problems.end()) {
        asked->fixes.first().apply(own);
        return "asks about " + own.writes.value(own.writes.size() - 1).replace(oldStamp, "OLD");
    }
    QStringList parts{own.workingDir.isEmpty() ? QString() : "in " + own.workingDir,
                      own.hasBoard ? "logs " + effectiveLogDir(own) : QString(), own.words.join(' ')};
    for (const auto &[name, value] : own.environment)
        parts.insert(parts.size() - 1, name + '=' + value);
    for (qsizetype row = 0; row < own.volumes.size(); ++row)
        parts.prepend(own.volumes[row].kind == Volume::NewClaim ? "claim " + own.claimName(row) : QString());
    parts.removeAll(QString());
    return parts.join(" | ").replace(ownStamp, "S").replace(oldStamp, "OLD");
}

void addCases(const QList<std::array<const char *, 2>> &cases)
{
    QTest::addColumn<QString>("flags");
    QTest::addColumn<QString>("expected");
    for (const auto &[flags, expected] : cases)
        QTest::newRow(flags) << flags << expected;
}

} // namespace

class OwnOutputTest : public QObject
{
    Q_OBJECT

private slots:
    void aCopy_data()
    {
        addCases({
            {"--logdir /data/logs/a -- x", "logs /data/logs/b/S | x"},
            {"--logdir /data/logs/a/OLD -- x", "logs /data/logs/b/S | x"},
            {"--logdir /data/r/x-a/OLD/tb -- --out /data/r/x-a/OLD", "logs /data/r/x-b/S/tb | --out /data/r/x-b/S"},
            {"--logdir /data/r/a/tb -- x", "logs /data/r/b/S/tb | x"},
            {"--logdir /data/r/x/tb -- t.py /data/r/x", "logs /data/r/x-b/S/tb | t.py /data/r/x-b/S"},
            {"--logdir /data -- --out=/data --in=/data/sets", "logs /data/b/S | --out=/data/b/S --in=/data/sets"},
            {"--logdir /data/a -- /data/a/t.py /data/a/checkpoints",
             "logs /data/b/S | /data/a/t.py /data/b/S/checkpoints"},
            {"--logdir /data/g -- t.py /data/g/train.csv --data /data/g",
             "logs /data/g-b/S | t.py /data/g/train.csv --data /data/g"},
            {"--logdir s3://logs -- --save-dir gs://m/x", "logs s3://logs/b/S | --save-dir gs://m/x-b/S"},
            {"-e OUT_DIR=/data/o -e HF_HOME=/data/hf -- x", "OUT_DIR=/data/o-b/S | HF_HOME=/data/hf | x"},
            {"-e 'ARGS=--lr 1 --out /data/o' -- x", "ARGS=--lr 1 --out /data/o-b/S | x"},
            {"-- --model /data/llama --output_dir /data/o --save_steps 5",
             "--model /data/llama --output_dir /data/o-b/S --save_steps 5"},
            {"-- t.py trainer.default_root_dir=/data/o", "t.py trainer.default_root_dir=/data/o-b/S"},
            {"-- t.py --out /tmp/o /data/datasets/x", "t.py --out /tmp/o /data/datasets/x"},
            {"-- t.py --out /data/o --resume /data/o", "t.py --out /data/o-b/S --resume /data/o-b/S"},
            {"-- t.py --out /data/o --init /data/o/first.pt", "t.py --out /data/o-b/S --init /data/o/first.pt"},
            {"-- sh -c 't.py --out /data/o && e.py --load /data/o/best.pt'",
             "sh -c t.py --out /data/o-b/S && e.py --load /data/o-b/S/best.pt"},
            {"-- sh -c 'echo 1 >/data/best.pt 2>&1'", "sh -c echo 1 >/data/b/S/best.pt 2>&1"},
            {"-- sh -c 'D=/data/o; mkdir \"$D\"; echo 1 > \"$D\"/best.pt'",
             "sh -c D=/data/o-b/S; mkdir \"$D\"; echo 1 > \"$D\"/best.pt"},
            {"-- sh -c 'D=/data/o; cat $D/x.csv > $D/best.pt'", "sh -c D=/data/o; cat $D/x.csv > /data/o/b/S/best.pt"},
            {"-- sh -c 't.py --out /data/o/$(date +%s)'", "sh -c t.py --out /data/o-b/S/$(date +%s)"},
            {"-- python -c \"torch.save(load('/data/i.pt'), '/data/o/best.pt')\"",
             "python -c torch.save(load('/data/i.pt'), '/data/o/b/S/best.pt')"},
            {"--working-dir /data/w --logdir /data/w -- sh -c 'echo 1 > best.pt'",
             "in /data/w-b/S | logs /data/w-b/S | sh -c echo 1 > best.pt"},
            {"--working-dir /data/w --logdir tb -- python /opt/t.py",
             "in /data/w-b/S | logs /data/w-b/S/tb | python /opt/t.py"},
            {"--working-dir /data/w --logdir o -- python t.py --out o --data d.csv",
             "in /data/w | logs /data/w/o-b/S | python t.py --out /data/w/o-b/S --data d.csv"},
            {"-- sh -c 'cd /data/w && python t.py --output-dir o'",
             "sh -c cd /data/w && python t.py --output-dir /data/w/o-b/S"},
            {"--working-dir /data/w --tensorboard --reads /data/w -- python t.py",
             "in /data/w | logs /data/logs/b/S | python t.py"},
            {"--working-dir /data/w --writes /data/w -- python t.py --data d.csv --model org/m",
             "in /data/w-b/S | python /data/w/t.py --data /data/w/d.csv --model org/m"},
            {"--working-dir /data/w --writes /data/w -- python -m pkg.t",
             "in /data/w-b/S | PYTHONPATH=/data/w | python -m pkg.t"},
            {"--writes /data/x -- t.py /data/x", "t.py /data/x-b/S"},
            {"--interactive --working-dir /data/w -- jupyter lab /data/x", "in /data/w | jupyter lab /data/x"},
            {"--interactive -- tensorboard --logdir /data/logs", "tensorboard --logdir /data/logs"},
            {"--working-dir /data/w -- python t.py", "asks about /data/w"},
            {"--working-dir /data/w --logdir /data/w -- sh t.sh", "asks about /data/w"},
            {"--pvc home:/workspace -- python t.py --out o", "python t.py --out /workspace/o-b/S"},
            {"--pvc home:/workspace -- python t.py", "asks about /workspace"},
            {"--working-dir /data/w -- sh -c 'wget -O /tmp/d u && python t.py'", "asks about /data/w"},
            {"-- e.py /data/t/OLD/best.pt --out /data/t/OLD/scores", "asks about /data/t/OLD/best.pt"},
            {"-- t.py /data/a", "asks about /data/a"},
            {"-- t.py --base_output_dir /data/o", "t.py --base_output_dir /data/o-b/S"},
            {"-e OUTPUT_BASE=/data/o -- x", "OUTPUT_BASE=/data/o-b/S | x"},
            {"-- t.py --base_dir /data/x", "asks about /data/x"},
            {"-- t.py --model_name /data/m.pt", "asks about /data/m.pt"},
            {"-- t.py --save_config /data/c", "asks about /data/c"},
            {"-- t.py --base_model /data/m --model_name_or_path /data/n",
             "t.py --base_model /data/m --model_name_or_path /data/n"},
            {"-- t.py --ckpt_dir /data/c", "t.py --ckpt_dir /data/c-b/S"},
            {"-- t.py --ckpt_dir /data/llama --output_dir /data/o", "asks about /data/llama"},
            {"-- t.py --ckpt_dir /data/o/c --output_dir /data/o",
             "t.py --ckpt_dir /data/o-b/S/c --output_dir /data/o-b/S"},
            {"-- eval.py --checkpoint-dir /data/c", "asks about /data/c"},
            {"-- t.py --out /data/o --resume /data/o/last.pt", "asks about /data/o/last.pt"},
            {"-v /mnt/x:/output -- x", "asks about /output"},
        });
    }

    void aCopy()
    {
        QFETCH(const QString, flags);
        QFETCH(const QString, expected);
        QCOMPARE(outcomeOf(copyNamed("b", jobWith(flags))), expected);
    }

    void aRun_data()
    {
        addCases({
            {"--tensorboard -- t.py --out /data/o", "logs /data/logs/a-n-2/S | N=2 | t.py --out /data/o/n-2/S"},
            {"--logdir /data/o/tb -- sh -c 'echo > /data/o/best.pt'",
             "logs /data/o/n-2/S/tb | N=2 | sh -c echo > /data/o/n-2/S/best.pt"},
            {"-- t.py --out '/data/o/$N'", "N=2 | t.py --out /data/o/2"},
            {"-- sh -c 'echo > /data/o/$N.pt'", "N=2 | sh -c echo > /data/o/$N.pt"},
            {"--sweep M=1 -- t.py --out '/data/o/$N'", "N=2 | M=1 | t.py --out /data/o/2/n-2-m-1/S"},
            {"--new-pvc size=1Gi,path=/out -- t.py --out /out", "claim pvc-a-n-2-1 | N=2 | t.py --out /out"},
            {"--working-dir /data/w -- python t.py", "asks about /data/w"},
        });
    }

    void aRun()
    {
        QFETCH(const QString, flags);
        QFETCH(const QString, expected);
        QCOMPARE(outcomeOf(runsOf(jobWith("--sweep N=1,2 " + flags)).value().last()), expected);
    }

    void whatIsTypedForACopyMeansWhatItSays()
    {
        JobSpec copy = copyNamed("b", jobWith("--logdir /data/o -- t.py --save /data/o/best.pt"));
        copy.words << "--resume" << "/data/o/best.pt" << "--results" << "/data/mine";
        copy.logDir = "/data/new";
        QCOMPARE(outcomeOf(copy),
                 "logs /data/new | t.py --save /data/new/best.pt --resume /data/o/best.pt --results /data/mine");
    }

    void anOutputThatCannotBeRedirectedIsRefused()
    {
        const Problems problems = withOwnOutput(copyNamed("b", jobWith("--writes /data/fixed -- x")), {}, {}).problems;
        QCOMPARE(worstOf(problems), Problem::Invalid);
        VERIFY_CONTAINS(problems.first().message, "names /data/fixed");
    }

    void aLaunchersOutputMovesToo()
    {
        const QByteArray job =
            "{'apiVersion': 'kubeflow.org/v2beta1', 'kind': 'MPIJob', 'metadata': {'name': 'a', 'namespace': 'n'}, "
            "'spec': {'mpiReplicaSpecs': {'Launcher': {'template': {'spec': {'containers': [{'name': 'l', 'image': "
            "'i', 'command': ['mpirun'], 'args': ['t.py', '--data', '/data/d', '--out', '/data/o']}]}}}, "
            "'Worker': {'template': {'spec': {'volumes': [{'name': 'v', 'nfs': {'server': 's', 'path': '/'}}], "
            "'containers': [{'name': 'w', 'image': 'i', 'volumeMounts': [{'name': 'v', 'mountPath': '/data'}]}]}}}}}}";
        const Plan plan = k8s::planJob(copyNamed("b", k8s::recalledFrom({asObject(parseJson(json(job)))})), {});
        const Json roles = valueAt(parseJson(plan.previewJson.toUtf8()), "items.0.spec.mpiReplicaSpecs");
        QCOMPARE(valueAt(roles, "Launcher.template.spec.containers.0.args"),
                 (JsonArray{"t.py", "--data", "/data/d", "--out", "/data/o-b"}));
        QCOMPARE(valueAt(roles, "Worker.template.spec.initContainers.0.command"),
                 (JsonArray{"mkdir", "-p", "/data/o-b"}));
    }

    void aClaimThatWasMadeForTheOriginalIsNotShared()
    {
        const Storage own{.ownClaims = {{.kind = Volume::NewClaim, .source = "shared"}}};
        const auto copy = [](const QString &flags) { return copyNamed("b", jobWith(flags)); };
        QCOMPARE(outcomeOf(copy("--logdir /data/logs/a/OLD -- x"), own), "claim pvc-b-0 | logs /data/logs/b/S | x");
        QCOMPARE(outcomeOf(copy("-- t.py --out /data/o"), own), "claim pvc-b-0 | t.py --out /data/o");
        QCOMPARE(outcomeOf(copy("-- /data/t.py --out /data/o"), own), "/data/t.py --out /data/o-b/S");
        QCOMPARE(outcomeOf(copy("-- t.py --data /data/d"), own), "asks about /data");
        // It was made with some job, but nothing says that it was this one.
        const ClusterFacts facts{.claims = QList<ClaimFacts>{{.name = "theirs", .wasMadeWithJob = true}}};
        QCOMPARE(outcomeOf(copy("--pvc theirs:/mine -- x"), {}, facts), "asks about /mine");
    }

    void aSavedDraftOfACopyIsStillOne()
    {
        const auto restored = [](const JobSpec &spec) {
            Json saved = SavedDraft{"cluster", spec};
            if (spec.copied == CopySource())
                removeAt(saved, "job.copied");
            JobSpec read = draftFrom(saved).value().spec;
            read.stamp = read.stamp.isEmpty() ? ownStamp : "the one that was saved";
            return outcomeOf(read);
        };
        const QString expected = "logs /data/r/b/S/tb | --out /data/r/b/S";
        JobSpec spec = jobWith("--logdir /data/r/a/tb -- --out /data/r/a");
        QCOMPARE(restored(copyNamed("b", spec)), expected);
        // As it was saved before a draft had the key "copied".
        spec.origin = Origin{"[]", "a", std::exchange(spec.logDir, "/data/r/a/tb-b")};
        spec.name = "b";
        QCOMPARE(restored(spec), expected);
    }

    void aCopyOfAServiceMovesEveryComponentsOutput()
    {
        const Plan first = yarn::planService(
            specFromText("a --workers 1 --parameter-servers 1 --logdir hdfs:///r/a/tb -e OUT=hdfs:///r/a --command -- "
                         "t.py --data /srv/d --save-dir /srv/o")
                .value(),
            {});
        JobSpec copy = copyNamed("b", yarn::specOfService(asObject(parseJson(first.preview.toUtf8()))));
        copy.stamp = ownStamp;
        const QString service = QString(yarn::planService(copy, {}).preview).replace(ownStamp, "S");
        QCOMPARE(service.count("mkdir -p /srv/o-b/S && t.py --data /srv/d --save-dir /srv/o-b/S"), 2);
        QCOMPARE(service.count("\"OUT\": \"hdfs:///r/b/S\""), 2);
        VERIFY_CONTAINS(service, "\"TENSORBOARD_LOG_DIR\": \"hdfs:///r/b/S/tb\"");
    }

    void noTwoCopiesWriteToOnePlaceAndNoInputMoves()
    {
        forSeeds(300, [](Random &random) {
            const auto folder = [&random] {
                return random.oneOf({"/data", "/data/a", "/data/r/a", "/data/r/a/tb", "/data/my x"});
            };
            const QString input = folder() + "/train.csv";
            const QStringList words{"t.py", "--data", input, "--out", folder(), "--save", folder() + "/best.pt"};
            JobSpec original = jobWith("--tensorboard");
            original.logDir = folder();
            original.workingDir = random.flip() ? folder() : QString();
            original.words = random.flip() ? words : QStringList{"sh", "-c", joinShellWords(words)};

            QStringList written;
            JobSpec job = original;
            for (const QString name : {"b", "c", "d"}) {
                const QList<PathMention> mentions = pathMentionsIn(job);
                QCOMPARE(std::ranges::count(mentions, input, &PathMention::path), 1);
                QCOMPARE(std::ranges::count_if(mentions, &PathMention::isWritten), 3);
                for (const QString &earlier : QList(written))
                    QCOMPARE(std::ranges::count_if(
                                 mentions,
                                 [&](const PathMention &each) { return each.isWritten() && each.path == earlier; }),
                             0);
                for (const PathMention &mention : mentions)
                    written += mention.isWritten() ? QStringList{mention.path} : QStringList();
                const OwnOutput own = withOwnOutput(copyNamed(name, job), {}, {});
                QCOMPARE(worstOf(own.problems), Problem::Warning);
                job = own.spec;
            }
        });
    }

    void anyTextIsReadWithinItsBounds()
    {
        forSeeds(500, [](Random &random) {
            QString script;
            for (int count = random.below(14); count > 0; --count)
                script += random.oneOf({" ", "'", "\"", "$(", ")", "\\", ">", "&", "#", "\n", "/data/o", "--out ",
                                        "cd ", "sh -c ", "python -c ", "$D", "D=", "x.pt"});
            JobSpec spec = jobWith("--working-dir /data/w");
            spec.words = QStringList{"sh", "-c", script};
            for (const PathMention &mention : pathMentionsIn(spec))
                QVERIFY(mention.length >= 0 && mention.start + mention.length <= textsOf(spec)[mention.text]->size());
            QCOMPARE(withOwnOutput(copyNamed("b", spec), {}, {}).spec.words.size(), 3);
        });
    }
};

REGISTER_SUITE(OwnOutputTest);

#include "ownoutputtest.moc"
