#include "tests/support/await.h"
#include "tests/support/exporter.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// A chat server's incoming webhook.
struct Receiver
{
    ScriptedServer server;
    bool isDown = false;
    QStringList news;
    QMap<QString, Json> bodies;

    Receiver()
    {
        server.serve([this](const ScriptedServer::Exchange &post) {
            post.answer(isDown ? 503 : 200, {});
            if (const Json body = parseJson(post.body); !isDown)
                bodies.insert(news.emplace_back(textAt(body, "event") + ' ' + textAt(body, "name")), body);
        });
    }

    [[nodiscard]] std::unique_ptr<Process> startMonitor(const QString &flags) const
    {
        auto monitor =
            std::make_unique<Process>(gpuperchPath(), wordsIn("monitor --verbose " + flags)
                                                          << "--webhook" << server.url().toString() + "/SECRET");
        return monitor->comesToSay("Recording") ? std::move(monitor) : nullptr;
    }

    [[nodiscard]] bool comesToHear(const QString &item)
    {
        return eventually([&] { return news.contains(item); }, 100, 2 * patienceMs);
    }
};

} // namespace

class MonitorTest : public QObject
{
    Q_OBJECT

private slots:
    void tellsOfEachJobOnceThroughRestartsAndOutages()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        Receiver receiver;
        VERIFY_STATUS(runGpuperch(QString("submit before") + shellScript + "false"), 0);
        VERIFY_STATUS(runGpuperch("wait before"), 1);

        std::unique_ptr<Process> monitor = receiver.startMonitor("--waiting-after 40s");
        QVERIFY(monitor);
        VERIFY_STATUS(runGpuperch(QString("submit huge -g 64") + sleeper), 0);
        VERIFY_STATUS(runGpuperch(QString("submit cuda") + shellScript + "'echo CUDA out of memory; exit 1'"), 0);
        QVERIFY(receiver.comesToHear("JobFailed cuda"));
        const Json failed = receiver.bodies.value("JobFailed cuda");
        QCOMPARE(textAt(failed, "namespace"), space.name());
        QCOMPARE(textAt(failed, "reason"), "GPUOutOfMemory");
        VERIFY_CONTAINS(textAt(failed, "text"), "`cuda` failed");

        receiver.isDown = true;
        VERIFY_STATUS(runGpuperch(QString("submit fine") + shellScript + "true"), 0);
        QVERIFY(monitor->comesToSay("Its alerts are kept"));
        VERIFY_STATUS(runGpuperch("wait fine"), 0);
        const Outcome ended = monitor->interrupt();
        VERIFY_STATUS(ended, 0);
        VERIFY_CONTAINS(ended.out, "cuda failed");
        VERIFY_CONTAINS(ended.err, "will be sent at the next start");
        QVERIFY(!ended.err.contains("SECRET"));

        VERIFY_STATUS(runGpuperch(QString("submit meanwhile") + shellScript + "false"), 0);
        VERIFY_STATUS(runGpuperch("wait meanwhile"), 1);
        receiver.isDown = false;
        monitor = receiver.startMonitor("--waiting-after 40s");
        const std::unique_ptr<Process> twin = receiver.startMonitor("--waiting-after 40s");
        for (const char *item : {"JobSucceeded fine", "JobFailed meanwhile", "JobWaiting huge"})
            QVERIFY2(receiver.comesToHear(item), item);
        VERIFY_STATUS(runGpuperch(QString("submit last") + shellScript + "true"), 0);
        QVERIFY(receiver.comesToHear("JobSucceeded last"));
        // On a busy machine, a job may take that long to start.
        receiver.news.removeIf([](const QString &item) { return item.contains("Waiting") && !item.contains("huge"); });
        receiver.news.sort();
        QCOMPARE(receiver.news, (QStringList{"JobFailed cuda", "JobFailed meanwhile", "JobSucceeded fine",
                                             "JobSucceeded last", "JobWaiting huge"}));
    }

    void tellsOfALossThatIsNotANumber()
    {
        const TestNamespace space;
        const QTemporaryDir project;
        VERIFY_STATUS(runGpuperch("demo project " + project.path()), 0);
        VERIFY_STATUS(
            runGpuperch("run lost -d --code " + project.path() + " -- python train.py --lr nan --steps 90000"), 0);
        Process monitor(gpuperchPath(), wordsIn("monitor --events lossnan -o json --read-only"));
        VERIFY_STATUS(runGpuperch("wait lost --for running"), 0);
        const Json alert = parseJson(monitor.nextLine().toUtf8());
        QCOMPARE(textAt(alert, "event") + ' ' + textAt(alert, "name"), "LossNaN lost");
        VERIFY_CONTAINS(textAt(alert, "message"), "train/loss is nan at step");
    }

    void suspendsOnlyAnInteractiveJobThatIsSeenIdle()
    {
        const TestNamespace space;
        Receiver receiver;
        const QStringList names{"idle", "busy", "training", "unread"};
        for (const QString &name : names) {
            VERIFY_STATUS(runGpuperch("submit " + name + (name == "training" ? " -g 1" : " -g 1 --interactive")
                                      + shellScript + "'echo my work; trap exit TERM; sleep 999 & wait'"),
                          0);
        }
        VERIFY_STATUS(runGpuperch("wait --for running " + names.join(' ')), 0);
        const std::unique_ptr<Process> monitor =
            receiver.startMonitor("--suspend-idle 10s --idle-after 10s --events GPUsIdle,JobSuspended");
        QVERIFY(monitor);
        QString metrics;
        for (const QString &name : names.first(3)) {
            metrics += QString("DCGM_FI_DEV_GPU_UTIL{gpu=\"%1\",namespace=\"%2\",pod=\"%3\"} %4\n")
                           .arg(QString::number(names.indexOf(name)), space.name(),
                                space.names("pods -l job-name=" + name).value(0).mid(4), name == "busy" ? "40" : "0");
        }
        const TestExporter exporter(space, TestExporter::serving(metrics));
        QVERIFY(receiver.comesToHear("JobSuspended idle"));
        QVERIFY(receiver.comesToHear("GPUsIdle training"));
        VERIFY_CONTAINS(textAt(describeWhen("idle", "state", "Suspended"), "message"), "its GPUs had done no work for");
        VERIFY_CONTAINS(runGpuperch("logs idle").out, "my work");
        for (const QString &name : names.mid(1))
            QCOMPARE(textAt(listed("jobs", name), "state"), "Running");

        VERIFY_STATUS(runGpuperch("resume idle"), 0);
        QCOMPARE(textAt(describeWhen("idle", "state", "Running"), "state"), "Running");
        VERIFY_STATUS(runGpuperch("suspend idle"), 0);
        QCOMPARE(textAt(describeWhen("idle", "state", "Suspended"), "message"), "");
    }

    void refusesWhatItCannotDo()
    {
        const TestNamespace space;
        for (const auto &[flags, cause] : {std::pair{"--webhook hooks.example/SECRET", "not a web address"},
                                           {"--webhook ''", "not a web address"},
                                           {"--suspend-idle 2", "not a length of time"},
                                           {"--events failed", "is not an event"},
                                           {"--suspend-idle 2h --read-only", "read-only"}}) {
            const Outcome outcome = runGpuperch(QString("monitor ") + flags);
            QVERIFY(outcome.status != 0);
            VERIFY_CONTAINS(outcome.err, cause);
            QVERIFY(!outcome.err.contains("SECRET"));
        }
    }
};

REGISTER_SUITE(MonitorTest);
#include "monitortest.moc"
