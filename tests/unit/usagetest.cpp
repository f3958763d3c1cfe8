#include "models/usage/periods.h"
#include "models/usage/usagetext.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QTemporaryDir>

using namespace gpuperch;
using namespace gpuperch::test;

class UsageTest : public QObject
{
    Q_OBJECT

    static constexpr qint64 hour = 3600;
    std::optional<QTemporaryDir> m_folder;
    const ClusterIdentity m_cluster{"https://one", "1"};
    const QDate m_today{2026, 12, 15};

    /// Hours after the start of November 2026.
    static qint64 at(double hours)
    {
        return QDate(2026, 11, 1).startOfDay().toSecsSinceEpoch() + qRound64(hours * hour);
    }
    static PodUse pod(const QString &name, double from, double to, double gpus = 1)
    {
        return {.team = "a", .pod = name, .job = name.section('-', 0, 0), .period = {at(from), at(to)}, .gpus = gpus};
    }
    [[nodiscard]] QString path() const { return m_folder->filePath("usage.sqlite"); }
    void store(const LedgerEntry &entry) const
    {
        Ledger ledger(path(), Ledger::Mode::Write);
        ledger.write(entry);
        QCOMPARE(errorOf(ledger.status()), "");
    }
    [[nodiscard]] UsageEvidence november(const QList<Job> &jobs = {}) const
    {
        UsageEvidence evidence{
            .period = periodOfDays({2026, 11, 1}, {2026, 11, 30}), .now = at(1000), .cluster = m_cluster};
        for (const Job &job : jobs)
            evidence.jobs.append(std::make_shared<Job>(job));
        return evidence;
    }
    [[nodiscard]] UsageReport reportOn(const UsageEvidence &evidence,
                                       const QList<UsageKey> &keys = {UsageKey::Team}) const
    {
        return usageReportOf(evidence, keys, path()).value();
    }

private slots:
    // Its days are not those of UTC, by which the ledger is divided.
    void initTestCase() { qputenv("TZ", "IST-5:30"); }
    void init() { m_folder.emplace(); }

    void readsDatesAsPeopleWriteThem()
    {
        const auto read = [this](const QString &text) {
            const Result<Period> period = parseCalendarPeriod(text, m_today);
            return period ? periodText(*period) : period.error().message;
        };
        for (const char *text : {"2026-11-30", " 2026/11/30 ", "20261130", "30.11.2026", "30/11/2026", "11/30/2026",
                                 "30 Nov 2026", "30-NOV-2026", "November 30th, 2026", "30th of november", "nov 30"})
            QCOMPARE(read(text), "30 Nov 2026");
        QCOMPARE(read("3.4.2026"), "3 Apr 2026");
        QCOMPARE(read("20 Dec"), "20 Dec 2025");
        QCOMPARE(read("Yesterday"), "14 Dec 2026");
        VERIFY_CONTAINS(read("3/4/2026"), "Write 2026-04-03 or 2026-03-04");
        for (const char *text : {"", "soon", "2026", "31 Nov 2026", "30/11/26", "2026-13-01", "Nov Dec", "ju",
                                 "2026-11 09:00", "2026-11-30 25:00", "0/0/2026"})
            VERIFY_CONTAINS(read(text), "is not a date");
        QCOMPARE(parseCalendarPeriod("1 Nov 9:30", m_today)->from, at(9.5));
        QCOMPARE(parseCalendarPeriod("2026-11-01T09:30:00", m_today)->to, at(9.5));
        QCOMPARE(parseCalendarPeriod("1970-01-02T02:00:00+02:00", m_today)->from, 24 * hour);
        for (const char *text : {"2026-11", "11/2026", "Nov 2026", "november", "last", "Last month"})
            QCOMPARE(periodText(parseMonth(text, m_today).value()), "1 Nov 2026 to 30 Nov 2026");
        VERIFY_CONTAINS(errorOf(parseMonth("2026-11-01", m_today)), "is not a month");
        VERIFY_CONTAINS(errorOf(reportPeriodOf(at(2), at(1), at(3))), "ends before it begins");
        VERIFY_CONTAINS(errorOf(reportPeriodOf(at(4), at(5), at(3))), "in the future");

        QRandomGenerator random(18);
        for (int round = 0; round < 300; ++round) {
            const QDate day = m_today.addDays(-random.bounded(4000));
            for (const char *format : {"yyyy-M-d", "d.M.yyyy", "dd MMM yyyy", "MMMM d, yyyy"})
                QCOMPARE(parseCalendarPeriod(day.toString(format), m_today).value(), periodOfDays(day, day));
        }
    }

