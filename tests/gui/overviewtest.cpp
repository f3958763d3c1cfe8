#include "models/domain/clustercatalog.h"
#include "tests/gui/desktop.h"
#include "tests/support/exporter.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/window/appmenu.h"

#include <QDialog>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabWidget>
#include <QTableView>

using namespace gpuperch;
using namespace gpuperch::test;

/// What the window says without being asked: the list, its counts and a job's Overview.
class OverviewTest : public QObject
{
    Q_OBJECT

    static QString badgeOf(const Desktop &desktop, const QString &page)
    {
        for (const QPushButton *button : desktop.window()->findChildren<QPushButton *>()) {
            if (button->text().trimmed() == page && button->findChild<QLabel *>())
                return button->findChild<QLabel *>()->text();
        }
        return "no such page";
    }

    static bool fitsIn900(QWidget *window)
    {
        window->resize(900, 700);
        const auto scrollsSideways = [](const QScrollArea *area) {
            return area->isVisible() && area->horizontalScrollBar()->maximum() > 0;
        };
        return eventually([&] {
            return window->width() == 900 && window->minimumSizeHint().width() <= 900
                   && std::ranges::none_of(window->findChildren<QScrollArea *>(), scrollsSideways);
        });
    }

private slots:
    void init() { Desktop::forgetSettings(); }

    void aSweepAndAJobsReplicasFoldUnderOneRow()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit rates --sweep LR=1,2,3 -g 3") + sleeper), 0);
        VERIFY_STATUS(runGpuperch(QString("submit ring --workers 2") + sleeper), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        const auto rowCount = [&] { return desktop.table()->model()->rowCount(); };
        QVERIFY(desktop.waitForState("ring", "Running"));
        QVERIFY(eventually([&] { return desktop.cell("rates", "Reason") == "1 pending · 2 running"; }));
        QCOMPARE(rowCount(), 2);
        QCOMPARE(badgeOf(desktop, "Jobs") + ", " + badgeOf(desktop, "GPUs") + ", " + badgeOf(desktop, "Queues"),
                 "4, 6 held, 1 waiting");
        QVERIFY(eventually([&] { return badgeOf(desktop, "Volumes") == "0"; }));

        desktop.select("ring");
        QTest::keyClick(desktop.table(), Qt::Key_Right);
        QCOMPARE(desktop.cell("worker-1", "State"), "Running");
        desktop.select("worker-1");
        click(window, "Delete…");
        VERIFY_SHOWS(dialogOf(window), "Delete ring?");
        click(dialogOf(window), "Cancel");
        QTest::keyClick(desktop.table(), Qt::Key_Left);
        QTest::keyClick(desktop.table(), Qt::Key_Left);
        QCOMPARE(rowCount(), 2);

        type(window, "Filter jobs", "rates");
        click(window, "Running 2");
        QCOMPARE(rowCount(), 2);
        type(window, "Filter jobs", "");
        click(window, "All 4");

        desktop.select("rates");
        click(window, "Delete…");
        VERIFY_SHOWS(dialogOf(window), "Delete 3 jobs?");
        click(dialogOf(window), "Delete");
        QVERIFY(eventually([&] { return space.names("jobs") == QStringList{"job.batch/ring"}; }, 200));
    }

    void theOverviewShowsProgressOutputAndUseAndEverythingFitsANarrowWindow()
    {
        const TestNamespace space;
        VERIFY_STATUS(
            runGpuperch(QString("submit talker-with-a-name-that-is-long-enough-to-be-in-the-way -g 1 --pvc :1Gi:/data")
                        + shellScript
                        + "'echo \"<b>first</b>\"; echo \" 40%|####      | 4/10 [00:04<00:06,  1.00it/s]\"; "
                          "trap \"exit 143\" TERM; sleep 999 & wait'"),
            0);
        const QString name = space.names("jobs").first().section('/', 1);
        const QString pod = textAt(describeWhen(name, "state", "Running"), "pods.0.name");
        const TestExporter exporter(space, TestExporter::reporting(space, pod));
        const Desktop desktop;
        QWidget *window = desktop.window();
        desktop.select(name);
        const QWidget *overview = desktop.openTab("Overview");
        for (const QString text : {"<b>first</b>", "40% · ", "93%", "75%", "1 × "})
            VERIFY_SHOWS(overview, text);

        for (const char *tab : {"Overview", "Logs", "Metrics", "Files", "Shell", "Events", "YAML"}) {
            desktop.openTab(tab);
            QVERIFY2(fitsIn900(window), tab);
        }
        for (const char *page : {"Results", "GPUs", "Queues", "Nodes", "TensorBoards", "Volumes", "Usage", "History",
                                 "Alerts", "Class", "Jobs"}) {
            click(window, page);
            QVERIFY2(fitsIn900(window), page);
        }
        QWidget *wizard = desktop.openWizard();
        for (const char *page :
             {"Image and command", "GPUs and memory", "Workers", "Volumes", "TensorBoard", "Advanced", "Review"}) {
            click(wizard, page);
            QVERIFY2(fitsIn900(wizard), page);
        }
    }

