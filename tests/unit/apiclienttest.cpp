#include "k8s/api/apiclient.h"

#include "net/networkthread.h"
#include "net/websocket.h"
#include "tests/support/await.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/suite.h"

#include <QScopeGuard>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::k8s;
using namespace gpuperch::test;

namespace {

/// Answers the first request with a status and headers, and any other with success.
struct Refusing
{
    Refusing(int status, const QByteArray &headers)
    {
        server.serve([=, this](const ScriptedServer::Exchange &exchange) {
            requests.append(exchange);
            if (requests.size() > 1)
                exchange.answer(200, "{}");
            else if (status == 0)
                exchange.close();
            else
                exchange.answer(status, json("{'message': 'No.'}"), headers);
        });
    }

    [[nodiscard]] Result<Reply> send(bool writes)
    {
        return await<Reply>([&](QObject *owner, const auto &done) {
            writes ? client.post("/jobs", {}, owner, done) : client.get("/jobs", owner, done);
        });
    }

    ScriptedServer server;
    QList<ScriptedServer::Exchange> requests;
    net::NetworkThread network;
    ApiClient client{network, Endpoint{.server = server.url(), .authorization = "Bearer secret"}};
};

} // namespace

class ApiClientTest : public QObject
{
    Q_OBJECT

private slots:
    // An upload once hung for good, when a reply from the pod had the rest flushed just before the socket's own notice.
    void aSocketTellsThatItHasDrainedWhoeverFlushedIt()
    {
        ScriptedServer server;
        net::NetworkThread network;
        ApiClient client(network, Endpoint{.server = server.url()});
        net::Remote<QObject> owner = network.adopt(std::make_unique<QObject>());
        std::atomic<bool> isCongested = false;
        std::atomic<bool> hasDrained = false;
        const auto stop = qScopeGuard([&] { network.destroyNow(std::move(owner)); });
        const auto sendTooMuch = [&](const Result<net::WebSocket *> &opened) {
            net::WebSocket *socket = opened.value();
            connect(socket, &net::WebSocket::drained, [&hasDrained] { hasDrained = true; });
            socket->send(QByteArray(32'000'000, '\0'));
            isCongested = socket->isCongested();
            for (const QDeadlineTimer deadline(patienceMs); socket->isCongested() && !deadline.hasExpired();)
                socket->send({});
        };
        QMetaObject::invokeMethod(owner.get(), [&] { client.upgradeToSpdy("/exec", "v4", owner.get(), sendTooMuch); });

        const ScriptedServer::Exchange upgrade = server.next();
        QObject::disconnect(upgrade.socket, &QTcpSocket::readyRead, nullptr, nullptr);
        upgrade.socket->setReadBufferSize(1);
        upgrade.write("HTTP/1.1 101 Switching Protocols\r\n\r\n");
        QVERIFY(eventually([&] { return isCongested.load(); }));
        upgrade.socket->setReadBufferSize(0);
        QVERIFY(eventually([&] { return upgrade.socket->skip(32'000'000) >= 0 && hasDrained; }));
    }

    void repeatsOnlyWhatTheServerDidNotDo_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("headers");
        QTest::addColumn<bool>("writes");
        QTest::addColumn<bool>("isRepeated");
        const QByteArray soon = "Retry-After: 0\r\n";
        const QByteArray moved = "Location: /new/jobs?a=b\r\n";
        QTest::newRow("a busy read") << 429 << soon << false << true;
        QTest::newRow("a busy write") << 429 << soon << true << true;
        QTest::newRow("busy for an hour") << 429 << QByteArray("Retry-After: 3600\r\n") << false << false;
        QTest::newRow("an unavailable read") << 503 << soon << false << true;
        QTest::newRow("an unavailable write") << 503 << soon << true << false;
        QTest::newRow("a write without an answer") << 0 << QByteArray() << true << false;
        QTest::newRow("a fixed token that is refused") << 401 << QByteArray() << false << false;
        QTest::newRow("a moved read") << 302 << moved << false << true;
        QTest::newRow("a moved write") << 307 << moved << true << true;
        QTest::newRow("a write that points to its result") << 302 << moved << true << false;
    }

    void repeatsOnlyWhatTheServerDidNotDo()
    {
        QFETCH(const int, status);
        QFETCH(const QByteArray, headers);
        QFETCH(const bool, writes);
        QFETCH(const bool, isRepeated);
        Refusing fixture(status, headers);
        QCOMPARE(fixture.send(writes).has_value(), isRepeated);
        QCOMPARE(fixture.requests.size(), isRepeated ? 2 : 1);
        QCOMPARE(fixture.requests.last().target, isRepeated && status < 400 ? "/new/jobs?a=b" : "/jobs");
        VERIFY_CONTAINS(fixture.requests.last().head, "Authorization: Bearer secret");
    }

    void credentialsNeverFollowARedirectToAnotherServer()
    {
        const ScriptedServer elsewhere;
        for (const QString &address : {elsewhere.url().toString(), elsewhere.url().toString().remove("http:")}) {
            Refusing fixture(307, "Location: " + address.toUtf8() + "/login?ticket=private\r\n");
            const QString message = errorOf(fixture.send(false));
            VERIFY_CONTAINS(message, "redirects to " + address + "/login,");
            QVERIFY(!elsewhere.hasRequests());
        }
    }

    void whatACallbackHoldsIsReleasedOnItsOwnThread()
    {
        constexpr int rounds = 200;
        std::atomic<int> releasedHere = 0;
        const auto release = [&releasedHere, here = QThread::currentThread()](void *) {
            releasedHere += QThread::currentThread() == here ? 1 : 0;
        };
        Refusing answering(200, {});
        for (int round = 0; round < rounds; ++round) {
            // Gone with the reply, when the network thread may still be announcing it.
            QEventLoop owner;
            answering.client.get(
                "/jobs", &owner,
                [&owner, held = std::shared_ptr<void>(nullptr, release)](const Result<Reply> &) { owner.quit(); });
            owner.exec();
        }
        QTRY_COMPARE(releasedHere.load(), rounds);
    }

    void givesUpOnAServerThatStaysBusy()
    {
        Refusing fixture(0, {});
        fixture.server.serve(
            [](const ScriptedServer::Exchange &exchange) { exchange.answer(429, "", "Retry-After: 0\r\n"); });
        VERIFY_CONTAINS(errorOf(fixture.send(false)), "too busy");
    }
};

REGISTER_SUITE(ApiClientTest);
#include "apiclienttest.moc"
