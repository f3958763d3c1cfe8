#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/gpus/fleetmap.h"

#include <QAccessible>
#include <QDialog>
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

        command(desktop, "history");
        command(desktop, "need");
        command(desktop, "suspend");
        click(dialogOf(desktop.window()), "Suspend");
        QVERIFY(desktop.waitForState("needle", "Suspended"));
        command(desktop, "appear dark");
        QVERIFY(desktop.window()->palette().window().color().lightness() < 64);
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

    void whateverTabStopsAtHasAName()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit any -g 1 --new-pvc size=1Gi,path=/data") + sleeper), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("any", "Running"));
        desktop.select("any");
        QStringList nameless;
        for (const char *tab : {"Overview", "Logs", "Metrics", "Shell", "Events", "YAML"}) {
            desktop.openTab(tab);
            QTest::qWait(200);
            nameless += namelessIn(desktop.window());
        }
        for (const char *page : {"GPUs", "Queues", "Nodes", "TensorBoards", "Volumes", "History", "Jobs"}) {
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
