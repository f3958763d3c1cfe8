#include "base/duration.h"
#include "base/quantity.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class AmountsTest : public QObject
{
    Q_OBJECT

private slots:
    void readsQuantities_data()
    {
        QTest::addColumn<qint64>("thousandths");
        const QList<std::pair<const char *, qint64>> rows{
            {"0", 0},
            {"500m", 500},
            {".5", 500},
            {"1.", 1000},
            {"+2", 2000},
            {"-2", -2000},
            {"1n", 1},
            {"2G", 2'000'000'000'000},
            {"2e9", 2'000'000'000'000},
            {"1E3", 1'000'000},
            {"2Gi", 2'147'483'648'000},
            {"1.1Gi", 1'181'116'006'400},
            {"1181116006400m", 1'181'116'006'400},
            {"1E", std::numeric_limits<qint64>::max()},
        };
        for (const auto &[text, thousandths] : rows)
            QTest::newRow(text) << thousandths;
    }

    void readsQuantities()
    {
        QFETCH(const qint64, thousandths);
        QCOMPARE(Quantity::parse(QString(QTest::currentDataTag())), Quantity{thousandths});
    }

    void refusesOtherText()
    {
        for (const QString text : {"", "Gi", "1K", "1gi", "1GB", "1 Gi", "1,5", "1.2.3", "1e", "1e 3", "1 ", "٣"})
            QVERIFY2(!Quantity::parse(text), qUtf8Printable(text));
    }

    void aUnitIsItsFactor()
    {
        forSeeds(500, [](Random &random) {
            const qint64 count = random.below(1'000'000);
            const auto parsed = [](qint64 number, const char *unit) {
                return Quantity::parse(QString::number(number) + unit).value().thousandths;
            };
            QCOMPARE(parsed(count, "Gi"), parsed(count * 1024, "Mi"));
            QCOMPARE(parsed(count, "k"), parsed(count, "e3"));
            QCOMPARE(parsed(count, "m"), count);
        });
    }

    void readsDurations()
    {
        using namespace std::chrono_literals;
        QCOMPARE(parseDuration("90m"), 5400s);
        QCOMPARE(parseDuration("1H 30m"), 5400s);
        QCOMPARE(parseDuration("1.5 h"), 5400s);
        QCOMPARE(parseDuration("2d"), 48h);
        for (const QString text : {"", "90", "h", "-1h", "1h30", "1w"})
            QVERIFY2(!parseDuration(text), qUtf8Printable(text));
        QCOMPARE(durationText(-3s), "0 s");
        QCOMPARE(durationText(2h + 4min), "2 h 04 m");
        QCOMPARE(durationText(76h), "3 d 4 h");
    }
};

REGISTER_SUITE(AmountsTest);
#include "amountstest.moc"
