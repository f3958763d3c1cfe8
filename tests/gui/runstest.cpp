#include "base/json.h"
#include "models/ssh/sshconfig.h"
#include "tests/gui/desktop.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "tests/support/testnode.h"
#include "widgets/charts/scalarchart.h"
#include "widgets/results/resultstable.h"
#include "widgets/window/worktabs.h"

#include <QDesktopServices>
#include <QDir>
#include <QHeaderView>
#include <QImage>
#include <QMenu>

using namespace gpuperch;
using namespace gpuperch::test;

class RunsTest : public QObject
{
    Q_OBJECT

    static QStringList orderIn(const ResultsTable *table)
    {
        QStringList names;
        std::ranges::transform(table->shownRuns(), std::back_inserter(names), &Run::name);
        return names;
    }

    static void trigger(const QWidget *table, const QString &title)
    {
        const QList<QAction *> actions = table->actions();
        const auto found = std::ranges::find(actions, title, &QAction::text);
        QVERIFY(found != actions.end() && eventually([&] { return (*found)->isEnabled(); }));
        (*found)->trigger();
    }

    QList<QUrl> m_opened;

public slots:
    void open(const QUrl &url) { m_opened.append(url); }

private slots:
    void init() { Desktop::forgetSettings(); }

    void aVolumeThatCannotBeReachedDoesNotHideTheResults()
    {
        const TestNamespace space;
        const QString folder = QDir::home().filePath("waiting");
        VERIFY_STATUS(runGpuperch("demo project " + folder), 0);
        VERIFY_STATUS(runGpuperch("run done -g 0 --code " + folder + " -- python train.py --steps 100"), 0);
        const Uncordoning uncordoning(space);
        VERIFY_STATUS(space.kubectl("cordon " + realNode), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        click(window, "Results");
        VERIFY_CONTAINS(selectRow(window, "done").join(' '), "Succeeded");
        VERIFY_SHOWS(window, "The pod that reads it has not started yet.");
        QTest::qWait(12'000);
        QCOMPARE(space.names("jobs").filter("files-").size(), 1);
        click(window, "Jobs");
        QVERIFY(eventually([&space] { return space.names("jobs").filter("files-").isEmpty(); }, 500));
        click(window, "Results");

        VERIFY_STATUS(space.kubectl("uncordon " + realNode), 0);
        QVERIFY(eventually([window] { return !visibleText(window).contains("has not started yet"); }));
        const auto *table = window->findChild<ResultsTable *>();
        QVERIFY(eventually([table] { return table->shownRuns().value(0).metric("val/loss") != nullptr; }));
    }

    void fromADroppedFolderToATableOfResults()
    {
        const TestNamespace space;
        const QString folder = QDir::home().filePath("spirals");
        VERIFY_STATUS(runGpuperch("demo project " + folder), 0);
        writeFile("spirals/gpuperch.yaml",
                  "name: first\nenvironment: [SEED=1]\ncommand: python train.py --steps 100\n");
        writeFile("spirals/.env", "TOKEN=1");
        QVERIFY(QImage(3, 2, QImage::Format_Mono).save(folder + "/sample.png"));
        const Desktop desktop;
        QWidget *window = desktop.window();
        VERIFY_SHOWS(window, "No jobs");
        dropFile(window, folder);
        QWidget *wizard = dialogOf(window);
        VERIFY_SHOWS(wizard, "Sends 4 files");
        VERIFY_SHOWS(wizard, "Leaves out .env.");
        VERIFY_SHOWS(wizard, "Ready to submit");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState("first", "Succeeded"));

        QWidget *files = desktop.openTab("Files");
        selectRow(files, "model.py");
        VERIFY_SHOWS(files, "HIDDEN = 48");
        selectRow(files, "sample.png");
        QVERIFY(eventually([files] {
            return std::ranges::any_of(files->findChildren<QWidget *>(), [](const QWidget *each) {
                return each->isVisible() && each->accessibleName() == "A picture of 3 × 2 pixels";
            });
        }));
        desktop.openTab("Overview");

        writeFile("spirals/model.py", readFile(folder + "/model.py").replace("HIDDEN = 48", "HIDDEN = 2"));
        click(window, "Run Again with My Edits");
        QVERIFY(desktop.waitForState("first-2", "Succeeded"));
        VERIFY_STATUS(runGpuperch("run a-nan --code " + folder + " -- python train.py --steps 50 --lr nan"), 0);
        trigger(desktop.table()->horizontalHeader()->actions().first()->menu(), "Loss");
        QVERIFY(eventually([&] {
            return desktop.table()->model()->index(2, 0).data() == "a-nan"
                   && desktop.table()->model()->index(0, 0).data() == "first";
        }));

        click(window, "Results");
        VERIFY_CONTAINS(selectRow(window, "a-nan").join(' '), "Succeeded · NaN");
        click(window, "History");
        VERIFY_CONTAINS(selectRow(window, "a-nan").join(' '), "Its loss was NaN while it ran.");
        click(window, "Results");
        auto *table = window->findChild<ResultsTable *>();
        QWidget *page = table->parentWidget()->parentWidget()->parentWidget();
        QCOMPARE(table->model()->headerData(2, Qt::Horizontal), "lr");
        const int loss = table->model()->columnCount() - 8;
        QCOMPARE(table->model()->headerData(loss, Qt::Horizontal), "val/loss");
        table->sortByColumn(loss, Qt::DescendingOrder);
        QCOMPARE(orderIn(table), QStringList({"first-2", "first", "a-nan"}));
        const auto *chart = page->findChild<ScalarChart *>();
        selectRow(page, "first");
        QVERIFY(eventually([chart] { return chart->series().size() == 1 && chart->series().first().name == "first"; }));
        const std::optional<qsizetype> pen = chart->series().first().pen;
        click(page, "Set as Baseline");
        selectRow(page, "first-2");
        QVERIFY(eventually([chart] { return chart->series().size() == 2; }));
        QCOMPARE(chart->series().first().pen, pen);
        page->findChild<QTabWidget *>()->setCurrentIndex(2);
        VERIFY_SHOWS(page, "-HIDDEN = 48\n+HIDDEN = 2");

        VERIFY_STATUS(runGpuperch("delete a-nan"), 0);
        type(page, "Filter runs", "lr=nan");
        QCOMPARE(orderIn(table), {"a-nan"});
        QVERIFY(eventually([table] { return !table->shownRuns().value(0).job; }));
        selectRow(page, "a-nan");
        click(page, "Remove from the Volume…");
        click(dialogOf(window), "Remove");
        VERIFY_SHOWS(page, "0 of 2 runs");
    }

    void aSuspendedJobsLogsTabSaysSo()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit quiet") + sleeper), 0);
        VERIFY_STATUS(space.kubectl("patch job quiet -p '{\"spec\": {\"suspend\": true}}'"), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("quiet", "Suspended"));
        desktop.select("quiet");
        VERIFY_SHOWS(desktop.openTab("Logs"), "until it is resumed");
    }

