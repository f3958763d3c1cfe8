#include "tests/gui/desktop.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QScopeGuard>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class FirstRunTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        Desktop::forgetSettings();
        QDir::home().remove(".kube/config");
    }

    void offersTheDemoAndStartsIt()
    {
        qputenv("GPUPERCH_DEMO_PORT", QByteArray::number(ScriptedServer().url().port()));
        const auto removeDemo =
            qScopeGuard([] { VERIFY_STATUS(Process(sourcePath("packaging/demo/cluster"), {"remove"}).finish(), 0); });
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "Welcome to gpuperch");

        click(desktop.window(), "Start the demo cluster");
        VERIFY_SHOWS(desktop.window(), "Starting Kubernetes");
        VERIFY_SHOWS(desktop.window(), "Starting the example jobs");
        QVERIFY(desktop.waitForState("classifier-baseline", "Running"));
        VERIFY_SHOWS(desktop.window(), "GPUs are pretend");
        QVERIFY(!QDir::home().exists(".kube/config"));

        const Outcome listed = runGpuperch("list");
        VERIFY_CONTAINS(listed.err, "Using the demo cluster");
        VERIFY_CONTAINS(listed.out, "classifier-pilot");
    }

    void namesABrokenKubeconfigAndTakesTheMendedOne()
    {
        const TestNamespace space;
        const QString path = qEnvironmentVariable("KUBECONFIG");
        const QByteArray good = readFile(path);
        writeFile(path, "clusters: [");
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), path + " is not valid YAML");

        writeFile(path, good);
        click(desktop.window(), "Try again");
        VERIFY_SHOWS(desktop.window(), "No jobs in " + space.name());
    }

    void tellsUnreachableFromForbiddenAndSwitchesContext()
    {
        TestNamespace space;
        space.becomeUserWith("- {apiGroups: [''], resources: [pods], verbs: [get]}");
        const QString down = "current-context: down\nclusters: [{name: down, cluster: {server: '%1'}}]\n"
                             "contexts: [{name: down, context: {cluster: down}}]";
        const QString path = writeFile("down", down.arg(ScriptedServer().url().toString()).toUtf8());
        qputenv("KUBECONFIG", path.toUtf8() + ':' + qgetenv("KUBECONFIG"));
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "Cannot reach the cluster");

        choose(desktop.window(), "Cluster", "test");
        VERIFY_SHOWS(desktop.window(), "You may not see the jobs in " + space.name());
    }
};

REGISTER_SUITE(FirstRunTest);
#include "firstruntest.moc"
