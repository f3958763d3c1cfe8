#include "models/feeds/occupancy.h"
#include "tests/bench/stalls.h"
#include "tests/gui/desktop.h"
#include "tests/support/suite.h"

#include <QHeaderView>
#include <QTableView>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;
using namespace std::chrono_literals;

namespace {

void measure(const char *activity, const std::function<void()> &act)
{
    Stalls stalls;
    act();
    qInfo("stalls while %s: %s", activity, qPrintable(stalls.text()));
}

void sortByEveryColumn(const QTableView *table)
{
    for (int column = 0; column < table->model()->columnCount(); ++column) {
        table->horizontalHeader()->setSortIndicator(column, column % 2 == 0 ? Qt::DescendingOrder : Qt::AscendingOrder);
        runEventsFor(500ms);
    }
}

void typeAndErase(QWidget *window, const QString &filter)
{
    for (qsizetype step = 1; step <= 2 * filter.size(); ++step) {
        window->findChild<QLineEdit *>("jobFilter")->setText(filter.first(std::min(step, 2 * filter.size() - step)));
        runEventsFor(200ms);
    }
}

} // namespace

// No test: tests/bench/scale.py runs it on a replaying server, and it prints the real window's stalls.
class TableBenchTest : public QObject
{
    Q_OBJECT

private slots:
    void stalls()
    {
        qputenv("KUBECONFIG", qgetenv("TABLE_KUBECONFIG"));
        Desktop desktop;
        runEventsFor(500ms);
        const QTableView *table = desktop.table();
        measure("loading", [&] {
            desktop.workspace().chooseNamespace({});
            while (desktop.workspace().jobs().status().state != FeedStatus::Live)
                runEventsFor(100ms);
        });
        QCOMPARE(table->model()->rowCount(), qEnvironmentVariableIntValue("TABLE_ROWS"));
        measure("sorting", [&] { sortByEveryColumn(table); });
        measure("typing a filter", [&] { typeAndErase(desktop.window(), "sweep-0012 mem"); });

        QWidget *wizard = desktop.openWizard();
        QVERIFY(eventually([&] { return desktop.workspace().occupancy()->status().isComplete(); }));
        const QList<QLineEdit *> editors = wizard->findChildren<QLineEdit *>();
        QLineEdit *editor = *std::ranges::find(editors, "Name", &QLineEdit::accessibleName);
        runEventsFor(2s);
        measure("typing in the wizard", [&] {
            for (QString name = "a"; name.size() < 20; name += 'a') {
                editor->setText(name);
                emit editor->textEdited(name);
                runEventsFor(200ms);
            }
        });
        delete wizard;

        qInfo("ready for changes");
        qsizetype changed = 0;
        connect(&desktop.workspace().jobs(), &JobStore::jobsChanged, table,
                [&changed](const auto &changes) { changed += std::ssize(changes); });
        table->horizontalHeader()->setSortIndicator(2, Qt::AscendingOrder);
        measure("taking 500 changes a second, sorted by state", [] { runEventsFor(10s); });
        QVERIFY(changed > 3000);
        measure("sorting and typing under those changes", [&] {
            sortByEveryColumn(table);
            typeAndErase(desktop.window(), "running");
        });
    }
};

REGISTER_SUITE(TableBenchTest);

#include "tablebench.moc"