    void vsCodeGetsAHostAndPortTabsReturn()
    {
        const TestNamespace space;
        VERIFY_STATUS(
            runGpuperch(
                "submit box --interactive -i gpuperch.local/busybox:1 --port 8080 --command -- httpd -f -p 8080"),
            0);
        writeFile(".ssh/config", "Host work\n    User me\n");
        QDesktopServices::setUrlHandler("vscode", this, "open");
        {
            const Desktop desktop;
            QVERIFY(desktop.waitForState("box", "Running"));
            desktop.select("box");
            trigger(desktop.table(), "Open in VS Code");
            click(dialogOf(desktop.window()), "Add It and Open");
            trigger(desktop.table(), "Open in VS Code");
            const QString host =
                SshTarget{{.nameSpace = space.name(), .name = "box", .context = "test"}, {}, true}.host();
            QVERIFY(
                (host != SshTarget{{.nameSpace = space.name(), .name = "box", .context = "west"}, {}, true}.host()));
            QCOMPARE(m_opened, QList<QUrl>(2, QUrl("vscode://vscode-remote/ssh-remote+" + host + '/')));
            QCOMPARE(readFile(userSshConfigPath()), sshIncludeLine().toUtf8() + "\n\nHost work\n    User me\n");
            QCOMPARE(Process("ssh", {"-F", userSshConfigPath(), host, "echo in"}).finish().out, "in\n");
            VERIFY_SHOWS(desktop.connectTo("box"), "→ port 8080");
        }
        QDesktopServices::unsetUrlHandler("vscode");
        const Desktop restarted;
        auto *tabs = restarted.window()->findChild<WorkTabs *>();
        QCOMPARE(tabs->tabText(1), "box · port 8080");
        tabs->setCurrentIndex(1);
        VERIFY_SHOWS(tabs->widget(1), "→ port 8080");
    }
};

REGISTER_SUITE(RunsTest);
#include "runstest.moc"
