#include "tests/gui/desktop.h"
#include "tests/support/roles.h"
#include "tests/support/suite.h"
#include "widgets/window/worktabs.h"

#include <QAction>
#include <QPushButton>
#include <QRegularExpression>
#include <QTabWidget>
#include <QTableView>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto onlyReading =
    "- {apiGroups: ['', batch, apps, kueue.x-k8s.io], resources: [jobs, pods, events, deployments, "
    "persistentvolumeclaims, localqueues, workloads], verbs: [get, list, watch]}\n";

/// Every visible button, tab and menu item that is disabled with a tooltip, as "title: what to ask for".
QStringList refusalsIn(const QWidget *window)
{
    QStringList refusals;
    const auto note = [&refusals](const QString &title, const QString &toolTip) {
        if (toolTip.startsWith("<p"))
            refusals.append(title.trimmed() + ": "
                            + toolTip.section('>', 1).section("Ask an admin for ", -1).section(".<", 0, 0));
    };
    for (const QWidget *widget : window->findChildren<QWidget *>()) {
        if (!widget->isVisible())
            continue;
        if (const auto *button = qobject_cast<const QPushButton *>(widget); button && !button->isEnabled())
            note(button->text(), button->toolTip());
        for (const QAction *action : widget->actions()) {
            if (action->isVisible() && !action->isEnabled())
                note(action->text(), action->toolTip());
        }
        const auto *tabs = qobject_cast<const QTabWidget *>(widget);
        for (int index = 0; tabs && index < tabs->count(); ++index) {
            if (!tabs->isTabEnabled(index))
                note(tabs->tabText(index), tabs->tabToolTip(index));
        }
    }
    refusals.sort();
    refusals.removeDuplicates();
    return refusals;
}

/// Waits until they are `expected`, and returns them as they last were.
QStringList refusalsWhen(const Desktop &desktop, const QStringList &expected)
{
    std::ignore = eventually([&] { return refusalsIn(desktop.window()) == expected; });
    return refusalsIn(desktop.window());
}

} // namespace

#define VERIFY_REFUSALS(desktop, ...) QCOMPARE(refusalsWhen(desktop, {__VA_ARGS__}), (QStringList{__VA_ARGS__}))

class PermissionsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void whatIsRefusedIsDisabledUntilItIsGranted()
    {
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
        VERIFY_STATUS(runGpuperch("tensorboard run --restart"), 0);
        space.becomeUserWith(onlyReading);
        const Desktop desktop;
        desktop.select("run");
        VERIFY_REFUSALS(desktop, "Clone…: create on jobs.batch",
                        "Connect to a Port…: get and create on pods/portforward",
                        "Connect: get and create on pods/portforward", "Delete…: delete on jobs.batch",
                        "Files: get and create on pods/exec", "Logs: get on pods/log",
                        "Metrics: get and create on pods/portforward", "New Job: create on jobs.batch",
                        "Open in VS Code: get and create on pods/exec", "Run Again…: create on jobs.batch",
                        "Set Logs Directory…: patch on jobs.batch", "Shell: get and create on pods/exec",
                        "Suspend…: patch on jobs.batch");
        QVERIFY(!visibleText(desktop.window()).contains("Ask an admin"));
        QTest::keyClick(desktop.table(), Qt::Key_Return);
        VERIFY_SHOWS(desktop.window(),
                     "Not permitted in " + space.name() + ". Ask an admin for get and create on pods/portforward.");

        click(desktop.window(), "Volumes");
        selectRow(desktop.window(), "pvc-run-0");
        VERIFY_REFUSALS(desktop, "Delete…: delete on persistentvolumeclaims",
                        "Files: create on jobs.batch; get and create on pods/exec; get and create on pods/attach",
                        "New Volume: create on persistentvolumeclaims",
                        "TensorBoard on This Volume…: create on jobs.batch");
        click(desktop.window(), "TensorBoards");
        selectRow(desktop.window(), "run");
        VERIFY_REFUSALS(desktop, "Connect: get and create on pods/portforward",
                        "Delete…: delete on jobs.batch; delete on deployments.apps",
                        "Restart: create, patch and delete on jobs.batch; patch on deployments.apps",
                        "Share…: create and patch on deployments.apps; create on services",
                        "Stop: create, patch and delete on jobs.batch; patch on deployments.apps");

        // As when the last run's tabs are restored, or the cluster cannot list the user's rights.
        auto *tabs = desktop.window()->findChild<WorkTabs *>();
        tabs->openBoard({.nameSpace = space.name(), .name = "run", .context = "test"});
        VERIFY_SHOWS(tabs->currentWidget(), "Ask an admin for get and create on pods/portforward");
        emit tabs->tabCloseRequested(tabs->currentIndex());

        grant(space, documentedRules(), space);
        choose(desktop.window(), "Namespace", space.name());
        for (const QString page : {"TensorBoards", "Volumes", "Jobs"}) {
            click(desktop.window(), page);
            selectRow(desktop.window(), page == "Volumes" ? "pvc-run-0" : "run");
            VERIFY_REFUSALS(desktop);
        }
        click(desktop.window(), "Delete…");
        click(dialogOf(desktop.window()), "Delete");
        VERIFY_SHOWS(desktop.window(), "No jobs in");
    }

    void allNamespacesShowsThoseThatAllowIt()
    {
        const TestNamespace closed;
        const TestNamespace watched;
        VERIFY_STATUS(runGpuperch(QString("submit theirs") + sleeper), 0);
        TestNamespace home;
        VERIFY_STATUS(runGpuperch(QString("submit mine") + sleeper), 0);
        home.becomeUserWith(documentedRules());
        grant(home, onlyReading, watched);
        Desktop desktop;
        for (const QString &typed : {closed.name(), watched.name()})
            desktop.workspace().chooseNamespace(typed);

        choose(desktop.window(), "Namespace", "All namespaces");
        VERIFY_SHOWS(desktop.window(), "Refused: " + closed.name() + '.');
        desktop.select("theirs");
        QVERIFY(eventually([&] { return refusalsIn(desktop.window()).contains("Delete…: delete on jobs.batch"); }));
        desktop.select("mine");
        VERIFY_REFUSALS(desktop);
        watched.kubectl("delete job theirs --wait=false");
        QVERIFY(eventually([&] { return desktop.cell("theirs", "State").isNull(); }));
    }

    void onlyTheAdminSteersQueues()
    {
        TestNamespace space;
        const TestQueue queue(space);
        space.becomeUserWith(onlyReading);
        {
            const Desktop desktop;
            click(desktop.window(), "Queues");
            selectRow(desktop.window(), space.name() + "/team");
            selectRow(desktop.window(), space.name() + "/waiter");
            VERIFY_REFUSALS(desktop, "Change Priority…: You may not patch jobs in " + space.name(),
                            "Hold: You may not patch localqueues", "Set Quota…: get and create on resourcequotas");
        }
        space.kubectl("delete rolebinding user");
        const ClusterGrant admin(space, documentedRulesOf("gpuperch-admin"));
        const Desktop desktop;
        choose(desktop.window(), "Namespace", "All namespaces");
        desktop.select("waiter");
        click(desktop.window(), "GPUs");
        QVERIFY(eventually([&] { return visibleText(desktop.window()).contains(QRegularExpression("Free\n[0-8]")); }));
        click(desktop.window(), "Queues");
        selectRow(desktop.window(), space.name() + "/waiter");
        click(desktop.window(), "Change Priority…");
        click(dialogOf(desktop.window()), "Change");
        QVERIFY(eventually([&] {
            return memberOf(valueAt(space.get("job waiter"), "metadata.labels"), "kueue.x-k8s.io/priority-class")
                   == "high";
        }));
        selectRow(desktop.window(), "shared");
        click(desktop.window(), "Hold");
        QVERIFY(eventually([&] { return valueAt(space.get("clusterqueue shared"), "spec.stopPolicy") == "Hold"; }));
        QVERIFY(!visibleText(desktop.window()).contains("may not"));
    }
};

REGISTER_SUITE(PermissionsTest);
#include "permissionstest.moc"
