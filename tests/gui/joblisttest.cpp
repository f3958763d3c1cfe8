#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QTableView>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QByteArray suspendedJobs(const QString &prefix, int count)
{
    const QString job = "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: %1-%2}, spec: {suspend: true, "
                        "template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}\n";
    QByteArray jobs;
    for (int number = 0; number < count; ++number)
        jobs += job.arg(prefix).arg(number, 2, 10, QChar('0')).toUtf8();
    return jobs;
}

} // namespace

class JobListTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void selectionAndScrollSurviveUpdates()
    {
        const TestNamespace space;
        space.kubectl("create -f -", suspendedJobs("old", 60));
        const Desktop desktop;
        QTableView *table = desktop.table();
        QTRY_COMPARE(table->model()->rowCount(), 60);
        table->sortByColumn(0, Qt::AscendingOrder);
        desktop.select("old-40");
        // The detail pane covers the row, which the view brings back a moment after a click.
        QVERIFY(comesToShow(desktop.window(), "Submitted"));
        QCoreApplication::processEvents();
        table->scrollTo(table->currentIndex());
        const auto top = [table] { return table->indexAt({1, 1}).data().toString(); };
        const QString before = top();
        QVERIFY(before != "old-00");

        space.kubectl("create -f -", suspendedJobs("new", 10));
        space.kubectl("delete job old-00 old-59");
        QTRY_COMPARE(table->model()->rowCount(), 68);
        QCOMPARE(top(), before);
        QCOMPARE(table->selectionModel()->selectedRows().size(), 1);
        QCOMPARE(table->selectionModel()->selectedRows()[0].data(), "old-40");
    }

    void filtersByTextStateAndNamespace()
    {
        const TestNamespace other;
        other.kubectl("create -f -", suspendedJobs("elsewhere", 1));
        const TestNamespace space;
        space.kubectl("create -f -", suspendedJobs("paused", 2));
        VERIFY_STATUS(runGpuperch("submit broken -i gpuperch.local/missing:1"), 0);
        const Desktop desktop;
        QVERIFY(eventually([&] { return desktop.cell("broken", "Reason").startsWith("Cannot pull"); }));
        const QAbstractItemModel *rows = desktop.table()->model();

        click(desktop.window(), "Waiting 1");
        QCOMPARE(rows->rowCount(), 1);
        type(desktop.window(), "Filter jobs", "PAUSED");
        VERIFY_SHOWS(desktop.window(), "No job matches");
        click(desktop.window(), "Show all jobs");
        QCOMPARE(rows->rowCount(), 3);

        choose(desktop.window(), "Namespace", "All namespaces");
        QTRY_COMPARE(desktop.cell("elsewhere-00", "Namespace"), other.name());
    }

    void deleteAsksFirst()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run -g 3") + sleeper), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("run", "Running"));
        desktop.select("run");
        click(desktop.window(), "Delete…");
        VERIFY_SHOWS(desktop.window(), "frees 3 GPUs");
        click(desktop.window(), "Cancel");
        QCOMPARE(space.names("jobs").size(), 1);

        click(desktop.window(), "Delete…");
        click(desktop.window(), "Delete");
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        QVERIFY(eventually([&] { return space.names("all").isEmpty(); }, 200));
    }

    void isMarkedStaleWhileTheApiServerRestarts()
    {
        const TestNamespace space;
        space.kubectl("create -f -", suspendedJobs("before", 1));
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "Live");

        Process restart("env", clusterCommandLine({"restart-api"}));
        VERIFY_SHOWS(desktop.window(), "This list may be out of date");
        QCOMPARE(desktop.cell("before-00", "State"), "Suspended");
        VERIFY_STATUS(restart.finish(), 0);
        space.kubectl("create -f -", suspendedJobs("after", 1));
        QVERIFY(desktop.waitForState("after-00", "Suspended"));
        VERIFY_SHOWS(desktop.window(), "Live");
    }
};

REGISTER_SUITE(JobListTest);
#include "joblisttest.moc"
