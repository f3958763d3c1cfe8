#include "net/loopbacklistener.h"
#include "net/requestguard.h"
#include "net/tcprelay.h"
#include "platform/localfiles.h"
#include "tests/fuzz/targets.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QDir>

#include <sys/socket.h>

using namespace gpuperch;
using namespace gpuperch::test;

class StreamRulesTest : public QObject
{
    Q_OBJECT

private slots:
    void theParsersKeepTheirPropertiesOnSplicedSeeds()
    {
        QByteArrayList seeds;
        for (const QFileInfo &seed : QDir(sourcePath("tests/fuzz/seeds/streams")).entryInfoList(QDir::Files))
            seeds.append(readFile(seed.filePath()));
        forSeeds(1000, [&seeds](Random &random) {
            QByteArray input;
            for (int parts = 1 + random.below(3); parts > 0; --parts) {
                const QByteArray &seed = seeds[random.below(seeds.size())];
                input += seed.mid(random.flip() ? 0 : random.below(seed.size()), 1 + random.below(2 * seed.size()));
            }
            input[random.below(input.size())] = static_cast<char>(random.below(256));
            try {
                fuzz::streams(input);
            } catch (const fuzz::BrokenProperty &broken) {
                QFAIL(broken.what());
            }
        });
    }

    void onlyThisComputersPagesAreServed_data()
    {
        QTest::addColumn<bool>("isServed");
        for (const char *headers :
             {"Host: localhost:6006", "Host: 127.0.0.1", "hOsT:[::1]:6006", "Accept: */*",
              "Host: localhost:9\r\nOrigin: http://localhost:9", "Host: [::1]:9\r\nOrigin: http://127.0.0.1:9"})
            QTest::newRow(headers) << true;
        for (const char *headers :
             {"Host: other.example", "Host: localhost.other.example:9", "Host: 127.0.0.1.other.example",
              "Host: ", "Host: localhost\r\nHost: other.example", "Host: localhost:9\r\nOrigin: http://other.example:9",
              "Host: localhost:9\r\nOrigin: null", "Host: localhost:9\r\nOrigin: http://localhost:10",
              "Host: localhost\r\nContent-Length: 1\r\nTransfer-Encoding: chunked", "Content-Length: -1"})
            QTest::newRow(headers) << false;
    }

    void onlyThisComputersPagesAreServed()
    {
        QFETCH(const bool, isServed);
        const QByteArray request = QByteArray("GET / HTTP/1.1\r\n") + QTest::currentDataTag() + "\r\n\r\n";
        net::RequestGuard guard;
        QCOMPARE(guard.admit(request), isServed ? request : QByteArray());
        QCOMPARE(guard.hasRefused(), !isServed);
    }

    void aLongTargetOrARefusedUpgradeDoesNotEndTheChecks()
    {
        const QByteArray foreign = " HTTP/1.1\r\nHost: other.example\r\n\r\n";
        net::RequestGuard lengthy;
        QVERIFY(!lengthy.admit(QByteArray("GET /" + QByteArray(3'000'000, 'x') + foreign)).contains("Host"));

        for (const bool isSwitched : {true, false}) {
            net::RequestGuard guard;
            QVERIFY(!guard.admit("GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n\r\n").isEmpty());
            guard.observe("HTTP/1.");
            guard.observe(isSwitched ? "1 101 Switching Protocols\r\n\r\n" : "1 200 OK\r\nContent-Length: 0\r\n\r\n");
            QCOMPARE(guard.admit(QByteArray("GET /" + foreign)).isEmpty(), !isSwitched);
        }
    }

    void otherProtocolsPassAtOnce()
    {
        for (const QByteArray &first : QByteArrayList{"ping", "SSH-2.0-x y\r\n", "\x16\x03\x01", "GET key\r\n",
                                                      "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", QByteArray(3'000'000, 'x')})
            QVERIFY(net::RequestGuard().admit(first) == first);
    }

    void aDirectRelayRefusesOtherSitesAndOutlastsAHalfClose()
    {
        net::LoopbackListener server;
        net::LoopbackListener relay;
        QVERIFY(server.listen(0) && relay.listen(0));
        connect(&server, &net::LoopbackListener::accepted, &server, [&server](qintptr descriptor) {
            auto *stream = new net::LocalStream(descriptor, &server);
            stream->setPaused(false);
            connect(stream, &net::LocalStream::peerFinishedSending, stream, [stream] {
                stream->write("HTTP/1.1 200 OK\r\n\r\n");
                stream->deleteLater();
            });
        });
        connect(&relay, &net::LoopbackListener::accepted, &relay, [&](qintptr descriptor) {
            (new net::TcpRelay(descriptor, "127.0.0.1", server.port(), &relay))->refuseOtherSites();
        });
        for (const QByteArray host : {"localhost", "other.example"}) {
            QTcpSocket client;
            client.connectToHost(QHostAddress::LocalHost, relay.port());
            client.write("GET / HTTP/1.1\r\nHost: " + host + "\r\n\r\n");
            QVERIFY(client.waitForBytesWritten());
            shutdown(static_cast<int>(client.socketDescriptor()), SHUT_WR);
            QVERIFY(eventually([&client] { return client.state() == QAbstractSocket::UnconnectedState; }));
            QCOMPARE(client.readAll().mid(9, 3), host == "localhost" ? "200" : "403");
        }
    }

    void aLinkInTheTargetIsNeverFollowed()
    {

        const QString outside = writeFile("outside/kept", "old");
        writeFile("target/other", "old");
        QFile::link(QDir::home().filePath("outside"), QDir::home().filePath("target/link"));
        const auto place = [](const FileTree &tree) {
            StagingFolder stage(QFile::encodeName(QDir::home().filePath("target")));
            Result<void> step = stage.create();
            for (const auto &[path, entry] : tree) {
                QFile file;
                step = entry.kind == FileEntry::Folder ? stage.makeFolder(path) : stage.openFile(file, path);
            }
            return step.and_then([&] { return stage.place(tree); });
        };
        const FileEntry folder{FileEntry::Folder, 0755};
        VERIFY_CONTAINS(errorOf(place({{"", folder}, {"/a", {}}, {"/link", folder}, {"/link/kept", {}}})),
                        "it is a link");
        QCOMPARE(
            QDir(QDir::home().filePath("target")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
            (QStringList{"link", "other"}));
        QCOMPARE(errorOf(place({{"", folder}, {"/link", {}}})), "");
        QVERIFY(!QFileInfo(QDir::home().filePath("target/link")).isSymLink());
        QCOMPARE(readFile(outside), "old");
    }
};

REGISTER_SUITE(StreamRulesTest);
#include "streamrulestest.moc"
