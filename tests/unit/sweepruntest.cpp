#include "models/formats/flags/submitflags.h"
#include "models/planning/sweep.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/sweepvalues.h"
#include "models/rules/output/ownoutput.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

class SweepRunTest : public QObject
{
    Q_OBJECT

    static Result<QList<JobSpec>> runs(const QString &flags)
    {
        return specFromText("s -i a " + flags).and_then(runsOf);
    }

private slots:
    void makesEveryCombination()
    {
        const QList<JobSpec> made =
            runs("-e LR=9 --sweep 'LR=1e-3, 0.1' --sweep B=8,16 -- --lr '$LR' '--b=${B}' '$LRX'").value();
        QCOMPARE(made.size(), 4);
        QCOMPARE(made[0].name, "s-lr-1e-3-b-8");
        QCOMPARE(made[3].name, "s-lr-0-1-b-16");
        QCOMPARE(made[3].words, QStringList({"--lr", "0.1", "--b=16", "$LRX"}));
        QVERIFY(made[3].environment == QList<Variable>({{"LR", "0.1"}, {"B", "16"}}));
        QCOMPARE(made[3].sweepName, "s");
    }

    void aValueNeverBecomesPartOfAScript()
    {
        const JobSpec run = runs("--sweep 'A=x;reboot,y' --command -- sh -c 'echo $A'").value().first();
        QCOMPARE(run.words.last(), "echo $A");
        QCOMPARE(run.environment.first().value, "x;reboot");
    }

    void aValueReachesWhatNoShellExpands_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QStringList>("words");
        QTest::newRow("file") << "bash train.sh --lr '$LR'" << QStringList{"bash", "train.sh", "--lr", "2"};
        QTest::newRow("its option") << "sh a.sh -c '$LR'" << QStringList{"sh", "a.sh", "-c", "2"};
        QTest::newRow("argument") << "bash -o pipefail -ec 'x $1 $LR' sh '$LR'"
                                  << QStringList{"bash", "-o", "pipefail", "-ec", "x $1 $LR", "sh", "2"};
        QTest::newRow("no shell") << "x --shell bash '${LR}'" << QStringList{"x", "--shell", "bash", "2"};
        QTest::newRow("parentheses") << "sh -c 'x $(LR)'" << QStringList{"sh", "-c", "x ${LR}"};
        QTest::newRow("quoted") << R"(sh -c "x '\$LR' && sh -c 'y \$LR'")"
                                << QStringList{"sh", "-c", R"(x ''"${LR}"'' && sh -c 'y $LR')"};
    }

    void aValueReachesWhatNoShellExpands()
    {
        QFETCH(const QString, flags);
        QFETCH(const QStringList, words);
        const JobSpec run = runs("-e 'TAG=lr$LR' --sweep LR=1,2 --command -- " + flags).value().last();
        QCOMPARE(run.words, words);
        QCOMPARE(run.environment.first().value, "lr2");
    }

    void aCopyOfARunGetsAChangedValueInItsCommandToo()
    {
        const auto changed = [](const QString &words) {
            const JobSpec run = runs("--sweep LR=1,2 -- " + words).value().first();
            JobSpec copy = run;
            copy.environment.first().value = "5";
            return worstOf(followChangedValues(copy, run)) == Problem::Warning ? copy.words.join(' ') : "refused";
        };
        QCOMPARE(changed("--epochs 1 --lr '$LR'"), "--epochs 1 --lr 5");
        QCOMPARE(changed("x 'rate=$LR'"), "x rate=5");
        QCOMPARE(changed("--epochs 1 --rate '$LR'"), "refused");
        QCOMPARE(changed("--config '/c/$LR.yaml'"), "refused");
        QCOMPARE(nameWithValues(runs("--sweep LR=1,2").value().first(), {{"LR", "5"}}), "s-lr-5");

        const JobSpec numbered = runs("--sweep RATE=1,2 --sweep API_KEY=a -- --lr '$RATE'").value().first();
        JobSpec copy = numbered;
        copy.environment.last().value = "5";
        QCOMPARE(worstOf(followChangedValues(copy, numbered)), Problem::Invalid);
    }

    void aSecretValueStaysInItsVariable()
    {
        QCOMPARE(runs("--sweep API_KEY=abc,def -- '$(API_KEY)'").value().first().words, QStringList{"$(API_KEY)"});
    }

    void aSecretValueIsInNoName() { QCOMPARE(runs("--sweep API_KEY=abc,def").value().first().name, "s-run-1"); }

    void eachRunHasItsOwnLogs()
    {
        const QString flags = "-v /mnt:/data --tensorboard --sweep A=1,2 ";
        QCOMPARE(effectiveLogDir(runs(flags + "-- x").value().last()), "/data/logs/s-a-2");
        const JobSpec run =
            withOwnOutput(runs(flags + "--logdir /data/out -- --to /data/out").value().last(), {}, {}).spec;
        QCOMPARE(run.logDir, "/data/out/a-2");
        QCOMPARE(run.words.last(), "/data/out/a-2");
    }

    void refusesWhatIsMistyped()
    {
        VERIFY_CONTAINS(errorOf(runs("--sweep LR=1,,2")), "empty value");
        VERIFY_CONTAINS(errorOf(runs("--sweep LR=1,1")), "same value twice");
        VERIFY_CONTAINS(errorOf(runs("--sweep LR=1 --sweep LR=2")), "swept twice");
        VERIFY_CONTAINS(errorOf(runs("--sweep learning-rate=1,2")), "cannot name a variable");
        VERIFY_CONTAINS(errorOf(runs("--sweep A=1,2,3,4,5 --sweep B=1,2,3,4,5 --sweep C=1,2,3")), "at most 64");
    }

    void namesAreAlwaysDistinctAndValid()
    {
        forSeeds(300, [](Random &random) {
            QStringList values{"0.1", "0-1"};
            for (int count = random.below(4); count > 0; --count)
                values.append('v' + random.awkwardText().remove(',') + QString::number(count));
            values.remove(0, random.below(2));
            QSet<QString> names;
            for (const JobSpec &run :
                 runsOf({.name = "s", .sweep = {{"A", values.join(',')}}}).value_or(QList<JobSpec>())) {
                QVERIFY2(run.name.contains(QRegularExpression("\\As-[a-z0-9-]{0,47}[a-z0-9]\\z")),
                         qUtf8Printable(run.name));
                QVERIFY(isNameOfRun(run.name, "s", run.environment));
                names.insert(run.name);
            }
            QCOMPARE(names.size(), values.size());
        });
    }
};

REGISTER_SUITE(SweepRunTest);
#include "sweepruntest.moc"
