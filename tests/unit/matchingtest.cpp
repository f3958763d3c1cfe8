#include "base/matching.h"

#include "base/csv.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class MatchingTest : public QObject
{
    Q_OBJECT

private slots:
    void aFewLooseLettersFindAText()
    {
        const auto score = [](const QString &query, const QString &text) {
            return looseMatchScore(wordsOfQuery(query), text);
        };
        QVERIFY(score("rslr", "resnet-lr-3e4"));
        QVERIFY(score(" DARK  app", "Appearance: Dark"));
        QVERIFY(!score("lrs", "resnet-lr"));
        QVERIFY(!score("resnet x", "resnet-lr"));
        QVERIFY(score("vol", "Volumes") > score("vol", "New Volume"));
        QVERIFY(score("vol", "New Volume") > score("vol", "convolution"));
        QVERIFY(score("vol", "convolution") > score("vol", "vit-old-large"));
        QVERIFY(score("nwj", "New Job") > score("nwj", "unwrap-major"));
    }

    void numbersSortByTheirValue()
    {
        QStringList names{"run-10", "Run-9", "run-009b", "run", "10 of 12", "2 of 12", "run-99999999999999999999"};
        std::ranges::sort(
            names, [](const QString &left, const QString &right) { return std::is_lt(compareNaturally(left, right)); });
        QCOMPARE(names.join(' '), "2 of 12 10 of 12 run Run-9 run-009b run-10 run-99999999999999999999");
    }

    // The job list searches its rows by this order, and would lose one if it contradicted itself.
    void theNaturalOrderIsConsistent()
    {
        forSeeds(3000, [](Random &random) {
            std::array<QString, 3> texts;
            for (QString &text : texts) {
                for (int length = random.below(5); length > 0; --length)
                    text += random.oneOf({"0", "1", "9", "a", "A", "-", "_", ":"});
            }
            const auto &[first, second, third] = texts;
            QVERIFY(compareNaturally(first, second) == (0 <=> compareNaturally(second, first)));
            if (std::is_lteq(compareNaturally(first, second)) && std::is_lteq(compareNaturally(second, third)))
                QVERIFY(std::is_lteq(compareNaturally(first, third)));
        });
    }

    void aCopiedRowHoldsNoFormulaAndKeepsItsCells()
    {
        QCOMPARE(clipboardLine({"=1+1", "a\tb\nc", "-0.5", "\"x"}), "'=1+1\ta b c\t-0.5\t\"\"\"x\"");
    }
};

REGISTER_SUITE(MatchingTest);
#include "matchingtest.moc"
