#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/look/theme.h"

#include <QScreen>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

bool stepGrows(const QWidget *tab)
{
    int first = -1;
    return eventually([&] { return (first = stepOnPage(tab)) > 0; }, 200)
           && eventually([&] { return stepOnPage(tab) > first; }, 200);
}

/// Deletes the pods, and waits for the tab to say that it has lost them and then that it is connected again.
bool healsAfterLosing(const TestNamespace &space, const QString &selector, const QWidget *tab)
{
    Process deletion("env", clusterCommandLine({"kubectl", "-n", space.name(), "delete", "pods", "-l", selector}));
    return comesToShow(tab, "Reconnecting") && deletion.finish().status == 0 && comesToShow(tab, "Connected · ");
}

} // namespace

class BoardTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    // This test program has the engine from its start, so only the real one loads it late.
    void theRealProgramLoadsTheEngineForItsFirstPage()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + trainer), 0);
        {
            const Desktop desktop;
            QVERIFY(desktop.waitForState("run", "Running"));
            VERIFY_SHOWS(desktop.connectTo("run"), "Connected · ");
            QVERIFY(desktop.window()->close());
        }
        Process window(gpuperchPath() + "-desktop", {"--verbose"});
        QVERIFY(window.comesToSay("A web page has loaded."));
        VERIFY_STATUS(window.interrupt(), 0);
    }

    void thePageLeavesTheWindowMaximisedAndFollowsItsTheme()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + trainer), 0);
        Process windowManager("openbox", {"--startup", "sh -c 'echo ready >&2'"});
        QVERIFY(windowManager.comesToSay("ready"));
        const Desktop desktop;
        QWidget *window = desktop.window();
        const auto fillsScreen = [window] {
            return window->isMaximized() && window->width() == window->screen()->size().width();
        };
        window->showMaximized();
        QVERIFY(eventually(fillsScreen));
        const QWidget *tab = desktop.connectTo("run");
        QVERIFY(eventually([tab] { return stepOnPage(tab) > 0; }, 200));
        QVERIFY(eventually(fillsScreen));

        const auto isDark = [tab] { return evaluate(tab, "document.body.classList.contains('dark-mode')"); };
        QCOMPARE(isDark(), false);
        Theme::apply(Appearance::Dark);
        QVERIFY(eventually([&] { return isDark() == true; }, 200));
    }

    void fromTheWizardToALiveCurveThatHeals()
    {
        const TestNamespace space;
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in " + space.name());

        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        const QString name = textIn(wizard, "Name");
        for (int step = 0; step < 6; ++step)
            click(wizard, "Next");
        click(wizard, "Show the YAML");
        VERIFY_SHOWS(wizard, "gpuperch/viewer-of");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState(name, "Running"));
        QCOMPARE(desktop.cell(name, "GPUs"), "1");

        const QWidget *tab = desktop.connectTo(name);
        QVERIFY(stepGrows(tab));
        VERIFY_CONTAINS(evaluate(tab, "document.querySelector('runs-selector').innerText").toString(), "train");

        const QUrl url = pageUrl(tab);
        QVERIFY(healsAfterLosing(space, "gpuperch/viewer-of=" + name, tab));
        QVERIFY(stepGrows(tab));
        QCOMPARE(pageUrl(tab).port(), url.port());
    }

    void healsAfterTrainingHasEnded()
    {
        const TestNamespace space;
        const QString flags = "submit run -g 8 --pvc :1Gi:/logs --tensorboard";
        VERIFY_STATUS(runGpuperch(flags + trainer + " --steps 20"), 0);
        const Desktop desktop;
        QWidget *tab = desktop.connectTo("run");
        QVERIFY(desktop.waitForState("run", "Succeeded"));
        QVERIFY(eventually([&] { return stepOnPage(tab) == 20; }, 200));
        const int port = pageUrl(tab).port();

        VERIFY_STATUS(runGpuperch(QString("submit next -g 8") + sleeper), 0);
        QVERIFY(desktop.waitForState("next", "Running"));

        QVERIFY(healsAfterLosing(space, "gpuperch/viewer-of=run", tab));
        // The old page still has its chart, so only a fresh one proves anything.
        std::ignore = evaluate(tab, "document.body.remove(); location.reload()");
        QVERIFY(eventually([&] { return stepOnPage(tab) == 20; }, 200));
        QCOMPARE(pageUrl(tab).port(), port);
    }

    void anInteractiveJobShowsAnotherJobsLogsAndHeals()
    {
        const TestNamespace space;
        const QString logDir = "/data/" + space.name();
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        click(wizard, "Interactive");
        type(wizard, "Name", "board");
        click(wizard, "TensorBoard");
        type(wizard, "Logs directory", logDir);
        click(wizard, "Review");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState("board", "Running"));
        QCOMPARE(desktop.cell("board", "GPUs"), "0");
        const QWidget *tab = desktop.connectTo("board");
        VERIFY_SHOWS(tab, "No event files yet in " + logDir);

        VERIFY_STATUS(runGpuperch(QString("submit run -g 1 -v /mnt/nfs_share:/data") + trainer + " --logdir " + logDir),
                      0);
        QVERIFY(stepGrows(tab));
        QCOMPARE(space.names("jobs -l gpuperch/viewer-of"), QStringList());

        const int port = pageUrl(tab).port();
        QVERIFY(healsAfterLosing(space, "job-name=board", tab));
        QVERIFY(stepGrows(tab));
        QCOMPARE(pageUrl(tab).port(), port);
    }

    void tabsReturnAfterARestartAndCloseWithTheirForwards()
    {
        const TestNamespace space;
        QList<int> ports;
        {
            const Desktop desktop;
            for (const QString name : {"a", "b"}) {
                VERIFY_STATUS(runGpuperch("submit --pvc :1Gi:/logs --tensorboard " + name + trainer), 0);
                const QWidget *tab = desktop.connectTo(name);
                QVERIFY(eventually([&] { return pageUrl(tab).port() > 0; }));
                ports.append(pageUrl(tab).port());
            }
            VERIFY_SHOWS(desktop.window(), "2 forwards");
        }
        QVERIFY(!isListening(ports[0]));

        const Desktop desktop;
        auto *tabs = desktop.window()->findChild<QTabWidget *>();
        QCOMPARE(tabs->tabText(2), "TensorBoard · b");
        tabs->setCurrentIndex(2);
        QVERIFY(eventually([&] { return stepOnPage(tabs->widget(2)) > 0; }, 200));
        QCOMPARE(pageUrl(tabs->widget(2)).port(), ports[1]);

        const QString reach = "var r = new XMLHttpRequest(); r.open('GET', 'http://127.0.0.1:%1/data/runs', false);"
                              "try { r.send(); r.status } catch (e) { 0 }";
        QCOMPARE(evaluate(tabs->widget(2), reach.arg(ports[1])).toInt(), 200);
        QCOMPARE(evaluate(tabs->widget(2), reach.arg(ports[0])).toInt(), 0);

        QTest::mouseClick(tabs->tabBar()->tabButton(2, QTabBar::RightSide), Qt::LeftButton);
        QVERIFY(!isListening(ports[1]));
        QVERIFY(isListening(ports[0]));
    }

    void saysWhyTensorBoardCannotStart()
    {
        const TestNamespace space;
        const QString flags = "submit run --pvc :1Gi:/logs --tensorboard-image gpuperch.local/missing:1";
        VERIFY_STATUS(runGpuperch(flags + sleeper), 0);
        const Desktop desktop;
        const QWidget *tab = desktop.connectTo("run");
        VERIFY_SHOWS(tab, "Cannot pull the image gpuperch.local/missing:1");
        QVERIFY(desktop.waitForState("run", "Running"));
    }
};

REGISTER_SUITE(BoardTest);
#include "boardtest.moc"
