#include "tests/support/knownjobs.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace gpuperch;
using namespace gpuperch::test;

class LedgerTest : public QObject
{
    Q_OBJECT

    static Json usage(const QString &flags = {}) { return runGpuperch("usage -o json " + flags).json(); }

private slots:
    void monitorsAgreeWithThePodsOwnTimes()
    {
        TestNamespace space;
        space.kubectl("create configmap gpuperch --from-literal 'gpuPrices=A100: 3600 EUR'");
        Process steady(gpuperchPath(), {"monitor", "-A"});
        QVERIFY(steady.comesToSay("Recording"));
        const QString began = QDateTime::currentDateTime().toString(Qt::ISODate);

        QRandomGenerator random(18);
        QProcess killed;
        const auto killAtRandom = [&] {
            if (killed.state() != QProcess::NotRunning && random.bounded(5) > 0)
                return;
            killed.kill();
            killed.waitForFinished();
            killed.start(gpuperchPath(), {"monitor"});
        };
        KnownJobs jobs(space);
        QVERIFY(jobs.run(6, killAtRandom));
        killed.kill();
        killed.waitForFinished();
        VERIFY_STATUS(steady.interrupt(), 0);

        const Json line = valueAt(usage("--by team,owner,model"), "0");
        const double seconds = asDouble(valueAt(line, "gpuHours")) * 3600;
        qInfo("The ledger has %.0f GPU-seconds, and the pods had %.0f.", seconds, jobs.gpuSeconds);
        // The pods of a deleted job leave the list a moment before they end, and a suspension is dated by our clock.
        QVERIFY(std::abs(seconds - jobs.gpuSeconds) <= 6 * jobs.podGpus);
        QCOMPARE(picked(line, {"team", "owner", "model", "jobs", "currency", "estimatedHours"}),
                 (Json{{"team", space.name()},
                       {"owner", "demo-user"},
                       {"model", "A100 80 GB"},
                       {"jobs", 3},
                       {"currency", "EUR"},
                       {"estimatedHours", 0}}));
        QCOMPARE(asDouble(valueAt(line, "cost")), seconds);
        QVERIFY(isNullAt(line, "idleHours") && !isNullAt(line, "medianWaitSeconds"));
        QCOMPARE(usage("--gaps --from " + began), Json::array());
        QCOMPARE(std::ssize(asArray(usage("--gaps"))), 1);
        VERIFY_CONTAINS(runGpuperch("usage").err, "The record begins on");
        QCOMPARE(usage("--month last"), Json::array());

        Json config = parseJson(readFile(qEnvironmentVariable("KUBECONFIG")));
        config["contexts"].push_back({{"name", "twin"}, {"context", valueAt(config, "contexts.0.context")}});
        const Json twins = usage("--contexts twin,test --kubeconfig " + writeFile("two-names", jsonBytes(config)));
        QCOMPARE(twins.size(), 1U);
        QCOMPARE(picked(valueAt(twins, "0"), {"context", "jobs"}), (Json{{"context", "twin"}, {"jobs", 3}}));

        // Somebody who may read neither the cluster's id nor its nodes finds the same accounts.
        space.becomeUserWith(documentedRules());
        QCOMPARE(valueAt(usage("--by team,owner,model"), "0.gpuHours"), valueAt(line, "gpuHours"));
    }

    void aKilledMonitorKeepsWhatItSaw()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run -g 2") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
        const qint64 startedAt =
            QDateTime::fromString(textAt(space.get("pods"), "items.0.status.startTime"), Qt::ISODate)
                .toSecsSinceEpoch();
        QVERIFY(eventually([&] { return QDateTime::currentSecsSinceEpoch() >= startedAt + 3; }));
        const qint64 seenAtLeast = QDateTime::currentSecsSinceEpoch() - startedAt;
        QProcess monitor;
        monitor.start(gpuperchPath(), {"monitor"});
        QVERIFY(eventually([&] { return monitor.readAllStandardError().contains("Recording"); }));
        monitor.kill();
        monitor.waitForFinished();
        const qint64 seenAtMost = QDateTime::currentSecsSinceEpoch() - startedAt;
        // The pod goes on unobserved, and vanishes.
        QVERIFY(eventually([&] { return QDateTime::currentSecsSinceEpoch() >= startedAt + seenAtMost + 3; }));
        VERIFY_STATUS(runGpuperch("delete run"), 0);
        const qint64 seconds = qRound64(asDouble(valueAt(usage(), "0.gpuHours")) * 3600 / 2);
        QVERIFY2(seconds >= seenAtLeast && seconds <= seenAtMost, qPrintable(QString::number(seconds)));
    }

    void namesWhatIsWrong()
    {
        TestNamespace space;
        for (const auto &[flags, cause] : {std::pair{"--from 3/4/2026", "--from: “3/4/2026” could be either"},
                                           {"--month last --since 7d", "in one way"},
                                           {"--to today", "needs --from"},
                                           {"--from 1 Nov", "in quotes"},
                                           {"--by colour", "--by: Hours cannot be grouped by “colour”"}}) {
            const Outcome outcome = runGpuperch(QString("usage ") + flags);
            VERIFY_STATUS(outcome, 2);
            VERIFY_CONTAINS(outcome.err, cause);
        }
        space.kubectl("create configmap gpuperch --from-literal gpuPrices=cheap --from-literal prometheus=no/such:80");
        const Outcome outcome = runGpuperch("usage -o json");
        VERIFY_STATUS(outcome, 1);
        QCOMPARE(outcome.json(), Json::array());
        VERIFY_CONTAINS(outcome.err, "Line 1 of the site default gpuPrices");
        VERIFY_CONTAINS(outcome.err, "The Prometheus at no/such:80 gave no history. It does not exist.");

        space.becomeUserWith("- {apiGroups: [''], resources: [configmaps], verbs: [get]}");
        VERIFY_CONTAINS(runGpuperch("monitor").err, "You may not see the jobs");
    }
};

REGISTER_SUITE(LedgerTest);

#include "ledgertest.moc"
