#include "tests/support/slowlink.h"

#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QCryptographicHash>
#include <QScopeGuard>
#include <QTcpSocket>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

// At 2 MB/s, the last megabytes of this are on their way when a client that pings every ten seconds does so.
constexpr auto bigFileServer =
    " --interactive -i gpuperch.local/busybox:1 --command -- sh -c 'mkdir /www; cd /www; seq 150000; "
    "head -c 31000000 /dev/urandom > big; head -c 3000000 big > part; md5sum < big > sum; httpd -f -p 8080'";

QString statusOfReplyTo(QTcpSocket &socket, const QByteArray &headers)
{
    socket.write("HEAD / HTTP/1.1\r\n" + headers + "\r\n\r\n");
    QByteArray reply;
    std::ignore = eventually([&] { return reply.append(socket.readAll()).contains("\r\n\r\n"); }, 5);
    return reply.mid(9, 3);
}

} // namespace

class SlowLinkTest : public QObject
{
    Q_OBJECT

private slots:
    void nothingLosesItsEnd()
    {
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit web") + bigFileServer), 0);
        Outcome sum;
        QVERIFY(eventually([&] { return (sum = runGpuperch("exec web -- cat /www/sum")).out.size() > 32; }));
        const QString part = runGpuperch("exec web -- sh -c 'md5sum < /www/part'").out;
        const SlowLink link;
        Process forward("env", link.gpuperch("port-forward web --port 0:8080"));
        const QString port = forward.nextLine().section(':', 1).section(' ', 0, 0);

        // Without the verb create there is no SPDY, and a loss can only be told.
        const QString admin = writeFile("admin", readFile(qEnvironmentVariable("KUBECONFIG")));
        space.becomeUserWith(
            documentedRules().replace("pods/attach], verbs: [get, create]", "pods/attach], verbs: [get]"));
        const QString stalled = " | (sleep 12; md5sum)";
        const QString viaSlow = "KUBECONFIG=" + link.kubeconfig() + " \"$0\" ";
        const QString viaFast = "KUBECONFIG=" + admin + " \"$0\" ";
        const QList<std::pair<QString, QString>> cases{
            {"python3 -c 'import socket, sys; s = socket.create_connection((\"127.0.0.1\", " + port
                 + ")); s.sendall(b\"GET /big HTTP/1.0\\r\\n\\r\\n\"); s.shutdown(socket.SHUT_WR); "
                   "sys.stdout.buffer.write(s.makefile(\"rb\").read().split(b\"\\r\\n\\r\\n\", 1)[1])' | md5sum",
             sum.out},
            {viaSlow + "cp web:/www/big ~/big && md5sum < ~/big", sum.out},
            {viaSlow + "exec web -- cat /www/big | md5sum", sum.out},
            {viaSlow + "exec -i web -- cat /www/big | md5sum", sum.out},
            {viaFast + "exec web -- cat /www/part" + stalled, part},
            {viaFast + "exec -i web -- cat /www/part" + stalled, part},
            {viaFast + "exec web -- sh -c 'echo lost >&2' 2>/dev/full; echo $?", "1\n"},
            {viaFast + "logs web | (sleep 12; tail -n 1)", "150000\n"},
            {"echo in | \"$0\" exec -i web -- sh -c 'cat; printf \"\\036\"; echo oops >&2; exit 3' 2>~/err; echo $?; "
             "cat ~/err",
             "in\n\0363\noops\n"},
            {"{ \"$0\" exec -i web -- cat /www/big 2>/dev/null || touch ~/told; }" + stalled
                 + " > ~/sum; [ -e ~/told ] && echo '" + sum.out.trimmed() + "' || cat ~/sum",
             sum.out},
        };
        std::list<Process> running;
        for (const auto &[script, expected] : cases)
            running.emplace_back("bash", QStringList{"-o", "pipefail", "-c", script, gpuperchPath()});
        QStringList wrong;
        for (const auto &[script, expected] : cases) {
            const Outcome outcome = running.front().finish();
            if (outcome.status != 0 || outcome.out != expected)
                wrong.append(script + " gave " + QString::number(outcome.status) + ' ' + outcome.out
                             + outcome.err.right(200));
            running.pop_front();
        }
        QVERIFY2(wrong.isEmpty(), qUtf8Printable(wrong.join('\n')));
    }

