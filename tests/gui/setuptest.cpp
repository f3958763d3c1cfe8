#include "base/logging.h"
#include "tests/gui/desktop.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QFile>
#include <QGuiApplication>
#include <QPushButton>
#include <QTableView>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// Puts a second kubeconfig before the test's own, and returns its path.
QString addKubeconfig(const QString &text)
{
    const QString path = writeFile("second", text.toUtf8());
    qputenv("KUBECONFIG", path.toUtf8() + ':' + qgetenv("KUBECONFIG"));
    return path;
}

QString contextsIn(const Desktop &desktop)
{
    const auto *picker = desktop.window()->findChild<QComboBox *>("contextPicker");
    QStringList names;
    // The last item adds a cluster.
    for (int index = 0; index < picker->count() - 1; ++index)
        names.append(index == picker->currentIndex() ? '[' + picker->itemText(index) + ']' : picker->itemText(index));
    return names.join(' ');
}

QWidget *checkFromTheMenu(const Desktop &desktop)
{
    for (QAction *action : desktop.window()->findChildren<QAction *>()) {
        if (action->text() == "Check the Set-up…")
            action->trigger();
    }
    return dialogOf(desktop.window());
}

} // namespace

class SetUpTest : public QObject
{
    Q_OBJECT

private slots:
    void diagnosticsHoldRequestsAndNoCredential()
    {
        startLogging(LogOutput::Memory);
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const Json config = parseJson(readFile(qEnvironmentVariable("KUBECONFIG")));
        const auto diagnosticsWhen = [](const QString &shown) {
            Desktop::forgetSettings();
            const Desktop desktop;
            if (!comesToShow(desktop.window(), shown))
                return QString();
            for (QAction *action : desktop.window()->findChildren<QAction *>()) {
                if (action->text() == "Copy Diagnostics")
                    action->trigger();
            }
            return QGuiApplication::clipboard()->text();
        };
        const QString live = diagnosticsWhen("Live");
        VERIFY_CONTAINS(live, "Jobs: 0, live");
        VERIFY_CONTAINS(live, "http: GET /api/v1/namespaces/" + space.name() + "/pods 200");
        QVERIFY(!live.contains(textAt(config, "users.0.user.token").right(40)));

        // A login command that fails may have printed anything.
        Json failing = config;
        failing["users"][0]["user"] =
            parseJson(json("{'exec': {'apiVersion': 'client.authentication.k8s.io/v1', 'interactiveMode': 'Never', "
                           "'command': 'sh', 'args': ['-c', 'echo hunter$((1+1)) >&2; exit 1']}}"));
        writeFile(qEnvironmentVariable("KUBECONFIG"), jsonBytes(failing));
        const QString refused = diagnosticsWhen("hunter2");
        VERIFY_CONTAINS(refused, "The login failed.");
        QVERIFY(!refused.contains("hunter2"));
    }

    void init() { Desktop::forgetSettings(); }

    void theCheckWorksWithNoKubeconfigAndWithASoundOne()
    {
        const TestNamespace space;
        const QString path = qEnvironmentVariable("KUBECONFIG");
        const QByteArray sound = readFile(path);
        QVERIFY(QFile::remove(path));
        const Desktop desktop;
        QWidget *check = checkFromTheMenu(desktop);
        VERIFY_SHOWS(check, "Failed\nThere is no kubeconfig");
        VERIFY_SHOWS(check, "Features\nSkipped");

        writeFile(path, sound);
        VERIFY_SHOWS(check, "No check failed");
        VERIFY_SHOWS(desktop.window(), "No jobs in " + space.name());
        click(check, "Copy");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "gpus        ok       8 GPUs in service.");
    }

    void aBrokenContextDisablesOnlyItself()
    {
        const TestNamespace space;
        addKubeconfig("contexts: [{name: broken, context: {cluster: gone, user: test}}]");
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in " + space.name());

        choose(desktop.window(), "Cluster", "broken");
        click(desktop.window(), "Check the set-up");
        QWidget *check = dialogOf(desktop.window());
        VERIFY_SHOWS(check, "Needs fixing: Kubeconfig");
        VERIFY_SHOWS(check, "gone");
        click(check, "Close");
        choose(desktop.window(), "Cluster", "test");
        VERIFY_SHOWS(desktop.window(), "No jobs in " + space.name());
    }

    void aChangedKubeconfigIsPickedUp()
    {
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run") + sleeper), 0);
        const QString path = qEnvironmentVariable("KUBECONFIG");
        Desktop desktop;
        desktop.select("run");
        const std::shared_ptr<Cluster> opened = desktop.workspace().cluster();

        space.becomeUserWith("- {apiGroups: ['', batch], resources: [jobs, pods], verbs: [get, list, watch]}");
        QVERIFY(eventually([&] { return desktop.workspace().user().endsWith(":user"); }));
        QVERIFY(eventually([&] { return !desktop.window()->findChild<QPushButton *>("newJob")->isEnabled(); }));

        writeFile(path, "contexts: [{name: other, context: {cluster: elsewhere}}]");
        QVERIFY(eventually([&] { return contextsIn(desktop) == "other [test]"; }));
        QVERIFY(desktop.workspace().cluster() == opened);
        space.kubectl("delete job run --wait=false");
        VERIFY_SHOWS(desktop.window(), "No jobs in " + space.name());
    }

    void aContextThatWasLeftShowsNothingMore()
    {
        const TestNamespace space;
        ScriptedServer slow;
        addKubeconfig(QString("current-context: slow\nclusters: [{name: slow, cluster: {server: '%1'}}]\n"
                              "contexts: [{name: slow, context: {cluster: slow, namespace: old}}]")
                          .arg(slow.url().toString()));
        const Desktop desktop;
        QWidget *check = checkFromTheMenu(desktop);
        VERIFY_SHOWS(check, "Context slow");
        VERIFY_SHOWS(check, "Route\nChecking");
        ScriptedServer::Exchange jobs = slow.next();
        while (!jobs.target.isEmpty() && !jobs.target.contains("/old/jobs"))
            jobs = slow.next();
        jobs.begin();
        jobs.write(
            json("{'metadata': {'resourceVersion': '1'}, 'items': [{'metadata': {'name': 'ghost', 'uid': '1'}}"));

        choose(desktop.window(), "Cluster", "test");
        VERIFY_SHOWS(check, "Context test");
        if (jobs.socket) {
            jobs.write("]}");
            jobs.close();
        }
        VERIFY_SHOWS(check, "No check failed");
        VERIFY_SHOWS(desktop.window(), "No jobs in " + space.name());
        QCOMPARE(desktop.table()->model()->rowCount(), 0);
        QVERIFY(!visibleText(desktop.window()).contains(slow.url().toString()));
    }

    void aSlowLoginIsShownAndCanBeCancelled()
    {
        const TestNamespace space;
        addKubeconfig(
            "users: [{name: test, user: {exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, "
            "command: sh, args: [-c, 'echo Open \"<b>https://login.example/device\" >&2; exec sleep 600']}}}]");
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "Open <b>https://login.example/device");
        click(desktop.window(), "Cancel");
        VERIFY_SHOWS(desktop.window(), "cancelled");
        QVERIFY(!visibleText(desktop.window()).contains("login.example"));
    }
};

REGISTER_SUITE(SetUpTest);
#include "setuptest.moc"