    void readsPrices()
    {
        const GpuPrices prices =
            GpuPrices::parse("# An hour\r\nNVIDIA-A100-SXM4-80GB: 3,50 EUR\r\n\r\n'a100' = 2/h\nDefault: .5\nT4: 0")
                .value();
        QCOMPARE(prices.currency(), "EUR");
        QCOMPARE(prices.priceOf("A100 80 GB"), 3.5);
        QCOMPARE(prices.priceOf("A100 40 GB"), 2);
        QCOMPARE(prices.priceOf("A10"), 0.5);
        QCOMPARE(prices.priceOf("T4"), 0);
        QVERIFY(!prices.priceOf(""));
        QCOMPARE(GpuPrices::parse("default: $2")->priceOf(""), 2);
        QVERIFY(!GpuPrices::parse("A100: 2")->priceOf("H100"));
        for (const auto &[text, cause] : {std::pair{"A100 2.50", "like “A100: 2.50”"},
                                          {"A100: -1", "like “A100: 2.50”"},
                                          {"A100: nan", "like “A100: 2.50”"},
                                          {"A100: 1,200", "thousands or decimals"},
                                          {"A100: 1\na100: 2", "Line 2"},
                                          {"currency: EUR\nA100: $2", "one currency"}})
            VERIFY_CONTAINS(errorOf(GpuPrices::parse(text)), cause);
    }

    void countsOnlyTimeOnANodeWithoutALedger()
    {
        const auto lineOf = [this](const Job &job) { return reportOn(november({job})).lines.value(0); };
        // It waits 3 hours, and then has a node for 3.
        Job job{.gpus = 4,
                .replicas = {{.gpus = 4, .startedAt = at(4), .endedAt = at(7)}},
                .createdAt = at(1),
                .finishedAt = at(7),
                .past = {.startedAt = at(1)}};
        QCOMPARE(lineOf(job).gpuHours, 12);
        QCOMPARE(lineOf(job).medianWait, 3 * hour);
        // YARN gives no container's end, and counts by queue.
        job.replicas.first().endedAt = 0;
        job.replicas.first().progress = {JobState::Succeeded};
        job.queue = "research";
        QCOMPARE(lineOf(job).gpuHours, 12);
        QCOMPARE(lineOf(job).team, "research");
        // A pod that outlasts the record of a suspension is counted once.
        job.past.intervals = {{at(2), at(3), 4}, {at(4), at(6), 4}};
        QCOMPARE(lineOf(job).gpuHours, 16);
        QCOMPARE(lineOf(job).medianWait, hour);
        job.past.unrecordedTo = at(4);
        QCOMPARE(lineOf(job).unknownHoursAtMost, 8);
        QVERIFY(!lineOf(job).medianWait);
        QVERIFY(!QFile::exists(path()));
    }

    void countsWhatSeveralSourcesKnowOnce()
    {
        // Its two pods were suspended, and a third has run since.
        const Job job{.id = "train",
                      .name = "train",
                      .nameSpace = "a",
                      .kind = "Job",
                      .gpus = 2,
                      .owner = "ada",
                      .replicas = {{.name = "train-c", .gpus = 1, .startedAt = at(20), .endedAt = at(50)}},
                      .past = {.intervals = {{at(1), at(3), 1}, {at(1), at(3), 1}}}};
        store({m_cluster, {pod("train-a", 1, 2), pod("train-c", 20, 30), pod("gone-a", 5, 6)}});
        store({m_cluster, podUsesOf(job)});
        UsageEvidence evidence = november({job});
        QCOMPARE(reportOn(evidence).total.gpuHours, 35);
        QCOMPARE(reportOn(november()).total.gpuHours, 35);

        evidence.history.pods = {pod("train-a", 1, 2.9), pod("train-b", 1, 2.9), pod("train-c", 20, 50),
                                 pod("gone-a", 5, 30), pod("unseen-a", 7, 8)};
        for (PodUse &use : evidence.history.pods) {
            use.job = "a/" + use.job + "/0";
            --use.period.from;
        }
        const UsageLine total = reportOn(evidence).total;
        QVERIFY2(std::abs(total.gpuHours - 60) < 0.001, qPrintable(QString::number(total.gpuHours)));
        QCOMPARE(total.jobs, 3);
    }

