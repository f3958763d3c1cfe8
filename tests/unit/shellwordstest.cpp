#include "base/shellwords.h"

#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QStringList randomWords(Random &random)
{
    QStringList words;
    for (int count = 1 + random.below(4); count > 0; --count)
        words.append(random.awkwardText());
    return words;
}

} // namespace

class ShellWordsTest : public QObject
{
    Q_OBJECT

private slots:
    void splitsAsAShellDoes()
    {
        QCOMPARE(wordsIn("a 'b c' \"d \\\"e\\\"\" f\\ g ''"), (QStringList{"a", "b c", "d \"e\"", "f g", ""}));
        QCOMPARE(wordsIn("a \\\n  b \\\r\n  c\r\n"), (QStringList{"a", "b", "c"}));
        VERIFY_CONTAINS(errorOf(splitShellWords("echo 'oops")), "never closed");
    }

    void usesAShellOnlyWhereOneIsNeeded()
    {
        QCOMPARE(*commandFromText("python train.py --lr=3e-4 'a $b'"),
                 (QStringList{"python", "train.py", "--lr=3e-4", "a $b"}));
        for (const QString text : {"a && b", "a | b", "echo $HOME", "echo \"$HOME\"", "A=1 run", "ls *.py", "a\nb"})
            QCOMPARE(*commandFromText(text), (QStringList{"sh", "-c", stopTrap + text}));
    }

    void wordsSurviveBeingShownAndTyped()
    {
        forSeeds(2000, [](Random &random) {
            const QStringList words = randomWords(random);
            QCOMPARE(wordsIn(joinShellWords(words)), words);
            QCOMPARE(*commandFromText(commandToText(words)), words);
        });
    }

    void aRealShellReadsJoinedWordsBack()
    {
        forSeeds(50, [](Random &random) {
            const QStringList words = randomWords(random);
            const Outcome printed = Process("sh", {"-c", "printf '%s\\1' " + joinShellWords(words)}).finish();
            QCOMPARE(printed.out, words.join('\1') + '\1');
        });
    }
};

REGISTER_SUITE(ShellWordsTest);
#include "shellwordstest.moc"