    void aForwardCarriesUploadsWithAndWithoutSpdy()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(
            runGpuperch(
                QString("submit sink") + shellScript
                + "'nc -ll -p 7000 -e sh -c \"head -c 8000000 | md5sum\" & nc -ll -p 7001 -e sh -c \"md5sum > /sum\"'"),
            0);
        QString config = readFile(qEnvironmentVariable("KUBECONFIG"));
        const QRegularExpression apiPort("(?<=127.0.0.1:)\\d+");
        QProcess proxy;
        const auto stopProxy = qScopeGuard([&proxy] { proxy.closeWriteChannel(), proxy.waitForFinished(); });
        proxy.start("python3", {sourcePath("tests/programs/faultproxy.py"), sharedFolder() + "/../pki",
                                apiPort.match(config).captured()});
        QVERIFY(eventually([&proxy] { return proxy.canReadLine(); }));
        const QString proxied =
            "KUBECONFIG=" + writeFile("proxied", config.replace(apiPort, proxy.readLine().trimmed()).toUtf8());

        for (const char filler : {'a', 'b'}) {
            const QByteArray data(8'000'000, filler);
            const QByteArray sum = QCryptographicHash::hash(data, QCryptographicHash::Md5).toHex() + "  -\n";
            Process forward("env", QStringList{proxied, gpuperchPath()}
                                       + wordsIn("port-forward sink --port 0:7000 --port 0:7001"));
            QStringList lines{forward.nextLine(), forward.nextLine()};
            std::ranges::sort(lines, {}, [](const QString &line) { return line.right(4); });
            QVERIFY(eventually([] { return runGpuperch("exec sink -- netstat -ltn").out.count(":700") == 2; }));
            for (const int which : {0, 0, 0, 1}) {
                QTcpSocket socket;
                socket.connectToHost(QHostAddress::LocalHost,
                                     lines[which].section(':', 1).section(' ', 0, 0).toUShort());
                socket.write(data);
                // This one leaves at once, and what it sent must arrive all the same.
                if (which == 1)
                    socket.disconnectFromHost();
                QVERIFY(eventually([&] {
                    return which == 1 ? runGpuperch("exec sink -- cat /sum").out == sum : socket.peek(99) == sum;
                }));
            }
            proxy.write("dated\n");
            QVERIFY(eventually([&proxy] { return proxy.readAll().contains("done"); }));
        }
    }

    void onlyPortForwardServesOtherSites()
    {
        const TestNamespace space;
        VERIFY_STATUS(Process(gpuperchPath(), wordsIn("submit web -i gpuperch.local/trainer:1 --command -- sh -c")
                                                  << "nc -ll -p 7000 -e cat & python -m http.server -p HTTP/1.1 8080")
                          .finish(),
                      0);
        Process page(gpuperchPath(), wordsIn("connect web --port 8080"));
        const auto port = static_cast<quint16>(QUrl(page.nextLine()).port());
        for (const QByteArray headers : {"Host: other.example", "Host: localhost\r\nOrigin: http://other.example"}) {
            for (const bool isFirst : {true, false}) {
                QTcpSocket socket;
                socket.connectToHost(QHostAddress::LocalHost, port);
                if (!isFirst)
                    QCOMPARE(statusOfReplyTo(socket, "Host: localhost"), "200");
                QCOMPARE(statusOfReplyTo(socket, headers), "403");
            }
        }

        Process pipe(gpuperchPath(), wordsIn("port-forward web --port 0:8080"));
        QTcpSocket plain;
        plain.connectToHost(QHostAddress::LocalHost, pipe.nextLine().section(':', 1).section(' ', 0, 0).toUShort());
        QCOMPARE(statusOfReplyTo(plain, "Host: other.example"), "200");

        Process other(gpuperchPath(), wordsIn("connect web --port 7000"));
        QTcpSocket echo;
        echo.connectToHost(QHostAddress::LocalHost, other.nextLine().section(':', -1).toUShort());
        echo.write("hello");
        QVERIFY(eventually([&echo] { return echo.peek(5) == "hello"; }));
    }

    void aSliceOfTheCampaignDamagesNoTarget()
    {
        QProcess campaign;
        campaign.setProcessChannelMode(QProcess::MergedChannels);
        campaign.start("python3",
                       {"-B", sourcePath("tests/campaign/campaign.py"), gpuperchPath(), "--copies=32", "--forwards=0"});
        QVERIFY(campaign.waitForFinished(10 * patienceMs));
        const QByteArray report = campaign.readAll();
        QVERIFY2(campaign.exitCode() == 0 && report.contains("32 copies, 0 wrong"), report);
    }
};

REGISTER_SUITE(SlowLinkTest);
#include "slowlinktest.moc"
