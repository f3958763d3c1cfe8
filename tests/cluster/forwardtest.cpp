#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QCryptographicHash>
#include <QScopeGuard>
#include <QTcpSocket>
#include <QTest>

#include <span>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto webServer =
    " --interactive -i gpuperch.local/busybox:1 --command -- sh -c 'mkdir /www; cd /www; hostname > name; "
    "head -c 30000000 /dev/urandom > big; md5sum big > sum; trap \"exit 143\" TERM; httpd -f -p 8080 & wait'";

constexpr auto cpuNode = "{apiVersion: v1, kind: Node, "
                         "metadata: {name: cpu-node, labels: {kubernetes.io/hostname: cpu-node}}, "
                         "status: {allocatable: {cpu: 256, memory: 1Ti, pods: 100}, "
                         "capacity: {cpu: 256, memory: 1Ti, pods: 100}, conditions: [{type: Ready, status: 'True'}]}}";

int portIn(const QString &announcement)
{
    return QRegularExpression(R"(^Forwarding from 127.0.0.1:(\d+) -> 8080$)").match(announcement).captured(1).toInt();
}

QUrl pageAt(int port, const QString &path)
{
    return QUrl(QString("http://localhost:%1/%2").arg(port).arg(path));
}

void startStalledDownloads(std::span<QTcpSocket> readers, int port)
{
    for (QTcpSocket &reader : readers) {
        reader.setReadBufferSize(1024);
        reader.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
        reader.write("GET /big HTTP/1.0\r\n\r\n");
    }
}

bool showsLoss(const QUrl &board)
{
    return eventually([&] { return newestStep(board) > 0; }, 200);
}

} // namespace

class ForwardTest : public QObject
{
    Q_OBJECT

private slots:
    void slowReadersEachGetEveryByte()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit web") + webServer), 0);
        Process forward(gpuperchPath(), wordsIn("port-forward web --port 0:8080"));
        const int port = portIn(forward.nextLine());
        QByteArray sum;
        QVERIFY(eventually([&] { return !(sum = fetch(pageAt(port, "sum"))).isEmpty(); }));

        std::array<QTcpSocket, 6> readers;
        startStalledDownloads(readers, port);
        QVERIFY(eventually([&] { return std::ranges::all_of(readers, &QTcpSocket::bytesAvailable); }));
        QCOMPARE(fetch(pageAt(port, "sum")), sum);

        for (QTcpSocket &reader : readers) {
            reader.setReadBufferSize(0);
            while (reader.waitForReadyRead()) {
            }
            const QByteArray reply = reader.readAll();
            const QByteArray body = reply.sliced(reply.indexOf("\r\n\r\n") + 4);
            QCOMPARE(QCryptographicHash::hash(body, QCryptographicHash::Md5).toHex(), sum.first(32));
        }

