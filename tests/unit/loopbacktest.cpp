#include "net/localstream.h"
#include "net/loopbacklistener.h"
#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <QNetworkInterface>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

#include <unistd.h>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// Greets whoever it lets in.
struct Doorman
{
    net::LoopbackListener listener;
    int admitted = 0;
    QList<LocalPeer> refused;

    Doorman()
    {
        QObject::connect(&listener, &net::LoopbackListener::accepted, &listener, [this](qintptr descriptor) {
            ++admitted;
            net::LocalStream(descriptor).write("welcome");
        });
        QObject::connect(&listener, &net::LoopbackListener::refused, &listener,
                         [this](const LocalPeer &peer) { refused.append(peer); });
        QVERIFY(listener.listen(0));
    }

    /// `script` has the connection as descriptor 3.
    [[nodiscard]] QStringList visit(const QString &host, const QString &script = "cat <&3") const
    {
        return {"bash", "-c", QString("exec 3<>/dev/tcp/%1/%2; %3").arg(host).arg(listener.port()).arg(script)};
    }
};

QString asOtherUser()
{
    return sourcePath("tests/support/as-other-user");
}

} // namespace

class LoopbackTest : public QObject
{
    Q_OBJECT

private slots:
    void cleanup() { qunsetenv(net::otherUsersVariable); }

    void bindsLoopbackAlone()
    {
        const Doorman doorman;
        for (const QTcpServer *server : doorman.listener.findChildren<QTcpServer *>())
            QVERIFY(!server->isListening() || server->serverAddress().isLoopback());
    }

    void letsInOnlyThisUser_data()
    {
        QTest::addColumn<QString>("host");
        QTest::newRow("IPv4") << "127.0.0.1";
        if (QNetworkInterface::allAddresses().contains(QHostAddress::LocalHostIPv6)) {
            QTest::newRow("IPv6") << "::1";
            QTest::newRow("IPv4 from an IPv6 socket") << "::ffff:127.0.0.1";
        }
    }

    void letsInOnlyThisUser()
    {
        QFETCH(const QString, host);
        Doorman doorman;
        QCOMPARE(Process("env", doorman.visit(host)).finish().out, "welcome");
        const Outcome other = Process(asOtherUser(), doorman.visit(host)).finish();
        VERIFY_CONTAINS(other.err, "reset by peer");
        QCOMPARE(doorman.admitted, 1);
        QCOMPARE(doorman.refused.size(), 1);
        QCOMPARE(doorman.refused.first().kind, LocalPeer::OtherUser);
        QVERIFY(doorman.refused.first().userId != geteuid());
    }

    // The kernel gives root as the owner of a closed socket.
    void refusesWhoeverSendsAndLeavesBeforeBeingAsked()
    {
        Doorman doorman;
        // With no event loop, so that both have gone when they are accepted.
        for (const char *script : {"true", "echo order >&3"})
            QCOMPARE(QProcess::execute(asOtherUser(), doorman.visit("127.0.0.1", script)), 0);
        QVERIFY(eventually([&] { return doorman.admitted + doorman.refused.size() > 0; }));
        QCOMPARE(doorman.admitted, 0);
        QCOMPARE(doorman.refused.size(), 1);
        QCOMPARE(doorman.refused.first().kind, LocalPeer::Unknown);
    }

    void letsInEverybodyIfTold()
    {
        qputenv(net::otherUsersVariable, "1");
        // NOLINTNEXTLINE(misc-const-correctness): it changes itself as it is visited.
        Doorman doorman;
        QCOMPARE(Process(asOtherUser(), doorman.visit("127.0.0.1")).finish().out, "welcome");
    }
};

REGISTER_SUITE(LoopbackTest);
#include "loopbacktest.moc"
