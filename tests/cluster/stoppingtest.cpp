#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/roles.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

/// What outlasts the suspension, deletion or time limit of a job: its log, its GPU-hours and its claims.
class StoppingTest : public QObject
{
    Q_OBJECT

    static QString talker()
    {
        return shellScript + QString("'trap \"echo saved; exit\" TERM; seq 3000; sleep 999 & wait'");
    }

    static bool comesToPrint(const QString &job, int times)
    {
        return eventually([&] { return runGpuperch("logs " + job).out.count("3000\n") == times; }, 200);
    }

    static Json usage() { return valueAt(runGpuperch("usage -o json").json(), "0"); }

private slots:
    void theWholeLogOutlastsSuspensionsAndDeletion()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        QString attempt;
        for (int line = 1; line <= 3000; ++line)
            attempt += QString::number(line) + '\n';
        const QString stopped = attempt + "saved\n";
        VERIFY_STATUS(runGpuperch("submit run" + talker()), 0);
        QVERIFY(comesToPrint("run", 1));
        VERIFY_STATUS(runGpuperch("suspend run"), 0);
        QCOMPARE(runGpuperch("logs run").out, stopped);
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 200));
        QCOMPARE(runGpuperch("logs run").out, stopped);

        Process follower(gpuperchPath(), {"logs", "-f", "--tail", "1", "run"});
        QCOMPARE(follower.nextLine(), "saved");
        VERIFY_STATUS(runGpuperch("resume run"), 0);
        QVERIFY(comesToPrint("run", 2));
        QCOMPARE(runGpuperch("logs run").out, stopped + attempt);
        QCOMPARE(runGpuperch("logs run --tail 2").out, "2999\n3000\n");
        VERIFY_STATUS(runGpuperch("suspend run"), 0);
        VERIFY_STATUS(runGpuperch("delete run"), 0);
        QVERIFY(follower.finish().out.endsWith("3000\nsaved\n"));
        QCOMPARE(runGpuperch("logs run").out, stopped + stopped);
        QCOMPARE(runGpuperch("history run").out, "Deleted.\n" + stopped + stopped);

        VERIFY_STATUS(runGpuperch(QString("submit run") + shellScript + "'echo another'"), 0);
        QCOMPARE(runGpuperch("logs -f run").out, "another\n");
    }

    void everyPodIsKept()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("submit pair --workers 2" + talker()), 0);
        QVERIFY(comesToPrint("pair", 2));
        VERIFY_STATUS(runGpuperch("delete pair"), 0);
        const QString merged = runGpuperch("logs pair").out;
        QCOMPARE(merged.count("[worker-0] "), 3001);
        QCOMPARE(merged.count("[worker-1] "), 3001);
        QCOMPARE(runGpuperch("logs pair --pod worker-1 --tail 2").out, "3000\nsaved\n");
    }

    void aLogThatCannotBeKeptIsNotLostSilently()
    {
        TestNamespace space;
        for (const QString name : {"first", "second"}) {
            VERIFY_STATUS(runGpuperch("submit " + name + talker()), 0);
            QVERIFY(comesToPrint(name, 1));
        }
        const auto withFullDisk = [](const QString &line) {
            return Process("sh", {"-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" " + line, gpuperchPath()}).finish();
        };
        const Outcome refused = withFullDisk("delete first");
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "its log could not be saved");
        QCOMPARE(valueAt(listed("jobs", "first"), "state"), "Running");
        VERIFY_STATUS(runGpuperch("history first"), 1);
        VERIFY_STATUS(withFullDisk("delete first --discard-log"), 0);

        space.becomeUserWith(documentedRulesOf("gpuperch-admin"));
        const Outcome unread = runGpuperch("suspend second");
        VERIFY_STATUS(unread, 0);
        VERIFY_CONTAINS(unread.err, "The log of second was not saved");
    }

    void aJobThatNeverHadANodeIsNotCharged()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit big -g 64 --time-limit 4s") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("big", "reason", "NeverFits"), "reason"), "NeverFits");
        QTest::qWait(1500);
        QCOMPARE(asArray(runGpuperch("usage -o json").json()), JsonArray());
        VERIFY_CONTAINS(textAt(describeWhen("big", "state", "Failed"), "message"), "never got a node");
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 200));
        QCOMPARE(asArray(runGpuperch("usage -o json").json()), JsonArray());

        space.kubectl("delete events --all");
        QCOMPARE(valueAt(usage(), "gpuHours"), 0);
        QCOMPARE(valueAt(usage(), "unknownJobs"), 1);
    }

    void aJobThatRanToItsLimitIsCharged()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run -g 2 --time-limit 4s") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Failed"), "message"), "Stopped at its time limit.");
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 200));
        QVERIFY(asDouble(valueAt(usage(), "gpuHours")) > 0);
        QCOMPARE(valueAt(usage(), "unknownJobs"), 0);
    }

    void hoursOutlastASuspension()
    {
        const TestNamespace space;
        const auto hours = [] { return asDouble(valueAt(usage(), "gpuHours")); };
        const auto podsGo = [&space] { return eventually([&] { return space.names("pods").isEmpty(); }, 200); };
        VERIFY_STATUS(runGpuperch(QString("submit run -g 2") + sleeper), 0);
        double kept = 0;
        for (int round = 0; round < 2; ++round) {
            QVERIFY(eventually([&] { return hours() > kept; }, 200));
            const double before = hours();
            VERIFY_STATUS(runGpuperch("suspend run"), 0);
            QVERIFY(podsGo());
            kept = hours();
            QVERIFY(kept >= before);
            QTest::qWait(1100);
            QCOMPARE(hours(), kept);
            VERIFY_STATUS(runGpuperch("resume run"), 0);
        }
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
        QCOMPARE(valueAt(usage(), "unknownJobs"), 0);

        space.kubectl("patch job run -p '{\"spec\": {\"suspend\": true}}'");
        QVERIFY(podsGo());
        QCOMPARE(hours(), kept);
        QCOMPARE(valueAt(usage(), "unknownJobs"), 1);
    }

    void aClaimIsDeletedOnlyWhenItGoes()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/data") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
        const QString claim = "pvc/" + space.names("pvc").value(0).section('/', 1);
        const Outcome refused = runGpuperch("delete " + claim);
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "in use by: run");
        QVERIFY(valueAt(space.get(claim), "metadata.deletionTimestamp").is_null());

        VERIFY_STATUS(runGpuperch("delete run " + claim), 0);
        QCOMPARE(space.names("pvc"), QStringList());
    }

    void aFollowedLogEndsWhenItCannotBeWritten()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("submit run" + talker()), 0);
        for (const QString command : {"list -o json", "logs -f run", "usage --csv", "exec run -- echo hello"}) {
            const Outcome outcome =
                Process("sh", {"-c", "exec \"$0\" " + command + " >/dev/full", gpuperchPath()}).finish();
            VERIFY_STATUS(outcome, 1);
            QCOMPARE(outcome.err.count("No space left on device"), 1);
        }
    }
};

REGISTER_SUITE(StoppingTest);

#include "stoppingtest.moc"
