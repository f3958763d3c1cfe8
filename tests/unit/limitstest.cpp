#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <QCryptographicHash>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr qsizetype mebibyte = 1024 * 1024;

/// prlimit's arguments, with which gpuperch is killed beyond 1 GiB or a few seconds of processor time.
QStringList capped(const QString &line)
{
#ifdef __SANITIZE_ADDRESS__
    // ASan reserves terabytes of addresses, and is many times slower.
    const QStringList caps{"--cpu=50", "env",
                           "ASAN_OPTIONS=" + qEnvironmentVariable("ASAN_OPTIONS")
                               + ":hard_rss_limit_mb=1024:quarantine_size_mb=16"};
#else
    const QStringList caps{"--cpu=4", "--as=" + QString::number(1024 * mebibyte)};
#endif
    return caps + QStringList{gpuperchPath()} + wordsIn(line);
}

Outcome runCapped(const QString &line, const QByteArray &input = {})
{
    return Process("prlimit", capped(line), input).finish();
}

/// `piece` over and over, to just under `bytes`.
QByteArray filled(const QByteArray &piece, qsizetype bytes)
{
    return piece.repeated((bytes - 1024) / piece.size());
}

/// `before` and `after` around each number from `count` down to 1.
QByteArray countdown(const QByteArray &before, int count, const QByteArray &after)
{
    QByteArray text;
    for (int number = count; number > 0; --number)
        text += before + QByteArray::number(number).rightJustified(7, '0') + after;
    return text;
}

QByteArray aliasChain(const QByteArray &opening, const QByteArray &closing, int aliasesPerLink)
{
    QByteArray text = "a0: &a0 x\n";
    for (int link = 1; link < 100; ++link) {
        const QByteArray name = 'a' + QByteArray::number(link);
        text += name + ": &" + name + ' ' + opening
                + ("*a" + QByteArray::number(link - 1) + ',').repeated(aliasesPerLink) + closing + '\n';
    }
    return text;
}

/// Makes its text only when its row runs, for a file of at most the given size.
using Maker = std::function<QByteArray(qsizetype)>;

void addFile(const char *name, const QString &message, const Maker &make)
{
    QTest::newRow(name) << make << message;
}

void addRepeated(const char *name, const QString &message, const QByteArray &start, const QByteArray &piece,
                 const QByteArray &end = {})
{
    addFile(name, message, [=](qsizetype bytes) -> QByteArray { return start + filled(piece, bytes) + end; });
}