    void deletingSaysWhoseTheJobsAreAndNewNamespacesAreListed()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit mine -g 64") + sleeper), 0);
        Desktop desktop;
        QWidget *window = desktop.window();
        desktop.select("mine");
        QVERIFY(eventually([&] { return desktop.workspace().current().hasListed(space.name()); }));

        const TestNamespace later;
        VERIFY_STATUS(runGpuperch(QString("submit theirs -g 64") + sleeper), 0);
        later.kubectl("annotate --overwrite job theirs gpuperch/owner=somebody");
        auto *picker = window->findChild<QComboBox *>("namespacePicker");
        picker->showPopup();
        QVERIFY(eventually([&] { return picker->findText(later.name()) >= 0; }));
        picker->hidePopup();
        choose(window, "Namespace", "All namespaces");
        QVERIFY(eventually([&] { return desktop.cell("theirs", "Owner") == "somebody"; }));
        desktop.select("mine");
        selectRow(window, "theirs", Qt::ControlModifier);
        click(window, "Delete…");
        VERIFY_SHOWS(dialogOf(window), "Yours, in " + space.name() + ": mine");
        VERIFY_SHOWS(dialogOf(window), "somebody's, in " + later.name() + ": theirs");
    }

    void eachWindowKeepsItsOwnTabs()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit waiting -g 64 --pvc :1Gi:/data --tensorboard") + sleeper), 0);
        const auto tabCount = [](const Desktop &desktop) {
            return desktop.window()->findChild<QTabWidget *>()->count();
        };
        {
            const Desktop first;
            QVERIFY(first.connectTo("waiting"));
            const Desktop second;
            QCOMPARE(tabCount(second), 1);
            QVERIFY(second.connectTo("waiting"));
            emit second.window()->findChild<QTabWidget *>()->tabCloseRequested(1);
        }
        const Desktop again;
        QCOMPARE(tabCount(again), 2);
    }

    void theWizardSaysReadyOnlyOnceTheClusterAgreesAndForecastsASweep()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit taken -g 64") + sleeper), 0);
        const Desktop desktop;
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        type(wizard, "Name", "taken");
        QVERIFY(!visibleText(wizard).contains("Ready to submit"));
        VERIFY_SHOWS(wizard, "A job taken already exists");
        type(wizard, "Name", "rates");
        click(wizard, "Sweep a variable");
        type(wizard, "Variable, such as LR", "LR");
        type(wizard, "Values, such as 1e-3,3e-4", "1,2,3");
        click(wizard, "GPUs and memory");
        click(wizard, "4");
        VERIFY_SHOWS(wizard, "There is room for 2 of the 3 runs");
        click(wizard, "Review");
        VERIFY_SHOWS(wizard, "LR takes the values 1,2,3");
        QCOMPARE(space.names("jobs"), QStringList{"job.batch/taken"});
    }

    void readOnlyDoesNotOfferToResetTheDemo()
    {
        const TestNamespace space;
        for (const bool isReadOnly : {false, true}) {
            Catalog catalog({}, isReadOnly, Catalog::DemoListing::Always);
            QSettings settings;
            Preferences preferences(settings);
            Workspace workspace(catalog, preferences);
            workspace.start({.context = demoContext});
            QWidget window;
            const AppMenu menu(workspace, &window);
            const auto offersReset = [](const QAction *action) {
                return action->isVisible() && action->text().startsWith("Reset the Demo");
            };
            QCOMPARE(std::ranges::any_of(menu.actions(), offersReset), !isReadOnly);
        }
        Desktop::forgetSettings();
    }
};

REGISTER_SUITE(OverviewTest);
#include "overviewtest.moc"
