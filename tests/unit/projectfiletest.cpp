#include "models/formats/flags/projectfile.h"

#include "models/formats/flags/submitflags.h"
#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

class ProjectFileTest : public QObject
{
    Q_OBJECT

    static Result<JobSpec> specOf(const QString &yaml, const QString &typed = {})
    {
        const QStringList words = wordsIn(typed);
        const qsizetype separator = words.contains("--") ? words.indexOf("--") : words.size();
        const RunWords given{words.first(separator), words.mid(separator + 1)};
        return withProjectDefaults(yaml, given, !words.value(0, "-").startsWith('-'))
            .and_then(
                [](const RunWords &whole) { return lineFromWords(whole.flags + QStringList{"--"} + whole.command); })
            .map([](const SubmitLine &line) { return line.spec; });
    }

private slots:
    void meansWhatTheFlagsMean_data()
    {
        QTest::addColumn<QString>("yaml");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("flags");
        QTest::newRow("empty") << "# nothing\n" << "-g 1" << "-g 1";
        QTest::newRow("values stay as typed")
            << "cpu: 1.50\nenvironment: [A=1e-3, B=on]" << "" << "--cpu 1.50 -e A=1e-3 -e B=on";
        QTest::newRow("other spellings") << "GPU: 2\n--Time_Limit: 2h\ni: x\nlarge-shm: Yes\nmemory:" << ""
                                         << "-g 2 --time-limit 2h -i x --large-shm";
        QTest::newRow("maps") << "environment: {A: 010}\nsweep:\n  LR: [1e-3, 0.1]" << ""
                              << "-e A=010 --sweep LR=1e-3,0.1";
        QTest::newRow("a flag wins") << "gpu: 1\nname: old\nimage: a" << "new -g2 --image=b" << "new -g 2 -i b";
        QTest::newRow("a switch is turned off") << "large-shm: true" << "--large-shm=false" << "";
        QTest::newRow("a variable wins") << "environment: [A=1, B=2]" << "-e A=3" << "-e B=2 -e A=3";
        QTest::newRow("a typed volume comes first")
            << "volume: /h:/data\npvc: [a:/a, b:/b]" << "--pvc c:/a" << "--pvc c:/a -v /h:/data --pvc b:/b";
        QTest::newRow("a command") << "command: python t.py --note 'a b'" << "" << "-- python t.py --note 'a b'";
        QTest::newRow("a typed command wins") << "command: [python, t.py]" << "-- ls" << "-- ls";
    }

    void meansWhatTheFlagsMean()
    {
        QFETCH(const QString, yaml);
        QFETCH(const QString, typed);
        QFETCH(const QString, flags);
        const Result<JobSpec> spec = specOf(yaml, typed);
        QCOMPARE(errorOf(spec), "");
        QCOMPARE(commandFor(*spec), commandFor(*specFromText(flags)));
    }

    void namesTheCauseOfAMistake_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("gpus: 1") << "Did you mean “gpu”";
        QTest::newRow("gpu: [1, 2]") << "takes one value";
        QTest::newRow("gpu: 1\ngpu: 2") << "gpu";
        QTest::newRow("gpu: 1\ng: 2") << "given twice";
        QTest::newRow("kubeconfig: ./theirs") << "only on the command line";
        QTest::newRow("code: /home") << "only on the command line";
        QTest::newRow("large-shm: maybe") << "true or false";
        QTest::newRow("pvc: nothing") << "pvc: ";
        QTest::newRow("- gpu: 1") << "“flag: value”";
        QTest::newRow("image: {a: b}") << "Give it as IMAGE";
    }

    void namesTheCauseOfAMistake()
    {
        QFETCH(const QString, cause);
        VERIFY_CONTAINS(errorOf(specOf(QTest::currentDataTag())), cause);
    }
};

REGISTER_SUITE(ProjectFileTest);
#include "projectfiletest.moc"
