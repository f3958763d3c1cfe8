#include "tests/gui/desktop.h"
#include "tests/support/logins.h"
#include "tests/support/roles.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDialog>
#include <QRegularExpression>

using namespace gpuperch;
using namespace gpuperch::test;

/// An administrator, who could change anything, goes through a proxy that records every request.
class LookingTest : public QObject
{
    Q_OBJECT

    // The first release left the parameter server of a finished job running.
    void addFinishedTensorFlowJob()
    {
        const QString job =
            "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: %1, ownerReferences: [%4], labels: &labels "
            "{app.kubernetes.io/managed-by: gpuperch, gpuperch/type: training, gpuperch/group: tf, gpuperch/role: %2}, "
            "annotations: {gpuperch/format: '1', gpuperch/owner: somebody}}, spec: {backoffLimit: 0, completionMode: "
            "Indexed, completions: 1, template: {metadata: {labels: *labels}, spec: {restartPolicy: Never, "
            "containers: [{name: main, image: 'gpuperch.local/busybox:1', command: [sleep, '%3']}]}}}}\n";
        VERIFY_STATUS(m_space->kubectl("create -f -", job.arg("tf", "worker", "0", "").toUtf8()), 0);
        const QString owner = "{apiVersion: batch/v1, kind: Job, name: tf, controller: true, uid: "
                              + textAt(m_space->get("job tf"), "metadata.uid") + '}';
        VERIFY_STATUS(m_space->kubectl("create -f -", job.arg("tf-ps", "ps", "999", owner).toUtf8()), 0);
        VERIFY_STATUS(m_space->kubectl("wait --for condition=Complete --timeout 60s job/tf"), 0);
        VERIFY_STATUS(m_space->kubectl("wait --for jsonpath={.status.ready}=1 --timeout 60s job/tf-ps"), 0);
    }

    /// Those since the last call.
    QStringList newRequests()
    {
        const QStringList all = QString(readFile(m_record)).split('\n', Qt::SkipEmptyParts);
        return all.mid(std::exchange(m_seen, all.size()));
    }

    // A shell is opened with a GET too. The one that reads curves in a running pod is told by the tools that it asks
    // for.
    static QString writesAmong(QStringList requests)
    {
        static const QRegularExpression harmless(
            "^GET (?!\\S+/(exec|attach)\\?)|command=cat%20dd%20find%20stat$|[?&]dryRun=All|"
            "^POST /apis/\\w+.k8s.io/v1/selfsubject(access|rules)?reviews(\\?|$)");
        requests.removeIf([](const QString &request) { return request.contains(harmless); });
        return requests.join('\n');
    }