    void aSuspendedJobThatWasDeletedCountsOnceBesideItsSamples()
    {
        store({m_cluster, podUsesOf({.id = "uid", .nameSpace = "a", .past = {.intervals = {{at(1), at(3), 1}}}})});
        UsageEvidence evidence = november();
        evidence.history.pods = {pod("train-a", 1, 2.99), pod("other-a", 1, 9)};
        for (PodUse &use : evidence.history.pods)
            use.job = "a/" + use.job + "/0";
        const UsageLine total = reportOn(evidence).total;
        QCOMPARE(total.gpuHours, 10);
        QCOMPARE(total.jobs, 2);
    }

    void aSampleGoesToItsOwnPodAndOwner()
    {
        const Job namesake{.id = "uid", .name = "bert", .nameSpace = "a", .kind = "PyTorchJob", .owner = "ada"};
        store({m_cluster, {pod("late-a", 7, 8)}});
        UsageEvidence evidence = november({namesake});
        // The second one's node has a clock that is behind.
        evidence.history.pods = {pod("bert-large-a", 1, 3), pod("late-a", 6.99, 12)};
        evidence.history.pods[0].job = "a/bert-large/0";
        for (PodUse &use : evidence.history.pods)
            use.owner = "bo";
        const UsageReport report = reportOn(evidence, {UsageKey::Owner});
        QCOMPARE(report.total.gpuHours, 7);
        QCOMPARE(report.lines.size(), 1);
    }

    void aPodThatOutlivesItsJobGoesOnCounting()
    {
        const Job job{.progress = {JobState::Failed},
                      .replicas = {{.name = "worker", .progress = {JobState::Running}, .gpus = 1, .startedAt = at(1)}},
                      .finishedAt = at(2)};
        QCOMPARE(podUsesOf(job).value(0).period, (Period{at(1), 0}));
    }

    void doubtsOnlyWhatNobodyObserved()
    {
        const Job podless{.id = "old", .nameSpace = "a", .gpus = 2, .createdAt = at(0), .finishedAt = at(10)};
        const Job evicted{
            .id = "low", .nameSpace = "b", .gpus = 1, .createdAt = at(0), .past = {.unrecordedTo = at(10)}};
        const UsageEvidence evidence = november({podless, evicted});
        QCOMPARE(reportOn(evidence).total.estimatedHours, 20);
        QCOMPARE(reportOn(evidence).total.unknownHoursAtMost, 10);
        VERIFY_CONTAINS(unobservedText(reportOn(evidence)), "There is no record of this period.");

        store({.cluster = m_cluster,
               .ended = {pod("old-a", 3, 6, 2)},
               .observations = {{"", {at(0), at(6)}}, {"b", {at(5), at(9)}}, {"", {at(24), at(2000)}}}});
        const UsageReport report = reportOn(evidence);
        QCOMPARE(report.lines[0].gpuHours, 14);
        QCOMPARE(report.lines[0].estimatedHours, 8);
        QCOMPARE(report.lines[1].unknownHoursAtMost, 1);
        QCOMPARE(report.lines[1].unobservedHours, 15);
        QCOMPARE(report.days[0].unobservedHours, 18);
        VERIFY_CONTAINS(unobservedText(report), "1 Nov 2026 06:00 to 2 Nov 2026 00:00");
    }

