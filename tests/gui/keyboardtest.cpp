#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/charts/scalarchart.h"
#include "widgets/gpus/fleetmap.h"
#include "widgets/window/pagetable.h"

#include <QAccessible>
#include <QDialog>
#include <QDir>
#include <QHeaderView>
#include <QTableView>

using namespace gpuperch;
using namespace gpuperch::test;

class KeyboardTest : public QObject
{
    Q_OBJECT

    static void command(const Desktop &desktop, const QString &words)
    {
        desktop.window()->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(desktop.window()));
        QTest::keyClick(desktop.window(), Qt::Key_K, Qt::ControlModifier);
        const QPointer palette = dialogOf(desktop.window());
        type(palette, "Find a command or a job", words);
        QTest::keyClick(palette->focusWidget(), Qt::Key_Return);
        QVERIFY2(eventually([&] { return !palette || palette->isHidden(); }), qUtf8Printable(words));
    }

    /// Of what Tab stops at and a screen reader could not name.
    static QStringList namelessIn(const QWidget *window)
    {
        QStringList nameless;
        for (QWidget *widget : window->findChildren<QWidget *>()) {
            if (!widget->isVisible() || !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy()
                || widget->window() != window)
                continue;
            if (widget->accessibleName().isEmpty()
                && QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                nameless.append(widget->metaObject()->className() + QString(" in ")
                                + widget->parentWidget()->metaObject()->className());
        }
        return nameless;
    }

    /// Whether Tab leads from the window's first control to each of the others.
    static bool tabReachesAllOf(QWidget *window)
    {
        window->activateWindow();
        if (!QTest::qWaitForWindowActive(window))
            return false;
        QSet<QWidget *> reached;
        for (int presses = 0; presses < 150; ++presses) {
            QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : window, Qt::Key_Tab);
            reached.insert(QApplication::focusWidget());
        }
        return std::ranges::all_of(window->findChildren<QWidget *>(), [&](QWidget *widget) {
            const bool isOk = !widget->isVisible() || !widget->isEnabled() || !(widget->focusPolicy() & Qt::TabFocus)
                              || widget->focusProxy() || widget->window() != window || reached.contains(widget);
            if (!isOk)
                qInfo() << "Tab does not reach" << widget << widget->property("text");
            return isOk;
        });
    }

private slots:
    void init() { Desktop::forgetSettings(); }

    void thePaletteReachesJobsPagesAndActions()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit needle -g 1") + sleeper), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("needle", "Running"));
        command(desktop, "gpus");
        auto *map = desktop.window()->findChild<FleetMap *>();
        QVERIFY(eventually([map] {
            QTest::keyClick(map, Qt::Key_Right);
            return map->accessibleDescription().contains("needle");
        }));
        QTest::keyClick(map, Qt::Key_Return);
        QVERIFY(desktop.table()->isVisible());

        command(desktop, "nw volume");
        click(dialogOf(desktop.window()), "Cancel");
        command(desktop, "history");
        command(desktop, "ndle");
        command(desktop, "suspend");
        click(dialogOf(desktop.window()), "Suspend");
        QVERIFY(desktop.waitForState("needle", "Suspended"));
        command(desktop, "appear dark");
        QVERIFY(desktop.window()->palette().window().color().lightness() < 64);
    }

    void fromAnEmptyHomeToALiveCurveOfOnesOwnCode()
    {
        const TestNamespace space;
        const QString folder = QDir::home().filePath("spirals");
        VERIFY_STATUS(runGpuperch("demo project " + folder), 0);
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        desktop.window()->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(desktop.window()));
        QTest::keyClick(desktop.window(), Qt::Key_N, Qt::ControlModifier);
        QWidget *wizard = dialogOf(desktop.window());
        QVERIFY(eventually([wizard] {
            wizard->activateWindow();
            return QApplication::activeWindow() == wizard;
        }));
        const auto tabTo = [](const QString &name) {
            for (int presses = 0; presses < 60 && QApplication::focusWidget()->accessibleName() != name; ++presses)
                QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            return QApplication::focusWidget()->accessibleName() == name;
        };
        QVERIFY(tabTo("Folder of code"));
        QTest::keyClicks(QApplication::focusWidget(), folder);
        QVERIFY(tabTo("Command"));
        QTest::keyClicks(QApplication::focusWidget(), "python train.py --steps 900000");
        VERIFY_SHOWS(wizard, "Ready to submit");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return, Qt::ControlModifier);

        const auto *chart = desktop.window()->findChild<QWidget *>("jobOverview")->findChild<ScalarChart *>();
        const auto newestStep = [chart] {
            return chart->isVisible() && !chart->series().isEmpty() ? chart->series().first().points.last().step : 0;
        };
        QVERIFY(eventually([&] { return newestStep() > 0; }, 200, 2 * patienceMs));
        QVERIFY(eventually([&, seen = newestStep()] { return newestStep() > seen; }, 200));
    }

    void thePageAndTheColumnsAreRemembered()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit any") + sleeper), 0);
        {
            const Desktop desktop;
            desktop.select("any");
            command(desktop, "sort by name");
            command(desktop, "column owner");
            command(desktop, "volumes");
            desktop.window()->close();
        }
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No volumes");
        QCOMPARE(desktop.table()->horizontalHeader()->sortIndicatorSection(), 0);
        QVERIFY(desktop.table()->isColumnHidden(7));
    }

    void tabLeadsThroughEveryPageAlsoWhenItIsEmpty()
    {
        const TestNamespace space;
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        // A page changes as its data arrives, which may be after Tab has passed.
        for (const PageType &page : pageTypes()) {
            click(desktop.window(), page.title);
            QVERIFY2(eventually([&] { return tabReachesAllOf(desktop.window()); }), qUtf8Printable(page.title));
        }
        VERIFY_STATUS(runGpuperch(QString("submit any -g 1") + sleeper), 0);
        click(desktop.window(), "Jobs");
        desktop.select("any");
        QVERIFY(eventually([&] { return tabReachesAllOf(desktop.window()); }));
    }

    void whateverTabStopsAtHasAName()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit any -g 1 --new-pvc size=1Gi,path=/data") + sleeper), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("any", "Running"));
        desktop.select("any");
        QStringList nameless;
        for (const char *tab : {"Overview", "Logs", "Metrics", "Files", "Shell", "Events", "YAML"}) {
            desktop.openTab(tab);
            QTest::qWait(200);
            nameless += namelessIn(desktop.window());
        }
        for (const char *page : {"Results", "GPUs", "Queues", "Nodes", "TensorBoards", "Volumes", "Usage", "History",
                                 "Alerts", "Class", "Jobs"}) {
            click(desktop.window(), page);
            QTest::qWait(300);
            nameless += namelessIn(desktop.window());
        }
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        click(wizard, "Add a variable");
        click(wizard, "Sweep a variable");
        for (const char *page :
             {"Image and command", "GPUs and memory", "Workers", "Volumes", "TensorBoard", "Advanced", "Review"}) {
            click(wizard, page);
            nameless += namelessIn(wizard);
        }
        nameless.removeDuplicates();
        QCOMPARE(nameless.join(", "), "");
    }
};

REGISTER_SUITE(KeyboardTest);
#include "keyboardtest.moc"