        const Outcome second = runGpuperch(QString("port-forward web --port %1:8080").arg(port));
        VERIFY_STATUS(second, 1);
        VERIFY_CONTAINS(second.err, QString::number(port));
        VERIFY_STATUS(forward.interrupt(), 130);
        QVERIFY(!isListening(port));
    }

    void connectionsShareSocketsAndWaitForNoLastingOne()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit web") + webServer), 0);
        Process forward(gpuperchPath(), wordsIn("port-forward web --port 0:8080"));
        const int port = portIn(forward.nextLine());
        QByteArray sum;
        QVERIFY(eventually([&] { return !(sum = fetch(pageAt(port, "sum"))).isEmpty(); }));

        // How many sockets a burst takes depends on how fast the pod answers, so they are counted before it.
        constexpr int inTurn = 60;
        Process counted(gpuperchPath(), wordsIn("--verbose port-forward web --port 0:8080"));
        const QUrl page = pageAt(portIn(counted.nextLine()), "sum");
        for (int request = 0; request < inTurn; ++request)
            QCOMPARE(fetch(page), sum);
        const qsizetype opened = counted.interrupt().err.count("/portforward");
        QVERIFY2(opened > 0 && opened < inTurn, qPrintable(QString::number(opened)));

        // More than are opened at once.
        std::array<QTcpSocket, 20> stalled;
        startStalledDownloads(stalled, port);
        QVERIFY(eventually([&] { return std::ranges::all_of(stalled, &QTcpSocket::bytesAvailable); }));

        std::array<QTcpSocket, 200> burst;
        for (QTcpSocket &client : burst) {
            connect(&client, &QTcpSocket::readyRead, [&client, &sum] {
                if (client.peek(1000).endsWith(sum)) {
                    client.setProperty("isWhole", true);
                    client.close();
                }
            });
            client.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
            client.write("GET /sum HTTP/1.0\r\n\r\n");
        }
        const auto isWhole = [](const QTcpSocket &client) { return client.property("isWhole").toBool(); };
        QVERIFY(eventually([&] { return std::ranges::all_of(burst, isWhole); }));
    }

    void aServerForOneClientAtATimeSeesOnlyTheRealConnections()
    {
        const TestNamespace space;
        const QString program = readFile(sourcePath("tests/programs/oneatatime.py"));
        VERIFY_STATUS(
            Process(gpuperchPath(), wordsIn("submit web -i gpuperch.local/trainer:1 --command -- python -c") << program)
                .finish(),
            0);
        Process forward(gpuperchPath(), wordsIn("port-forward web --port 0:8080"));
        const QUrl page = pageAt(portIn(forward.nextLine()), "");
        int count = 0;
        QVERIFY(eventually([&] { return (count = fetch(page).toInt()) > 0; }));
        for (int request = 0; request < 10; ++request)
            QCOMPARE(fetch(page).toInt(), ++count);

        Process other(gpuperchPath(), wordsIn("port-forward web --port 0:8080"));
        QCOMPARE(fetch(pageAt(portIn(other.nextLine()), "")).toInt(), count + 1);
    }

    void thePortSurvivesANewPodAndARestartOfTheApiServer()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit web") + webServer), 0);
        Process forward(gpuperchPath(), wordsIn("port-forward web --port 0:8080"));
        const QUrl page = pageAt(portIn(forward.nextLine()), "name");
        const auto isServedByItsPod = [&] {
            return space.names("pods") == QStringList{"pod/" + fetch(page).trimmed()};
        };
        QVERIFY(eventually(isServedByItsPod, 200));

        space.kubectl("delete pods --all");
        QVERIFY(eventually(isServedByItsPod, 200));
        VERIFY_STATUS(clusterCommand({"restart-api"}), 0);
        QVERIFY(eventually(isServedByItsPod, 200));

        VERIFY_STATUS(runGpuperch("delete web"), 0);
        const Outcome ended = forward.finish();
        VERIFY_STATUS(ended, 1);
        VERIFY_CONTAINS(ended.err, "deleted");
    }

    void theViewerNeverBindsAClaimToANodeWithoutGpus()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit hog -g 8") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("hog", "state", "Running"), "state"), "Running");
        // Emptier than the real node, so the scheduler prefers it for any pod that it may take.
        VERIFY_STATUS(space.kubectl("create -f -", QByteArray("---\n") + cpuNode), 0);
        const auto removeNode = qScopeGuard([&] { space.kubectl("delete node cpu-node"); });
        space.kubectl("taint node cpu-node node.kubernetes.io/not-ready-");
        space.kubectl("run control --image gpuperch.local/busybox:1 --overrides "
                      "'{\"spec\": {\"nodeSelector\": {\"kubernetes.io/hostname\": \"cpu-node\"}}}'");
        QVERIFY(eventually([&] { return valueAt(space.get("pod control"), "spec.nodeName") == "cpu-node"; }));

        VERIFY_STATUS(runGpuperch(QString("submit run -g 1 --pvc local-tensorboard:1Gi:/logs --tensorboard") + trainer),
                      0);
        Process forward(gpuperchPath(), {"tensorboard", "run"});
        const auto viewer = [&] { return valueAt(space.get("pods -l gpuperch/viewer-of=run"), "items.0"); };
        QVERIFY(eventually([&] { return valueAt(viewer(), "status.conditions.0.reason") == "Unschedulable"; }));
        QCOMPARE(valueAt(describeWhen("run", "reason", "InsufficientGPUs"), "state"), "Pending");
        QCOMPARE(valueAt(space.get("pvc pvc-run-0"), "status.phase"), "Pending");

        VERIFY_STATUS(runGpuperch("delete hog"), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "nodes"), JsonArray{"gpu-node-1"});
        QVERIFY(showsLoss(QUrl(forward.nextLine())));
        QCOMPARE(valueAt(viewer(), "spec.nodeName"), "gpu-node-1");
    }

    void aClaimForOnePodIsServedByASidecarAndThenByAViewer()
    {
        const TestNamespace space;
        const QString flags = "submit run --new-pvc size=1Gi,path=/logs,accessmode-rwop --tensorboard";
        VERIFY_STATUS(runGpuperch(flags + trainer + " --steps 40"), 0);
        Process forward(gpuperchPath(), {"tensorboard", "run"});
        const QUrl board(forward.nextLine());
        QVERIFY(showsLoss(board));
        QCOMPARE(space.names("jobs -l gpuperch/viewer-of"), QStringList());

        QCOMPARE(valueAt(describeWhen("run", "state", "Succeeded"), "state"), "Succeeded");
        QVERIFY(eventually([&] { return newestStep(board) == 40; }, 200));
        QCOMPARE(space.names("jobs -l gpuperch/viewer-of").size(), 1);
    }

    void aJobWithoutTensorBoardGetsOneLater()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/data") + trainer + " --logdir /data/tb"), 0);
        VERIFY_CONTAINS(runGpuperch("tensorboard run").err, "has no TensorBoard");
        VERIFY_STATUS(runGpuperch("tensorboard run --logdir /tmp"), 2);

        Process forward(gpuperchPath(), wordsIn("tensorboard run --logdir /data/tb"));
        QVERIFY(showsLoss(QUrl(forward.nextLine())));
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "logdir"), "/data/tb");
    }
};

REGISTER_SUITE(ForwardTest);
#include "forwardtest.moc"
