#include "tests/gui/desktop.h"
#include "tests/support/exporter.h"
#include "tests/support/roles.h"
#include "tests/support/suite.h"
#include "tests/support/testnode.h"
#include "widgets/gpus/fleetmap.h"

#include <QTableView>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QPushButton *visibleButton(const QWidget *scope, const QString &text)
{
    const QList<QPushButton *> buttons = scope->findChildren<QPushButton *>();
    const auto found = std::ranges::find_if(buttons, [&text](const QPushButton *button) {
        return button->isVisible() && button->text().trimmed() == text;
    });
    return found == buttons.end() ? nullptr : *found;
}

bool comesToHaveCell(QWidget *scope, const QString &row, const QString &cell)
{
    return eventually([&] { return QTest::currentTestFailed() || selectRow(scope, row).contains(cell); }, 100);
}

} // namespace

class NodesPageTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void anAdminFindsAndDrainsABadNode()
    {
        const TestNamespace space;
        const Uncordoning uncordoning(space);
        space.kubectl("create -f -", "---\n{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: "
                                         + sleepingPodSpec({}, "resources: {limits: {nvidia.com/gpu: 1}}, ") + "}");
        for (const QString name : {"first", "second"})
            VERIFY_STATUS(runGpuperch("submit " + name + eccVictim), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        QVERIFY(desktop.waitForState("bare", "Running"));
        // A row reads Failed a moment before its pod has ended, and until then a drain would evict that pod.
        VERIFY_STATUS(space.kubectl("wait --for condition=Failed --timeout 60s jobs --all"), 0);
        const TestNode spare(space, "a-spare");

        click(window, "Nodes");
        VERIFY_SHOWS(window, "2 GPU nodes · 1 unhealthy");
        QVERIFY(comesToHaveCell(window, realNode, "Unhealthy"));
        VERIFY_SHOWS(window, "For 2 of them, the error suggests that the node is at fault.");
        click(window, "Empty (Drain)…");
        QWidget *dialog = dialogOf(window);
        QVERIFY(comesToHaveCell(dialog, space.name() + "/bare", "Lost"));
        QVERIFY(!visibleButton(dialog, "Drain")->isEnabled());
        click(dialog, "I accept that the pod marked in red loses work");
        click(dialog, "Drain");
        VERIFY_SHOWS(dialog, "gpu-node-1 is drained.");
        QVERIFY(!space.names("pods").contains("pod/bare"));
        click(dialog, "Close");

        QVERIFY(comesToHaveCell(window, realNode, "Unhealthy, cordoned"));
        click(window, "Reopen (Uncordon)…");
        VERIFY_SHOWS(dialogOf(window), "It is still unhealthy.");
        click(dialogOf(window), "Uncordon");
        QVERIFY(comesToHaveCell(window, realNode, "Unhealthy"));
    }

    void theMapAndTheWizardTellOfAnUnhealthyNode()
    {
        const TestNamespace space;
        const TestExporter exporter(space, TestExporter::reporting(space, "busy"));
        const TestNode spare(space, "spare");
        const Desktop desktop;
        QWidget *window = desktop.window();
        click(window, "GPUs");
        const auto *map = window->findChild<FleetMap *>();
        QVERIFY(map && eventually([map] {
                    return map->accessibleDescription() == "gpu-node-1: GPU 1 is faulty (Xid 79)";
                }));

        click(window, "Jobs");
        QWidget *wizard = desktop.openWizard();
        type(wizard, "Name", "careful");
        type(wizard, "Image", "gpuperch.local/busybox:1");
        VERIFY_SHOWS(wizard, "But gpu-node-1 is unhealthy: GPU 1 is faulty (Xid 79).");
        click(wizard, "Avoid that node");
        VERIFY_SHOWS(wizard, "It fits on spare.");
        VERIFY_SHOWS(wizard, "--avoid-node gpu-node-1");
    }

    void aUserMovesAFailedJobInOneClick()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch(QString("submit victim") + eccVictim), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        QVERIFY(desktop.waitForState("victim", "Failed"));
        const TestNode spare(space, "spare");
        desktop.select("victim");
        click(window, "Run it again on another node");
        QVERIFY(eventually([&] { return space.names("pods --field-selector spec.nodeName=spare").size() == 1; }, 200));
        VERIFY_CONTAINS(jsonBytes(space.get("pods --field-selector spec.nodeName=spare")), "NotIn");

        click(window, "Nodes");
        VERIFY_SHOWS(window, "You may not see the nodes.");
        const ClusterGrant viewer(space, "- {apiGroups: [''], resources: [nodes], verbs: [list, watch]}");
        const Desktop second;
        click(second.window(), "Nodes");
        QVERIFY(comesToHaveCell(second.window(), realNode, "? of 8"));
        QVERIFY(eventually([&] { return !visibleButton(second.window(), "Empty (Drain)…")->isEnabled(); }));
        VERIFY_CONTAINS(visibleButton(second.window(), "Close to New Jobs (Cordon)…")->toolTip(), "patch on nodes");
    }

    void anAdminRaisesAQuotaAndTheJobStarts()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("quota set " + space.name() + " --gpus 2"), 0);
        VERIFY_STATUS(runGpuperch(QString("submit holder -g 2") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("holder", "state", "Running"), "state"), "Running");
        VERIFY_STATUS(runGpuperch(QString("submit waiter -g 2") + sleeper), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        click(window, "Queues");
        QVERIFY(comesToHaveCell(window, space.name() + "/gpus", "2 GPUs"));
        click(window, "Set Quota…");
        QWidget *dialog = dialogOf(window);
        QCOMPARE(textIn(dialog, "Number of GPUs"), "2");
        QVERIFY(comesToHaveCell(dialog, space.name() + "/waiter", "Still waits"));
        type(dialog, "Number of GPUs", "4");
        QVERIFY(comesToHaveCell(dialog, space.name() + "/waiter", "Starts"));

        VERIFY_STATUS(runGpuperch("quota set " + space.name() + " --gpus 3"), 0);
        VERIFY_SHOWS(dialog, "goes from 3 to 4 GPUs");
        click(dialog, "Change");
        VERIFY_SHOWS(dialog, "Somebody changed");
        QCOMPARE(memberOf(valueAt(space.get("quota gpus"), "spec.hard"), "requests.nvidia.com/gpu"), "3");
        click(dialog, "Change");
        VERIFY_SHOWS(window, "is set to 4");
        QVERIFY(comesToHaveCell(window, space.name() + "/gpus", "4 of 4 GPUs"));
        click(window, "Jobs");
        QVERIFY(desktop.waitForState("waiter", "Running"));
    }
};

REGISTER_SUITE(NodesPageTest);
#include "nodespagetest.moc"