    void groupsAndPrices()
    {
        QList<PodUse> pods{pod("one-a", -5, 30, 2), pod("two-a", 700, 800), pod("three-a", 1, 2)};
        pods[0].model = "A100 80 GB";
        pods[0].waited = 50;
        pods[1].model = "T4";
        pods[1].team = "b";
        pods[1].waited = 10;
        pods[2].waited = 30;
        pods[2].activity = {{pods[2].period, 900, 1800}};
        store({m_cluster, pods});
        UsageEvidence evidence = november();
        evidence.prices = GpuPrices::parse("A100: 2.5\nT4: 0.5").value();
        const UsageReport report = reportOn(evidence, {UsageKey::Model});
        const double inNovember = static_cast<double>(evidence.period.to - at(700)) / hour;
        QCOMPARE(report.total.cost, 150 + inNovember / 2);
        QCOMPARE(report.total.medianWait, 20);
        QCOMPARE(report.total.longestWait, 30);
        VERIFY_CONTAINS(unpricedText(report), "leaves out 1.00 GPU-hours");
        const Json unknown = usageJson(report, report.lines[0]);
        QVERIFY(isNullAt(unknown, "cost"));
        QCOMPARE(picked(unknown, {"model", "busyHours", "idleHours", "unmeasuredHours"}),
                 (Json{{"model", ""}, {"busyHours", 0.25}, {"idleHours", 0.5}, {"unmeasuredHours", 0.25}}));
        QVERIFY(isNullAt(usageJson(report, report.lines[1]), "idleHours"));

        evidence.team = "a";
        const QList<UsageLine> days = reportOn(evidence, {UsageKey::Day}).lines;
        QCOMPARE(days.size(), 2);
        QCOMPARE(days[0].jobs, 2);
        QCOMPARE(days[0].gpuHours + days[1].gpuHours, 61);
    }

    void keepsClustersApartAndContextsTogether()
    {
        store({m_cluster, {pod("one-a", 0, 1)}});
        store({{"https://vpn", "1"}, {pod("one-a", 0, 1), pod("two-a", 0, 2)}});
        store({{"https://vpn", ""}, {pod("two-a", 0, 1), pod("three-a", 0, 4)}});
        store({{"https://one", "2"}, {pod("one-a", 0, 8)}});
        const auto hoursOf = [this](const ClusterIdentity &cluster) {
            UsageEvidence evidence = november();
            evidence.cluster = cluster;
            return reportOn(evidence).total.gpuHours;
        };
        QCOMPARE(hoursOf(m_cluster), 7);
        QCOMPARE(hoursOf({"https://vpn", ""}), 7);
        QCOMPARE(hoursOf({"https://new", "1"}), 7);
        QCOMPARE(hoursOf({"https://one", "2"}), 8);
        QCOMPARE(hoursOf({"https://other", ""}), 0);
    }

    void leavesALaterOrDamagedLedgerAlone()
    {
        store({m_cluster, {pod("one-a", 0, 1)}});
        QCOMPARE(QFile::permissions(path()) & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
        QByteArray bytes = readFile(path());
        // The last byte of the header's user_version.
        bytes[63] = 2;
        for (const auto &[content, cause] :
             {std::pair{bytes, "a later release"}, {QByteArray(5000, 'x'), "is damaged"}}) {
            writeFile(path(), content);
            Ledger(path(), Ledger::Mode::Write).write({m_cluster, {pod("two-a", 0, 1)}});
            const UsageReport report =
                reportOn(november({{.replicas = {{.gpus = 3, .startedAt = at(1), .endedAt = at(2)}}}}));
            VERIFY_CONTAINS(report.faults.value(0).message, cause);
            QCOMPARE(report.total.gpuHours, 3);
            QCOMPARE(readFile(path()), content);
        }
    }

    void theCsvIsSafeInASpreadsheet()
    {
        PodUse use = pod("one-a", 0, 1, 2);
        use.team = "+team";
        use.owner = "=cmd|\"x\"";
        use.model = " @model";
        store({m_cluster, {use}, {}, 0, {{"", {at(0), at(2000)}}}});
        UsageEvidence evidence = november();
        evidence.prices = GpuPrices::parse("currency: =1+1\ndefault: 2").value();
        const QList<UsageKey> keys{UsageKey::Team, UsageKey::Owner, UsageKey::Model};
        QCOMPARE(usageCsv(keys, {reportOn(evidence, keys)}, {"-context"}).split('\n').value(1),
                 "\"'-context\",\"'+team\",\"'=cmd|\"\"x\"\"\",\"' "
                 "@model\",1,2.00,0.00,0,0.00,,,2.00,,,0.00,0.00,4.00,\"'=1+1\"\r");
        QVERIFY(usageCsv(keys.first(2), {})
                    .sliced(3)
                    .startsWith(
                        "team,owner,jobs,gpu_hours,of_which_estimated,jobs_with_unknown_hours,unknown_hours_at_most,"));
    }
};

REGISTER_SUITE(UsageTest);

#include "usagetest.moc"