    std::optional<TestNamespace> m_space;
    std::optional<TestQueue> m_queue;
    std::optional<ClusterGrant> m_grant;
    std::optional<Process> m_proxy;
    QString m_record;
    qsizetype m_seen = 0;

private slots:
    void initTestCase()
    {
        Desktop::forgetSettings();
        m_space.emplace();
        VERIFY_STATUS(runGpuperch(QString("submit run -g 1 --pvc :1Gi:/logs --tensorboard") + trainer), 0);
        VERIFY_STATUS(runGpuperch(QString("submit big -g 64") + sleeper), 0);
        VERIFY_STATUS(runGpuperch(QString("submit broken") + shellScript + "'echo oops; exit 1'"), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");
        m_queue.emplace(*m_space);
        addFinishedTensorFlowJob();

        m_space->becomeUserWith(documentedRules());
        m_grant.emplace(*m_space, "- {apiGroups: ['*'], resources: ['*'], verbs: ['*']}\n");
        const QString pki = sharedFolder() + "/../pki";
        const QUrl server(m_space->kubectl("config view -o jsonpath={.clusters[0].cluster.server}").out);
        m_record = writeFile("requests", {});
        m_proxy.emplace("python3", QStringList{sourcePath("tests/programs/recordingproxy.py"), pki,
                                               QString::number(server.port()), m_record});
        const QString cluster =
            "server: 'https://127.0.0.1:" + m_proxy->nextLine() + "', certificate-authority: '" + pki + "/ca.crt'";
        const QString user = "token: " + m_space->kubectl("create token user").out.trimmed();
        qputenv("KUBECONFIG", writeFile("recorded", kubeconfigWith(cluster, user, m_space->name())).toUtf8());
    }

    void cleanupTestCase()
    {
        m_proxy.reset();
        m_grant.reset();
        m_queue.reset();
        m_space.reset();
    }

    void aCommandOnlyReads_data()
    {
        QTest::addColumn<QString>("command");
        for (const char *command :
             {"gpus",
              "gpus --utilisation",
              "list",
              "list -A",
              "list volumes -A",
              "list tensorboards -A",
              "describe tf",
              "describe big",
              "describe broken",
              "events tf",
              "manifest tf",
              "logs tf",
              "logs run --tail 1",
              "metrics run",
              "ls run:/logs",
              "wait tf",
              "queues",
              "nodes",
              "nodes drain gpu-node-1 --dry-run",
              "quota set default --gpus 1 --dry-run",
              "usage -A",
              "doctor",
              "template list --site",
              "template save run",
              "clone run --dry-run=server",
              "submit new -g 1 --pvc :1Gi:/logs --tensorboard -i gpuperch.local/trainer:1 --dry-run=server",
              "submit new --workers 2 --sweep LR=1,2 -i gpuperch.local/trainer:1 --dry-run=server"})
            QTest::newRow(command) << command;
    }

    void aCommandOnlyReads()
    {
        QFETCH(const QString, command);
        const Outcome outcome = runGpuperch(command);
        const QStringList requests = newRequests();
        QCOMPARE(writesAmong(requests), "");
        VERIFY_STATUS(outcome, 0);
        QVERIFY(!requests.isEmpty());
    }

    void theWindowOnlyReads()
    {
        {
            Desktop desktop;
            QWidget *window = desktop.window();
            QVERIFY(desktop.waitForState("tf", "Succeeded"));
            desktop.workspace().chooseNamespace({});
            for (const char *job : {"tf", "big", "broken", "run"}) {
                QVERIFY(eventually([&] { return !desktop.cell(job, "State").isEmpty(); }));
                desktop.select(job);
                for (const char *tab : {"Logs", "Metrics", "Events", "YAML", "Overview"}) {
                    desktop.openTab(tab);
                    QTest::qWait(250);
                }
            }
            for (const auto &[page, text] : {std::pair{"GPUs", "By team"},
                                             {"Queues", "Queues and quotas"},
                                             {"Usage", "Median wait"},
                                             {"Nodes", "Jobs here"}}) {
                click(window, page);
                VERIFY_SHOWS(window, text);
            }
            for (const auto &[page, row] : {std::pair{"TensorBoards", "run"}, {"Volumes", "pvc-run-0"}}) {
                click(window, page);
                QVERIFY(!selectRow(window, row).isEmpty());
            }
            click(window, "History");
            click(window, "Jobs");
            QWidget *wizard = desktop.openWizard();
            for (const char *page : {"GPUs and memory", "Workers", "Volumes", "TensorBoard", "Advanced", "Review"}) {
                click(wizard, page);
                QTest::qWait(250);
            }
        }
        const QStringList requests = newRequests();
        QCOMPARE(writesAmong(requests), "");
        QVERIFY(!requests.filter("/log?").isEmpty());
        QCOMPARE(valueAt(m_space->get("job tf-ps"), "status.ready"), 1);
    }

    void theProxySeesAWrite()
    {
        VERIFY_STATUS(runGpuperch("delete big"), 0);
        VERIFY_CONTAINS(writesAmong(newRequests()), "DELETE /apis/batch/v1/");
    }
};

REGISTER_SUITE(LookingTest);

#include "lookingtest.moc"
