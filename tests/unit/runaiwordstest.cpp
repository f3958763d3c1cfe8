#include "models/formats/imports/importedfile.h"
#include "models/formats/imports/pastedcommand.h"
#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

class RunaiWordsTest : public QObject
{
    Q_OBJECT

private slots:
    void meansWhatItsPlainSpellingDoes_data()
    {
        QTest::addColumn<QString>("runai");
        QTest::addColumn<QString>("plain");
        const auto row = [](const char *name, const char *runai, const char *plain) {
            QTest::newRow(name) << runai << plain;
        };
        row("training", "training submit a -i py -g 1 -- --epochs 2", "a -i py -g 1 -- --epochs 2");
        row("amounts",
            "training standard submit a -i py --gpu-devices-request 2 --cpu-core-request 4 --cpu-core-limit 8 "
            "--cpu-memory-request 1G "
            "--cpu-memory-limit 2G -c -- fit",
            "a -i py -g 2 --cpu 4 --cpu-limit 8 --memory 1G --memory-limit 2G --command -- fit");
        row("lifetime", "training submit --name-prefix scan -i py --auto-deletion-time-after-completion 2h",
            "--job-name-prefix scan -i py --ttl-after-finish 2h");
        row("variables", "training submit a -i py --environment-variable O=a=b --env-secret T=hub,key=token",
            "a -i py -e O=a=b -e T=SECRET:hub,token");
        row("host path", "training submit a -i py --host-path path=/mnt/c,mount=/c", "a -i py -v /mnt/c:/c:ro");
        row("workspace",
            "workspace submit a -i py -g 1 --gpu-request-type portion --gpu-portion-request 0.25 --preemptible",
            "a -i py --interactive -g 0.25 --preemptible");
        row("port",
            "workspace submit a -i py --gpu-memory-request 4Gi --port "
            "service-type=NodePort,container=6006,external=30600",
            "a -i py --interactive --gpu-memory 4Gi --service-type nodeport --port 30600:6006");
        row("pytorch", "training pytorch submit a -i py --workers 3 -g 2", "a -i py --workers 4 -g 2");
        row("no master", "training tf submit a -i py --workers 4 --no-master",
            "a -i py --workers 4 --framework tensorflow");
        row("submit-dist", "submit-dist pytorch --name a --workers=2 -i py --pvc sets:/data:ro",
            "a -i py --workers 3 --pvc sets:/data:ro");
    }

    void meansWhatItsPlainSpellingDoes()
    {
        QFETCH(const QString, runai);
        QFETCH(const QString, plain);
        const Result<SubmitLine> pasted = parsePastedCommand("# It's a test.\nrunai " + runai);
        QCOMPARE(errorOf(pasted), "");
        QVERIFY(pasted->spec == parsePastedCommand("gpuperch submit " + plain).value().spec);
        const Outcome typed = runGpuperch(
            QString(runai).replace("submit ", "submit --dry-run ").replace("dist pytorch", "dist pytorch --dry-run"));
        VERIFY_STATUS(typed, 0);
        VERIFY_CONTAINS(typed.out, "kind: Job");
    }

    void refusesByNameWhatItCannotDo()
    {
        for (const auto &[line, part] : QList<std::pair<QString, QString>>{
                 {"training mpi submit a -i py --workers 2 --slots-per-worker 4", "MPI"},
                 {"pytorch submit a -i py --workers 2 --master-command lead", "--master-command"},
                 {"training submit a --environment torch-base --compute one-gpu", "--environment"},
                 {"training pytorch logs a -f", "gpuperch logs"}}) {
            VERIFY_CONTAINS(errorOf(recogniseImport("runai " + line)), part);
            const Outcome typed = runGpuperch(line);
            VERIFY_STATUS(typed, 2);
            VERIFY_CONTAINS(typed.err, part);
        }
    }

    void readsASavedScript()
    {
        const Result<ImportedFile> file =
            recogniseImport("#!/bin/bash\n# Don't change this.\nset -e\nexport LR=1\nrunai submit a -i py \\\n  -- "
                            "--lr $LR\n# That's all.\n");
        QCOMPARE(errorOf(file), "");
        QCOMPARE(file->line.spec.words, (QStringList{"--lr", "1"}));
        VERIFY_CONTAINS(errorOf(recogniseImport("runai submit a -i py -- echo “a b”")), "urly");
    }

    void tellsWhatToDoWithAPipeline()
    {
        VERIFY_CONTAINS(errorOf(recogniseImport("from kfp import dsl\n\ndef train():\n    pass\n")),
                        "mlpipeline-ui-metadata.json");
        QCOMPARE(errorOf(recogniseImport(
                     json("{\n  'outputs': [ # one of them\n {'type': 'tensorboard', 'source': 's3://runs/a'}]}"))),
                 "");
    }
};

REGISTER_SUITE(RunaiWordsTest);
#include "runaiwordstest.moc"
