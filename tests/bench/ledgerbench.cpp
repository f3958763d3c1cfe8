#include "models/usage/periods.h"
#include "models/usage/usagetext.h"
#include "tests/support/sampleledger.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>

using namespace gpuperch;
using namespace gpuperch::test;

// No test: tests/bench/run calls it, and it prints how long reports on a year's ledger take.
class LedgerBenchTest : public QObject
{
    Q_OBJECT

private slots:
    void reportAYear()
    {
        constexpr int podCount = 1'000'000;
        const Period year = periodOfDays({2025, 1, 1}, {2025, 12, 31});
        UsageEvidence evidence{.period = year, .now = year.to, .cluster = {"https://bench", "1"}};
        evidence.prices = GpuPrices::parse("A100: 2.5\ndefault: 1").value();
        QStringList teams;
        for (int number = 0; number < 40; ++number)
            teams.append(QString("team-%1").arg(number));
        Ledger ledger(ledgerPath(), Ledger::Mode::Write);
        const double hours = writeSampleLedger(ledger, evidence.cluster, teams, year, podCount);
        QVERIFY(ledger.status());
        qInfo("%d pods take %lld MB", podCount, QFileInfo(ledgerPath()).size() / 1'000'000);

        for (const char *keys : {"team,owner", "model", "day"}) {
            QList<qint64> times;
            for (int run = 0; run < 5; ++run) {
                QElapsedTimer time;
                time.start();
                const UsageReport report = usageReportOf(evidence, parseUsageKeys(keys).value()).value();
                times.append(time.elapsed());
                QCOMPARE(report.total.jobs, podCount);
                QVERIFY(std::abs(report.total.gpuHours - hours) < 0.01);
            }
            std::ranges::sort(times);
            qInfo("by %s: %lld ms", keys, times[2]);
        }
    }
};

REGISTER_SUITE(LedgerBenchTest);

#include "ledgerbench.moc"
