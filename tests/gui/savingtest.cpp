#include "tests/gui/desktop.h"
#include "tests/support/fulldisk.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/console/logview.h"

#include <QAction>
#include <QFileDialog>

using namespace gpuperch;
using namespace gpuperch::test;

class SavingTest : public QObject
{
    Q_OBJECT

    static void pickFile(QWidget *window, const QString &path)
    {
        auto *dialog = qobject_cast<QFileDialog *>(dialogOf(window));
        QVERIFY(dialog);
        emit dialog->fileSelected(path);
        dialog->close();
    }

    static void startTalker(const Desktop &desktop, const QString &name)
    {
        VERIFY_STATUS(runGpuperch("submit " + name + " -g 1" + shellScript
                                  + "'trap \"echo saved; exit\" TERM; seq 1000; sleep 999 & wait'"),
                      0);
        QVERIFY(desktop.waitForState(name, "Running"));
        desktop.select(name);
        VERIFY_SHOWS(desktop.openTab("Logs"), "1000");
    }

private slots:
    void init() { Desktop::forgetSettings(); }

    void aSuspendedOrDeletedJobKeepsItsWholeLog()
    {
        const TestNamespace space;
        const Desktop desktop;
        QWidget *window = desktop.window();
        startTalker(desktop, "run");
        desktop.openTab("Overview");
        click(window, "Suspend…");
        click(dialogOf(window), "Suspend");
        QVERIFY(eventually([&] { return space.names("pods").isEmpty(); }, 200));
        const auto *view = desktop.openTab("Logs")->findChild<LogView *>();
        QVERIFY(
            eventually([view] { return view->text().startsWith("1\n2\n") && view->text().contains("1000\nsaved"); }));

        click(window, "Delete…");
        click(dialogOf(window), "Delete");
        QVERIFY(eventually([&] { return space.names("jobs").isEmpty(); }, 200));
        click(window, "History");
        QVERIFY(eventually([&] { return selectRow(window, "run").contains("Deleted"); }));
        const QString path = writeFile("run.log", {});
        click(window, "Save…");
        pickFile(window, path);
        VERIFY_SHOWS(window, "Saved to");
        QCOMPARE(readFile(path).count('\n'), 1001);
    }

    void aFullDiskIsReportedAndDestroysNothing()
    {
        const TestNamespace space;
        const Desktop desktop;
        QWidget *window = desktop.window();
        startTalker(desktop, "other");
        const QString path = writeFile("earlier", "good");
        const auto saveOnAFullDisk = [&](const QString &message) {
            const FullDisk full(20);
            pickFile(window, path);
            return comesToShow(window, message);
        };
        click(window, "Save…");
        QVERIFY(saveOnAFullDisk("The log was not saved"));
        QCOMPARE(readFile(path), "good");

        click(window, "Usage");
        click(window, "Export CSV…");
        QVERIFY(saveOnAFullDisk("The table was not saved"));
        click(dialogOf(window), "OK");
        QCOMPARE(readFile(path), "good");

        click(window, "Jobs");
        click(window, "Delete…");
        {
            const FullDisk full(20);
            QWidget *question = dialogOf(window);
            click(question, "Delete");
            VERIFY_SHOWS(dialogOf(window, question), "its log could not be saved");
        }
        QCOMPARE(valueAt(listed("jobs", "other"), "state"), "Running");
        click(dialogOf(window), "Delete Without the Log");
        QVERIFY(eventually([&] { return space.names("jobs").isEmpty(); }, 200));
    }

    void zoomingAsksBeforeItEndsAShell()
    {
        const TestNamespace space;
        const Desktop desktop;
        startTalker(desktop, "run");
        VERIFY_SHOWS(desktop.openTab("Shell"), "#");
        const QList<QAction *> actions = desktop.window()->actions();
        const auto larger = std::ranges::find(actions, QKeySequence(Qt::CTRL | Qt::Key_Plus), &QAction::shortcut);
        QVERIFY(larger != actions.end());
        (*larger)->trigger();
        QVERIFY(desktop.window()->isVisible());
        VERIFY_SHOWS(dialogOf(desktop.window()), "ends your shells");
    }

    void anExperimentGoesToOneNamespaceFromBothFaces()
    {
        const TestNamespace space;
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        const QString file = sourcePath("tests/samples/submarine-experiment.json");
        dropFile(desktop.window(), file);
        VERIFY_SHOWS(dialogOf(desktop.window()), "namespace: " + space.name());
        VERIFY_CONTAINS(runGpuperch("submit --dry-run=server -f " + file).out, "namespace: " + space.name());
    }
};

REGISTER_SUITE(SavingTest);

#include "savingtest.moc"
