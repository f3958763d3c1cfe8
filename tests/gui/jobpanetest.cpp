#include "models/workspace/desktopalerts.h"
#include "tests/gui/desktop.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/console/terminalview.h"
#include "widgets/jobs/jobspage.h"
#include "widgets/jobs/metricstab.h"

#include <QMenu>
#include <QTableView>
#include <QWebEngineView>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

void trigger(const QWidget *menu, const QString &title)
{
    const QList<QAction *> actions = menu->actions();
    const auto found = std::ranges::find(actions, title, &QAction::text);
    QVERIFY(found != actions.end() && (*found)->isEnabled());
    (*found)->trigger();
}

} // namespace

class JobPaneTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void typesIntoTheShellAndReadsTheAnswer()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run") + sleeper), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("run", "Running"));
        desktop.select("run");
        const QWidget *tab = desktop.openTab("Shell");
        VERIFY_SHOWS(tab, "#");
        auto *terminal = tab->findChild<TerminalView *>();
        const auto enter = [terminal](const QString &keys) {
            QTest::keyClicks(terminal, keys);
            QTest::keyClick(terminal, Qt::Key_Return);
        };
        enter("echo $((6 * 7))!");
        VERIFY_SHOWS(tab, "42!");

        enter("vi /tmp/note");
        VERIFY_SHOWS(tab, "~");
        QTest::keyClicks(terminal, "iwritten in vi");
        VERIFY_SHOWS(tab, "written in vi");
        QTest::keyClick(terminal, Qt::Key_Escape);
        VERIFY_SHOWS(tab, "- /tmp/note");
        enter(":wq");
        QVERIFY(eventually([] { return runGpuperch("exec run cat /tmp/note").out == "written in vi\n"; }, 200));
        enter("top");
        VERIFY_SHOWS(tab, "Load average");
        QTest::keyClick(terminal, Qt::Key_C, Qt::ControlModifier);

        const auto columns = [] {
            return runGpuperch("exec run -- stty -F /dev/pts/0 size").out.section(' ', 1).toInt();
        };
        const int before = columns();
        desktop.window()->resize(desktop.window()->size() + QSize(100, 0));
        QVERIFY(before > 80 && eventually([&] { return columns() > before; }, 200));
        enter("exit 5");
        VERIFY_SHOWS(tab, "status 5");
    }

    void theSparklineGrowsAndSelectedJobsShareAChart()
    {
        const TestNamespace space;
        for (const QString name : {"one", "two"})
            VERIFY_STATUS(
                runGpuperch("submit " + name + " --pvc :1Gi:/logs --tensorboard" + trainer + " --step-seconds 0.1"), 0);
        Desktop desktop;
        QVERIFY(desktop.waitForState("one", "Running"));
        const QString id = textAt(space.get("job one"), "metadata.uid");
        const auto latestStep = [&] {
            const LossCurve *curve = desktop.window()->findChild<JobsPage *>()->readings().curveOf(
                *desktop.workspace().jobs().jobsById().value(id));
            return curve ? curve->latestStep : 0;
        };
        QVERIFY(eventually([&] { return latestStep() > 0; }));
        const auto first = latestStep();
        QVERIFY(eventually([&] { return latestStep() > first; }));

        desktop.select("one");
        selectRow(desktop.window(), "two", Qt::ControlModifier);
        const auto *metrics = desktop.window()->findChild<MetricsTab *>();
        QVERIFY(eventually([&] {
            return metrics->series().size() >= 2 && metrics->series().first().jobId != metrics->series().last().jobId;
        }));
        choose(desktop.window(), "Scalar", "accuracy");
        QVERIFY(eventually([&] { return metrics->series().value(0).key.tag == "accuracy"; }));
        QVERIFY(desktop.window()->findChildren<QWebEngineView *>().isEmpty());
    }

    void showsLogsEventsAndYaml()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --workers 2") + shellScript
                                  + "'printf \"1%%\\r\\033[32m100%% <b>of $RANK\\033[0m\\n\"; sleep 999'"),
                      0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("run", "Running"));
        desktop.select("run");
        VERIFY_SHOWS(desktop.window(), "worker-1\nRunning");
        QWidget *logs = desktop.openTab("Logs");
        VERIFY_SHOWS(logs, "100% <b>of 0");
        VERIFY_SHOWS(logs, "100% <b>of 1");
        QVERIFY(!visibleText(logs).contains("1%"));
        type(logs, "Search the log", "OF 1");
        VERIFY_SHOWS(logs, "1 of 1");

        const QAbstractItemModel *events = desktop.openTab("Events")->findChild<QTableView *>()->model();
        QVERIFY(
            eventually([&] { return events->match(events->index(0, 2), Qt::DisplayRole, "Started", -1).size() == 2; }));
        VERIFY_SHOWS(desktop.openTab("YAML"), "completionMode: Indexed");
    }

    void theRemedyOfAWaitingJobStartsIt()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit big -g 9") + sleeper), 0);
        const Desktop desktop;
        desktop.select("big");
        VERIFY_SHOWS(desktop.window(), "Fits no current node");
        click(desktop.window(), "What the scheduler said");
        VERIFY_SHOWS(desktop.window(), "Insufficient nvidia.com/gpu");
        click(desktop.window(), "Clone with 8 GPUs");
        click(dialogOf(desktop.window()), "Submit");
        QVERIFY(desktop.waitForState("big-2", "Running"));
        QCOMPARE(space.names("jobs"), QStringList{"job.batch/big-2"});
    }

    void suspendsResumesAndRunsAgainSeveralJobs()
    {
        const TestNamespace space;
        for (const QString name : {"one", "two"})
            VERIFY_STATUS(runGpuperch("submit " + name + " -g 1" + sleeper), 0);
        const Desktop desktop;
        const auto bothAre = [&](const QString &state, const QString &suffix = {}) {
            return desktop.waitForState("one" + suffix, state) && desktop.waitForState("two" + suffix, state);
        };
        QVERIFY(bothAre("Running"));
        desktop.table()->selectAll();
        click(desktop.window(), "Suspend…");
        VERIFY_SHOWS(desktop.window(), "Suspending stops the program");
        click(desktop.window(), "Suspend");
        QVERIFY(bothAre("Suspended"));
        click(desktop.window(), "Resume");
        QVERIFY(bothAre("Running"));
        click(desktop.window(), "Run Again…");
        click(dialogOf(desktop.window()), "Run again");
        QVERIFY(bothAre("Running", "-2"));
    }

    void theWizardSubmitsWorkersAndStartsFromATemplate()
    {
        const TestNamespace space;
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        type(wizard, "Name", "flow");
        type(wizard, "Command", "sleep 999");
        click(wizard, "Workers");
        type(wizard, "Number of workers", "2");
        choose(wizard, "Framework", "TensorFlow");
        type(wizard, "Parameter servers", "1");
        VERIFY_SHOWS(wizard, "--parameter-servers 1");
        click(wizard, "Review");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState("flow", "Running"));
        QCOMPARE(desktop.cell("flow", "GPUs"), "2");

        trigger(desktop.table(), "Save as a Template…");
        click(dialogOf(desktop.window()), "Save");
        QVERIFY(eventually([] { return runGpuperch("template list").out.contains("flow"); }));
        wizard = desktop.openWizard();
        for (QMenu *menu : wizard->findChildren<QMenu *>()) {
            emit menu->aboutToShow();
            trigger(menu, "flow");
        }
        const QString name = textIn(wizard, "Name");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState(name, "Running"));
        QCOMPARE(std::ssize(arrayAt(describeWhen(name, "state", "Running"), "pods")), 3);
        QCOMPARE(textAt(listed("jobs", name), "logdir").section('/', 0, -2), "/data/logs/" + name);
    }

    void connectOpensJupyterLoggedIn()
    {
        const TestNamespace space;
        VERIFY_STATUS(
            runGpuperch(
                QString(
                    "submit book --interactive --port 8888 -e HOME=/tmp -i %1 --command -- jupyter server --allow-root")
                    .arg(toolsImage)),
            0);
        const Desktop desktop;
        const QWidget *tab = desktop.connectTo("book");
        QVERIFY(eventually([&] { return evaluate(tab, "document.title").toString().contains("Jupyter"); }, 200));
        // Kernels talk over a socket, which only a page that is logged in may open.
        std::ignore = evaluate(tab, "window.events = new WebSocket(`ws://${location.host}/api/events/subscribe`); 0");
        QVERIFY(eventually([&] { return evaluate(tab, "events.readyState") != 0; }));
        QCOMPARE(evaluate(tab, "events.readyState"), 1);
        QVERIFY(!visibleText(desktop.window()).contains("token"));
    }

    void myJobsAreAnnouncedAndOutliveTheirPods()
    {
        const TestNamespace space;
        Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        QStringList news;
        const QObject listener;
        connect(&desktop.workspace().alerts().log(), &AlertLog::raised, &listener,
                [&news](const Alert &alert) { news.append(alert.name + ' ' + nameOf(alert.event)); });
        space.kubectl("create job theirs --image gpuperch.local/busybox:1 -- true");
        VERIFY_STATUS(runGpuperch(QString("submit late --time-limit 8s") + shellScript
                                  + "'trap exit TERM; echo last words; sleep 999 & wait'"),
                      0);
        VERIFY_STATUS(runGpuperch(QString("submit cuda") + shellScript + "'echo CUDA out of memory; exit 1'"), 0);
        QVERIFY(eventually([&] {
            return news.contains("late JobStarted") && news.contains("late JobFailed")
                   && news.contains("cuda JobFailed") && desktop.workspace().recorder().isIdle();
        }));
        QVERIFY(news.filter("theirs").isEmpty());

        space.kubectl("delete pods --all");
        desktop.select("late");
        VERIFY_SHOWS(desktop.openTab("Logs"), "last words");
        VERIFY_CONTAINS(desktop.cell("cuda", "Reason"), "The GPU ran out of memory");
        QCOMPARE(valueAt(runGpuperch("describe -o json cuda").json(), "reason"), "GPUOutOfMemory");

        VERIFY_STATUS(runGpuperch("delete cuda late"), 0);
        QCOMPARE(runGpuperch("logs late").out, "last words\n");
        QCOMPARE(std::ssize(asArray(runGpuperch("history -o json").json())), 2);
        click(desktop.window(), "History");
        selectRow(desktop.window(), "cuda");
        VERIFY_SHOWS(desktop.window(), "CUDA out of memory");
    }
};

REGISTER_SUITE(JobPaneTest);

#include "jobpanetest.moc"
