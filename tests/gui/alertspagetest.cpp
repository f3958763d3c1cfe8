#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"
#include "widgets/alerts/notifier.h"
#include "widgets/wall/walldisplay.h"

#include <QScopeGuard>
#include <QTableView>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

class RecordedNotifications : public DesktopNotifications
{
public:
    QStringList titles;
    QStringList tokens;

    void show(const QString &title, const QString &, const QString &token) override
    {
        titles.append(title);
        tokens.append(token);
    }
};

bool comesToSay(const WallDisplay &wall, const QString &text)
{
    return eventually([&] { return wall.accessibleDescription().contains(text); }, 100, 2 * patienceMs);
}

} // namespace

class AlertsPageTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void aBurstIsOneNotificationForEachEvent()
    {
        QWidget window;
        auto owned = std::make_unique<RecordedNotifications>();
        RecordedNotifications &desktop = *owned;
        auto *notifier = new Notifier(&window, std::move(owned));
        for (const QString name : {"a", "b", "c"})
            notifier->announce({.event = AlertEvent::JobStarted, .name = name, .jobId = name});
        notifier->announce({.event = AlertEvent::JobFailed, .context = "lab", .name = "c", .jobId = "c"});
        QVERIFY(eventually([&] { return !desktop.titles.isEmpty(); }));
        QCOMPARE(desktop.titles, (QStringList{"2 jobs started", "c failed"}));

        QStringList clicks;
        connect(notifier, &Notifier::clicked, this, [&clicks](const std::optional<JobRef> &job) {
            clicks.append(job ? job->context + '/' + job->name : "the page");
        });
        for (const QString &token : std::as_const(desktop.tokens))
            emit desktop.clicked(token);
        QCOMPARE(clicks, (QStringList{"the page", "lab/c"}));
    }

    void listsWhatHappenedWhileTheWindowWasClosed()
    {
        const TestNamespace space;
        {
            const Desktop desktop;
            VERIFY_SHOWS(desktop.window(), "No jobs in");
            click(desktop.window(), "Alerts");
            VERIFY_SHOWS(desktop.window(), "No alerts yet");
            VERIFY_STATUS(runGpuperch(QString("submit first") + sleeper), 0);
            QCOMPARE(selectRow(desktop.window(), "first").value(1), "Started");
        }
        VERIFY_STATUS(runGpuperch(QString("submit later") + shellScript + "'echo CUDA out of memory; exit 1'"), 0);
        VERIFY_STATUS(runGpuperch("wait later"), 1);
        const Desktop desktop;
        click(desktop.window(), "Alerts");
        QCOMPARE(selectRow(desktop.window(), "later").value(1), "Failed");
        VERIFY_SHOWS(desktop.window(), "The GPU ran out of memory");
        click(desktop.window(), "Show Job");
        QVERIFY(eventually(
            [&] { return desktop.table()->isVisible() && desktop.table()->selectionModel()->hasSelection(); }));
    }

    void theWallShowsTheRoomWhatMattersAndOutlastsAnOutage()
    {
        const TestNamespace space;
        const auto removeNode = qScopeGuard([&space] { space.kubectl("delete node wall-node"); });
        space.kubectl("create -f -",
                      "---\n{apiVersion: v1, kind: Node, metadata: {name: wall-node}, spec: {unschedulable: true}, "
                      "status: {conditions: [{type: Ready, status: 'True'}], capacity: {nvidia.com/gpu: "
                      "'8'}, allocatable: {nvidia.com/gpu: '7'}}}");
        VERIFY_STATUS(runGpuperch(QString("submit holder -g 7") + sleeper), 0);
        VERIFY_STATUS(runGpuperch("wait holder --for running"), 0);
        VERIFY_STATUS(runGpuperch(QString("submit next -g 2") + sleeper), 0);
        VERIFY_STATUS(runGpuperch(QString("submit broken") + shellScript + "'echo ValueError: private; exit 1'"), 0);

        const Desktop desktop;
        desktop.window()->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(desktop.window()));
        QTest::keyClick(desktop.window(), Qt::Key_F11);
        const QPointer wall = desktop.window()->findChild<WallDisplay *>();
        QVERIFY(wall && wall->isFullScreen());
        for (const char *text : {"1 of 16 GPUs free", "1 job waits", "wall-node is unhealthy", "broken failed"})
            QVERIFY2(comesToSay(*wall, text), qUtf8Printable(wall->accessibleDescription()));
        QCOMPARE(wall->content().waiters.value(0).title, "next");
        for (const WallContent::Line &line : wall->content().alerts)
            QVERIFY(!line.note.contains("private"));

        {
            const auto thaw = qScopeGuard([] { setApiServerFrozen(false); });
            setApiServerFrozen(true);
            QVERIFY(comesToSay(*wall, "No contact with test"));
            QVERIFY(!wall->content().free);
        }
        space.kubectl("delete node wall-node");
        QVERIFY(comesToSay(*wall, "1 of 8 GPUs free"));
        QVERIFY(eventually([&] { return !wall->accessibleDescription().contains("unhealthy"); }));
        wall->close();
        QVERIFY(eventually([&] { return wall.isNull(); }));
    }
};

REGISTER_SUITE(AlertsPageTest);
#include "alertspagetest.moc"