void addHostileYaml()
{
    QTest::addColumn<Maker>("make");
    QTest::addColumn<QString>("message");
    const QString values = "the limit is 150000";
    const QString levels = "the limit is 64 levels";
    const QString ahead = "300000 words and marks";
    addFile("a byte too many", " MiB", [](qsizetype bytes) { return QByteArray(bytes + 1, '#'); });
    addRepeated("brackets", ahead, "", "[");
    addRepeated("tiny scalars in brackets", ahead, "[", "1,", "]");
    addRepeated("tags in brackets", ahead, "[", "!<a>", "]");
    addRepeated("tiny scalars", values, "", "- 1\n");
    addRepeated("fractions", values, "", "- 0.1\n");
    addRepeated("aliases", values, "- &a b\n", "- *a\n");
    addRepeated("dashes", levels, "", "- ");
    addRepeated("documents", "1000 documents", "", "---\n");
    addFile("65 levels", levels, [](qsizetype) { return QByteArray(65, '[') + QByteArray(65, ']'); });
    addFile("aliases that multiply", values, [](qsizetype) { return aliasChain("[", "]", 9); });
    addFile("aliases that nest", levels,
            [](qsizetype) { return aliasChain(QByteArray(50, '['), QByteArray(50, ']'), 1); });
    addFile("aliases of a long text", values,
            [](qsizetype) -> QByteArray { return "- &a " + QByteArray(100'000, 'b') + filled("\n- *a", mebibyte); });
    addFile("keys in reverse order", values, [](qsizetype) { return countdown("k", 200'000, ": b\n"); });
    addFile("merges within merges", values, [](qsizetype) -> QByteArray {
        return "a: " + QByteArray("{<<: ").repeated(60) + '{' + countdown("k", 60'000, ": b,") + QByteArray(61, '}');
    });
}

/// A cluster with one running pod, which is a job and an exporter. It sends `hostile` to the requests that match
/// `victim`.
class HostileCluster
{
public:
    HostileCluster(const QString &victim, const QByteArray &hostile) : m_victim(victim), m_hostile(hostile)
    {
        m_server.listen(QHostAddress::LocalHost);
        QObject::connect(&m_server, &QTcpServer::pendingConnectionAvailable, &m_server, [this] {
            QTcpSocket *socket = m_server.nextPendingConnection();
            QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] { answer(*socket); });
        });
    }

    [[nodiscard]] QString option() const
    {
        const QString config = "current-context: a\nclusters: [{name: a, cluster: {server: 'http://127.0.0.1:%1'}}]\n"
                               "contexts: [{name: a, context: {cluster: a, namespace: team}}]";
        return "--kubeconfig " + writeFile("hostile-cluster", config.arg(m_server.serverPort()).toUtf8()) + ' ';
    }

    bool hasVictimLeft = false;
    static inline const QByteArray head = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";

private:
    void answer(QTcpSocket &socket)
    {
        if (!socket.peek(socket.bytesAvailable()).contains("\r\n\r\n"))
            return;
        const QString request = socket.readAll();
        const QString target = request.section(' ', 1, 1);
        if (target.contains(m_victim)) {
            const QByteArray key =
                request.section("Key: ", 1).section('\r', 0, 0).toLatin1() + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
            if (request.contains("Upgrade: websocket"))
                socket.write("HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: "
                             + QCryptographicHash::hash(key, QCryptographicHash::Sha1).toBase64() + "\r\n\r\n");
            socket.write(m_hostile);
            QObject::connect(&socket, &QTcpSocket::disconnected, &m_server, [this] { hasVictimLeft = true; });
        } else if (target.contains("watch=")) {
            socket.write(head);
        } else {
            socket.write(head + json(ordinaryReplyTo(target)));
        }
        if (!target.contains("watch="))
            socket.disconnectFromHost();
    }

    [[nodiscard]] QByteArray ordinaryReplyTo(const QString &target) const
    {
        const QByteArray pod =
            "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {'name': 'a', 'namespace': 'team', 'uid': 'a'},"
            "'spec': {'nodeName': 'n', 'containers': [{'name': 'c', 'resources': {'limits': {'nvidia.com/gpu': "
            "'1'}}}]},"
            "'status': {'phase': 'Running', 'containerStatuses': [{'name': 'c', 'ready': true, 'state': {'running': "
            "{}}}]}}";
        if (target.contains("dcgm-exporter"))
            return "{'items': [" + QByteArray(pod).replace("'team'", "'gpu-operator'") + "]}";
        if (target.endsWith("/pods/a"))
            return pod;
        if (target.endsWith("/configmaps/gpuperch") && m_victim.pattern() == "/proxy/api")
            return "{'data': {'prometheus': 'team/prometheus:80'}}";
        return "{'metadata': {'resourceVersion': '1'}, 'items': [" + (target.contains("/pods?") ? pod : "") + "]}";
    }

    QRegularExpression m_victim;
    QByteArray m_hostile;
    QTcpServer m_server;
};

/// 4 GiB of zeros in 4 MiB.
QByteArray gzipBomb()
{
    const QString script = "import sys, zlib; z = zlib.compressobj(wbits=31); "
                           "a, b = (z.compress(bytes(1 << 20)) + z.flush(zlib.Z_FULL_FLUSH) for _ in 'ab'); "
                           "open(sys.argv[1], 'wb').write(a + b * 4095)";
    const QString path = writeFile("bomb", {});
    std::ignore = Process("python3", {"-c", script, path}).finish();
    return readFile(path);
}

} // namespace

// The limits of docs/security.md, on the real program.
class LimitsTest : public QObject
{
    Q_OBJECT

private slots:
    void refusesAKubeconfig_data() { addHostileYaml(); }

    void refusesAKubeconfig()
    {
        QFETCH(const Maker, make);
        QFETCH(const QString, message);
        const Outcome outcome = runCapped("list --kubeconfig " + writeFile("hostile", make(8 * mebibyte)));
        VERIFY_STATUS(outcome, 2);
        VERIFY_CONTAINS(outcome.err, message);
    }

    void refusesAFile_data()
    {
        addHostileYaml();
        const QString values = "the limit is 150000";
        const QString size = "256 KiB";
        const QByteArray object = json("{'apiVersion': 'v1', 'kind': 'ConfigMap', 'metadata': {'name': 'a'}, 'data': ");
        addRepeated("JSON brackets", "64 levels", object, "[");
        addRepeated("JSON numbers", values, object + '[', "1,", "1]}");
        addRepeated("JSON documents", values, object + "{}}", "{}");
        addFile("numbers under long keys", values, [](qsizetype) -> QByteArray {
            return "a: " + ('{' + QByteArray(1000, 'k') + ": ").repeated(60) + '[' + filled("1,", 200'000) + ']'
                   + QByteArray(60, '}');
        });
        addFile("objects", "1000 objects", [](qsizetype) -> QByteArray {
            return "kind: List\nitems:\n"
                   + countdown("- {apiVersion: v1, kind: Secret, metadata: {name: s", 1001, "}}\n");
        });
        addRepeated("a long command", size, "runai submit a -i b", " -e A=b");
        addFile("a command of many words", "2000 words",
                [](qsizetype) -> QByteArray { return "runai submit a -i b" + countdown(" -e A", 10'000, "=b"); });
        addFile("a command with many comments", "one command",
                [](qsizetype) -> QByteArray { return "runai submit a" + filled("\n#", 256 * 1024) + "\nb"; });
        addRepeated("a long experiment", size, json("{'meta': {'cmd': '"), "a ", json("'}}"));
        addFile("an experiment of many values", "the limit is 5000", [](qsizetype) {
            return json("{'meta': {'envVars': {" + countdown("'V", 10'000, "': 1,") + "'W': 1}}}");
        });
        addRepeated("a deep experiment", "64 levels", json("{'meta': "), json("{'a': "));
        addRepeated("a long pipeline", size, json("{'outputs': [{'type': 'tensorboard', 'source': '"), "s3://a/b,",
                    json("'}]}"));
        addFile("a pipeline with a deep template", "64 levels", [](qsizetype) {
            return json("{'outputs': [{'type': 'tensorboard', 'pod_template_spec': '" + QByteArray(100'000, '[')
                        + "'}]}");
        });
        const QByteArray saved = json("{'gpuperchTemplate': 1, 'command': 'gpuperch submit a -i b");
        addRepeated("a long template", size, saved, " -e A=b", json("'}"));
        addRepeated("a template with a deep original", "64 levels", saved + json("', 'original': {'text': '"), "[",
                    json("'}}"));
    }

    void refusesAFile()
    {
        QFETCH(const Maker, make);
        QFETCH(const QString, message);
        const Outcome outcome = runCapped("submit --dry-run -n team -f " + writeFile("hostile", make(4 * mebibyte)));
        VERIFY_STATUS(outcome, 2);
        VERIFY_CONTAINS(outcome.err, message);
    }

    void refusesWhatNeverEnds()
    {
        VERIFY_CONTAINS(runCapped("list --kubeconfig /dev/zero").err, "larger than 8 MiB");
        VERIFY_CONTAINS(runCapped("submit -f /dev/zero").err, "larger than 4 MiB");
        VERIFY_CONTAINS(runCapped("tensorboard -f /dev/zero").err, "larger than 4 MiB");
    }

    void limitsStandardInputLikeAFile()
    {
        VERIFY_CONTAINS(runCapped("submit -f -", QByteArray(32 * mebibyte, '#')).err, "larger than 4 MiB");
        VERIFY_CONTAINS(runCapped("submit -f -", filled("- ", 4 * mebibyte)).err, "64 levels");
    }

    void readsASlowPipeToItsEnd()
    {
        const QString script = "for name in a b; do printf -- '---\\n{apiVersion: v1, kind: Secret, metadata: {name: "
                               "%s}}\\n' $name; sleep 0.3; done | \"$0\" submit --dry-run -n team -o json -f -";
        QCOMPARE(valueAt(Process("sh", {"-c", script, gpuperchPath()}).finish().json(), "items.1.metadata.name"), "b");
    }

    void acceptsWhatIsJustWithin_data()
    {
        QTest::addColumn<QByteArray>("text");
        const QByteArray object = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: ";
        QTest::newRow("64 levels of many values")
            << object + QByteArray(63, '[') + filled("a,", 2 * 149'000) + QByteArray(63, ']');
        QTest::newRow("the largest ConfigMap")
            << object + "\n  table: |\n" + filled("    epoch-1,0.253,0.507,ok\n", mebibyte);
        QTest::newRow("1000 documents") << countdown("---\n{apiVersion: v1, kind: Secret, metadata: {name: s", 1000,
                                                     "}}\n");
        QTest::newRow("2000 words") << "runai submit a -i b" + countdown(" -v=/a:/b", 1997, "");
    }

    void acceptsWhatIsJustWithin()
    {
        QFETCH(const QByteArray, text);
        VERIFY_STATUS(runCapped("submit --dry-run -n team -o yaml -f " + writeFile("large", text)), 0);
    }

    void refusesAReply_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("victim");
        QTest::addColumn<Maker>("make");
        QTest::addColumn<QString>("message");
        const auto add = [](const char *name, const QString &command, const QString &victim, const QString &message,
                            qsizetype mebibytes, const QByteArray &start, const QByteArray &piece,
                            const QByteArray &end = {}) {
            QTest::newRow(name) << command << victim << Maker([=](qsizetype) -> QByteArray {
                return start + filled(piece, mebibytes * mebibyte) + end;
            }) << message;
        };
        const QByteArray &head = HostileCluster::head;
        add("a long list", "list", "/jobs", "128 MiB", 129, head, " ");
        add("a deep list", "list", "/jobs", "64 levels", 127, head, "[");
        add("a list of tiny values", "list", "/jobs", "too many values", 127, head + '[', "1,", "1]");
        add("an object of tiny values", "describe job/a", "/jobs/a", "too many values", 127, head + '[', "1,", "1]");
        add("a refusal of tiny values", "list", "/jobs", "status 500", 127, "HTTP/1.1 500 No\r\n\r\n[", "1,", "1]");
        QTest::newRow("gzip") << "list" << "/jobs" << Maker([](qsizetype) -> QByteArray {
            return "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzipBomb();
        }) << "128 MiB";
        add("a frame", "exec pod/a -- true", "/exec", "4 MiB", 8, "\x82\x7f" + QByteArray::fromHex("0000010000000000"),
            "a");
        add("endless fragments", "exec pod/a -- true", "/exec", "4 MiB", 8, QByteArray::fromHex("020101"),
            QByteArray::fromHex("007d") + QByteArray(125, 'a'));
        add("an exporter's", "gpus --utilisation", "/proxy/metrics", "4 MiB", 5, head, "#");
        add("a long one of Prometheus", "gpus --utilisation", "/proxy/api", "64 MiB", 65, head, " ");
        add("a deep one of Prometheus", "gpus --utilisation", "/proxy/api", "64 levels", 63, head, "[");
        add("tiny values of Prometheus", "gpus --utilisation", "/proxy/api", "the limit is 4000000", 63, head + '[',
            "1,", "1]");
    }

    void refusesAReply()
    {
        QFETCH(const QString, command);
        QFETCH(const QString, victim);
        QFETCH(const Maker, make);
        QFETCH(const QString, message);
        // NOLINTNEXTLINE(misc-const-correctness): it changes itself as it is asked.
        HostileCluster cluster(victim, make(0));
        const Outcome outcome = runCapped(cluster.option() + command);
        QVERIFY2(outcome.status >= 0, qUtf8Printable("It was killed. " + outcome.err));
        VERIFY_CONTAINS(outcome.err, message);
    }

    void dropsAWatchWhoseLineNeverEnds()
    {
        HostileCluster cluster("/jobs.*watch=", HostileCluster::head + QByteArray(17 * mebibyte, '['));
        Process logs("prlimit", capped(cluster.option() + "logs -f pod/a"));
        QVERIFY(eventually([&cluster] { return cluster.hasVictimLeft; }));
        VERIFY_STATUS(logs.interrupt(), 130);
    }
};

REGISTER_SUITE(LimitsTest);
#include "limitstest.moc"
