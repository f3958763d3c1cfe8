#include "tests/support/knownjobs.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

/// Needs the servers of prometheus.sh. No ledger is kept, so all that is reported of deleted jobs is theirs.
class PrometheusTest : public QObject
{
    Q_OBJECT

    static void name(const TestNamespace &space, const QString &server)
    {
        space.kubectl("delete configmap gpuperch");
        space.kubectl("create configmap gpuperch --from-literal prometheus=monitoring/" + server);
    }
    static Json usage(const QString &flags) { return runGpuperch("usage -o json " + flags).json(); }
    static bool isScraping() { return runGpuperch("usage --since 5s").err.contains("The history comes from"); }

private slots:
    void agreesWithThePodsOwnTimes()
    {
        TestNamespace space;
        // Its request keeps the pods' metrics from being empty.
        VERIFY_STATUS(runGpuperch(QString("submit cores -g 0 --cpu 0.01") + sleeper), 0);
        for (const char *server : {"plain:9091", "tuned:9090"}) {
            name(space, server);
            QVERIFY(eventually(isScraping, 500));
        }
        const QString since = "--from " + QDateTime::currentDateTime().toString(Qt::ISODate);
        KnownJobs jobs(space);
        QVERIFY(jobs.run(20, [] {}));
        for (const auto &[server, owner] : {std::pair{"tuned:9090", "demo-user"}, {"plain:9091", ""}}) {
            name(space, server);
            const Json lines = usage(since + " --by team,owner,model");
            const Json line = valueAt(lines, "0");
            const double seconds = asDouble(valueAt(line, "gpuHours")) * 3600;
            qInfo("%s has %.0f GPU-seconds, and the pods had %.0f.", server, seconds, jobs.gpuSeconds);
            // A scrape every 2 seconds, and times in whole seconds.
            QVERIFY(std::abs(seconds - jobs.gpuSeconds) <= 3 * jobs.podGpus);
            QCOMPARE(lines.size(), 1U);
            QCOMPARE(picked(line, {"team", "owner", "model", "jobs", "unobservedHours"}),
                     (Json{{"team", space.name()},
                           {"owner", owner},
                           {"model", "A100 80 GB"},
                           {"jobs", 3},
                           {"unobservedHours", 0}}));
            QVERIFY(!isNullAt(line, "medianWaitSeconds"));
        }

        space.becomeUserWith(documentedRules());
        const Outcome refused = runGpuperch("usage");
        VERIFY_STATUS(refused, 0);
        VERIFY_CONTAINS(refused.err, "You may not reach it");
    }

    void countsAJobThatEverySourceKnowsOnce()
    {
        const TestNamespace space;
        Process monitor(gpuperchPath(), {"monitor"});
        QVERIFY(monitor.comesToSay("Recording"));
        VERIFY_STATUS(runGpuperch(QString("submit run -g 2") + sleeper), 0);
        QVERIFY(eventually([] { return asDouble(valueAt(usage({}), "0.gpuHours")) * 3600 > 30; }, 500));
        VERIFY_STATUS(runGpuperch("suspend run"), 0);
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }));
        VERIFY_STATUS(monitor.interrupt(), 0);
        const double alone = asDouble(valueAt(usage({}), "0.gpuHours"));
        name(space, "plain:9091");
        for (const bool isDeleted : {false, true}) {
            const Json lines = usage("--since 1h");
            QCOMPARE(lines.size(), 1U);
            QCOMPARE(valueAt(lines, "0.jobs"), 1);
            QVERIFY(std::abs(asDouble(valueAt(lines, "0.gpuHours")) - alone) * 3600 <= 2 * 3);
            VERIFY_STATUS(runGpuperch("delete run"), isDeleted ? 1 : 0);
        }
    }

    void readsAYearDespiteRetentionGapsAndLimits()
    {
        const TestNamespace space;
        space.kubectl("create namespace past");
        space.kubectl("-n past create configmap gpuperch --from-literal prometheus=monitoring/plain:9091");
        const Outcome outcome = runGpuperch("usage -n past --since 365d --by model -o json --verbose");
        VERIFY_STATUS(outcome, 0);
        // The server refused a whole day's samples.
        VERIFY_CONTAINS(outcome.err, " 422");
        const Json line = valueAt(outcome.json(), "0");
        qInfo("%s", jsonBytes(line).constData());
        QCOMPARE(picked(line, {"model", "jobs"}), (Json{{"model", "T4"}, {"jobs", 3}}));
        // Backfilled series lack the marks that end them, and so each lingers for five minutes.
        for (const auto &[figure, hours] :
             {std::pair{"gpuHours", 2 * 39 + 4 + 4 * 10}, {"idleHours", 16}, {"busyHours", 2 * 35 - 16}})
            QVERIFY2(std::abs(asDouble(valueAt(line, figure)) - hours) < 0.4, figure);

        const Json gaps = usage("-n past --since 365d --gaps");
        QVERIFY(asDouble(valueAt(gaps, "0.hours")) > 340 * 24);
        QVERIFY(std::abs(asDouble(valueAt(gaps, "1.hours")) - 4) < 0.2);
    }
};

REGISTER_SUITE(PrometheusTest);

#include "prometheustest.moc"
