#include "base/json.h"
#include "tests/support/process.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QString kubeconfigFor(const QUrl &server)
{
    const QString config = "current-context: a\nclusters: [{name: a, cluster: {server: '%1'}}]\n"
                           "contexts: [{name: a, context: {cluster: a, namespace: team}}]";
    return " --kubeconfig " + writeFile("scripted", config.arg(server.toString()).toUtf8());
}

} // namespace

// The part of the command line's contract that needs no cluster.
class CommandLineTest : public QObject
{
    Q_OBJECT

private slots:
    void refusesBadInput_data()
    {
        QTest::addColumn<QString>("message");
        const QList<std::pair<const char *, QString>> rows{
            {"lst", "“lst” is not a command"},
            {"list --colour", "gpuperch list --help"},
            {"list -o xml", "--output"},
            {"list -n ''", "--namespace"},
            {"list -n a -p b", "not both"},
            {"list --kubeconfig /no/such", "/no/such"},
            {"describe", "Name a job"},
            {"delete -A", "does not take -A"},
            {"demo sideways", "demo up"},
            {"submit My_Run -i python", "cannot name a job"},
            {"submit a", "--image: "},
            {"submit a -i python --memory 16GB", "--memory: “16GB” is not a size. Did you mean 16Gi?"},
            {"submit a -i python -v /a:/data --logdir /tmp/tb", "for a new folder in /data/logs/a"},
            {"submit a -i python --dry-run=maybe", "--dry-run"},
            {"submit a -f /dev/null", "/dev/null is empty"},
            {"tensorboard a --port 70000", "--port"},
            {"port-forward a", "--port"},
        };
        for (const auto &[line, message] : rows)
            QTest::newRow(line) << message;
    }

    void refusesBadInput()
    {
        QFETCH(const QString, message);
        const Outcome outcome = runGpuperch(QTest::currentDataTag());
        VERIFY_STATUS(outcome, 2);
        VERIFY_CONTAINS(outcome.err, message);
        QCOMPARE(outcome.out, "");
    }

    void offersTheDemoWhenThereIsNoKubeconfig()
    {
        const Outcome outcome = runGpuperch("list");
        VERIFY_STATUS(outcome, 1);
        VERIFY_CONTAINS(outcome.err, "gpuperch demo up");
        QVERIFY(!QDir::home().exists(".kube"));
    }

    void namesAServerThatIsDown()
    {
        const QUrl closed = ScriptedServer().url();
        for (const QString command : {"list", "describe a", "delete a", "submit a -i python", "tensorboard a"}) {
            const Outcome outcome = runGpuperch(command + kubeconfigFor(closed));
            VERIFY_STATUS(outcome, 1);
            VERIFY_CONTAINS(outcome.err, "Cannot connect to " + closed.toString());
        }
    }

    void canBeInterruptedWhileAServerIsSilent()
    {
        ScriptedServer server;
        Process list(gpuperchPath(), wordsIn("list" + kubeconfigFor(server.url())));
        VERIFY_CONTAINS(server.next().target, "/namespaces/team/");
        VERIFY_STATUS(list.interrupt(), 130);
    }

    void keepsTheClustersTextFromDrivingTheTerminal()
    {
        ScriptedServer server;
        Process describe(gpuperchPath(), wordsIn("describe a" + kubeconfigFor(server.url())));
        server.serve([](const ScriptedServer::Exchange &exchange) {
            exchange.answer(403, json("{'message': 'no\\u001b[2Jentry'}"));
        });
        QCOMPARE(describe.finish().err, "error: no [2Jentry\n");
    }

    void verboseLogsEachRequestAndNoCredential()
    {
        ScriptedServer server;
        server.serve([](const ScriptedServer::Exchange &exchange) { exchange.answer(404, "{}"); });
        const QString config =
            "{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}], "
            "clusters: [{name: c, cluster: {server: '%1'}}], users: [{name: u, user: {token: hunter2}}]}";
        const QString option =
            " --kubeconfig " + writeFile("verbose.yaml", config.arg(server.url().toString()).toUtf8());
        const Outcome verbose = runGpuperch("describe a --verbose" + option);
        QVERIFY2(verbose.err.contains(QRegularExpression("http: GET /api\\S+ 404 \\d+ ms")),
                 qUtf8Printable(verbose.err));
        QVERIFY(!verbose.err.contains("hunter2"));
        QVERIFY(!runGpuperch("describe a" + option).err.contains("GET"));
    }

    void aDryRunNeedsNoCluster()
    {
        const Outcome outcome = runGpuperch("-o json submit a -i python --pvc data:/d --tensorboard --dry-run -n lab");
        VERIFY_STATUS(outcome, 0);
        VERIFY_CONTAINS(outcome.err, "Assumed that the claim data exists");
        const Json list = outcome.json();
        QCOMPARE(valueAt(list, "kind"), "List");
        QCOMPARE(valueAt(list, "items.0.kind"), "Job");
        QCOMPARE(valueAt(list, "items.1.metadata.name"), "a-tensorboard");
        QCOMPARE(valueAt(list, "items.1.metadata.namespace"), "lab");
    }

    void linksNoGuiLibrary()
    {
        const QString libraries = Process("ldd", {gpuperchPath()}).finish().out;
        VERIFY_CONTAINS(libraries, "libQt6Core");
        QVERIFY(!libraries.contains("libQt6Gui"));
    }
};

REGISTER_SUITE(CommandLineTest);
#include "commandlinetest.moc"
