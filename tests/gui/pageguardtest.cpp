#include "tests/gui/desktop.h"
#include "tests/support/fulldisk.h"
#include "tests/support/suite.h"
#include "widgets/boards/boardview.h"
#include "widgets/boards/pageproxy.h"

#include <QApplication>
#include <QDesktopServices>
#include <QDialog>
#include <QFileDialog>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>
#include <QUdpSocket>
#include <QWebEngineView>

#include <csignal>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

/// A pod's server. /page?HTML, /script?CODE, /file?BYTES and /redirect?URL answer with their queries, and /echo with
/// its body.
class PodSite : public QTcpServer
{
public:
    QStringList asked;

    PodSite()
    {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::pendingConnectionAvailable, this, [this] {
            QTcpSocket *socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { answer(socket); });
        });
    }

    [[nodiscard]] QUrl page(const QString &html = {}) const
    {
        const QString helpers =
            "<body><script>const own = (path, query) => `${location.origin}/${path}?` + "
            "encodeURIComponent(query); const add = (tag, fields) => "
            "document.body.appendChild(Object.assign(document.createElement(tag), fields));</script>";
        return QUrl(QString("http://127.0.0.1:%1/page?").arg(serverPort()) + QUrl::toPercentEncoding(helpers + html));
    }

private:
    void answer(QTcpSocket *socket)
    {
        const QByteArray head = socket->peek(200'000);
        const qsizetype headSize = head.indexOf("\r\n\r\n") + 4;
        const int bodySize =
            QRegularExpression("Content-Length: (\\d+)").match(QString(head.left(headSize))).captured(1).toInt();
        if (headSize < 4 || socket->bytesAvailable() < headSize + bodySize)
            return;
        QVERIFY(!head.contains("\nProxy-"));
        const QByteArrayList target = socket->read(headSize).split(' ').value(1).split('?');
        if (target[0] == "/echo") {
            socket->write("HTTP/1.1 200 OK\r\nContent-Length: " + QByteArray::number(bodySize) + "\r\n\r\n"
                          + socket->readAll());
            return;
        }
        const QByteArray query = QByteArray::fromPercentEncoding(target.value(1));
        const QMap<QByteArray, QByteArray> heads{{"/redirect", "302 Found\r\nLocation: " + query},
                                                 {"/script", "200 OK\r\nContent-Type: text/javascript"},
                                                 {"/file", "200 OK\r\nContent-Disposition: attachment"}};
        asked.append(target[0]);
        socket->write("HTTP/1.1 " + heads.value(target[0], "200 OK\r\nContent-Type: text/html")
                      + "\r\nConnection: close\r\n\r\n" + query);
        socket->disconnectFromHost();
    }
};

/// Another local service. Even a connection that sends nothing counts as reaching it.
struct Bystander
{
    QTcpServer ipv4;
    QTcpServer ipv6;
    QUdpSocket udp;

    Bystander()
    {
        while (!ipv4.listen(QHostAddress::LocalHost) || !udp.bind(QHostAddress::LocalHost, ipv4.serverPort())
               || (!ipv6.listen(QHostAddress::LocalHostIPv6, ipv4.serverPort())
                   && ipv6.serverError() == QTcpSocket::AddressInUseError)) {
            ipv4.close();
            udp.close();
        }
    }

    [[nodiscard]] bool isReached() const
    {
        return ipv4.hasPendingConnections() || ipv6.hasPendingConnections() || udp.hasPendingDatagrams();
    }

    [[nodiscard]] quint16 port() const { return ipv4.serverPort(); }
};

/// In `script`, URL, SOCKET and PORT stand for this port of the computer.
QString aim(QString script, quint16 port, const QString &path = {})
{
    script.replace("URL'", "http://127.0.0.1:PORT/" + path + "'").replace("SOCKET", "ws://127.0.0.1:PORT/" + path);
    return "<script>" + script.replace("PORT", QString::number(port)) + "</script>";
}

struct Tab : BoardView
{
    explicit Tab(const QUrl &url) : BoardView(url)
    {
        resize(600, 400);
        show();
    }

    [[nodiscard]] QWebEngineView *view() const { return findChild<QWebEngineView *>(); }
    [[nodiscard]] bool comesToHold(const QString &condition) const
    {
        return eventually([&] { return evaluate(this, condition).toBool(); });
    }
    /// A frame loads after whatever the page has asked for so far.
    [[nodiscard]] bool hasSettled() const
    {
        std::ignore = evaluate(
            this, "var settled = false; add('iframe', {src: own('page', ''), onload: () => settled = true}); 0");
        return comesToHold("settled");
    }
    /// Really clicks the page, which then runs `script`.
    void clickToRun(const QString &script) const
    {
        std::ignore =
            evaluate(this, "var isArmed = true; onclick = () => { onclick = null; isArmed = false; " + script + " }");
        QVERIFY(eventually(
            [this] {
                if (!evaluate(this, "window.isArmed").toBool())
                    return true;
                QTest::mouseClick(view()->focusProxy(), Qt::LeftButton, {}, {2, 2});
                return false;
            },
            200));
    }
};

QStringList waysOut()
{
    return {
        "fetch('URL', {mode: 'no-cors'})",
        "fetch('http://localhost:PORT', {mode: 'no-cors'})",
        "fetch('http://a.localhost:PORT', {mode: 'no-cors'})",
        "fetch('http://127.1:PORT', {mode: 'no-cors'})",
        "fetch('http://2130706433:PORT', {mode: 'no-cors'})",
        "fetch('http://[::ffff:127.0.0.1]:PORT', {mode: 'no-cors'})",
        "fetch('http://[::1]:PORT', {mode: 'no-cors'})",
        "fetch('URL', {mode: 'no-cors', keepalive: true})",
        "fetch(own('redirect', 'URL'), {mode: 'no-cors'})",
        "navigator.sendBeacon('URL')",
        "navigator.sendBeacon(own('redirect', 'URL'))",
        "new EventSource('URL')",
        "add('img', {src: 'URL'})",
        "add('script', {src: 'URL'})",
        "add('video', {src: 'URL'})",
        "add('object', {data: 'URL'})",
        "add('link', {rel: 'stylesheet', href: 'URL'})",
        "add('link', {rel: 'prefetch', href: 'URL'})",
        "add('link', {rel: 'preconnect', href: 'http://127.0.0.1:PORT'})",
        "add('iframe', {src: 'URL'})",
        "add('iframe', {src: own('redirect', 'URL')})",
        "add('iframe', {src: `data:text/html,<img src='URL'>`})",
        "add('iframe', {name: 'f'}); add('form', {action: 'URL', method: 'post', target: 'f'}).submit()",
        "add('a', {href: own('redirect', 'URL'), download: 'x'}).click()",
        "new WebSocket('SOCKET')",
        "new Worker(own('script', `fetch('URL')`))",
        "new Worker(own('script', `new WebSocket('SOCKET')`))",
        "new SharedWorker(own('script', `fetch('URL')`))",
        "new SharedWorker(own('script', `new WebSocket('SOCKET')`))",
        "new SharedWorker(`data:text/javascript,new WebSocket('SOCKET')`)",
        "navigator.serviceWorker.register(own('script', `fetch('URL')`), {scope: '/a/'})",
        "navigator.serviceWorker.register(own('script', `new WebSocket('SOCKET')`), {scope: '/b/'})",
        ("(async () => { const a = new RTCPeerConnection, b = new RTCPeerConnection; a.createDataChannel(''); await "
         "a.setLocalDescription(); await b.setRemoteDescription(a.localDescription); await b.setLocalDescription(); "
         "for "
         "(const [kind, more] of [['udp', ''], ['tcp', ' tcptype passive']]) b.addIceCandidate({sdpMid: '0', "
         "candidate: "
         "`candidate:1 1 ${kind} 9 127.0.0.1 PORT typ host${more}`}); window.peers = [a, b] })()"),
        "new WebTransport('https://127.0.0.1:PORT')",
        "new Worker(own('script', `new WebTransport('https://127.0.0.1:PORT')`))",
        "var u = new RTCPeerConnection({iceServers: [{urls: 'stun:127.0.0.1:PORT'}], iceCandidatePoolSize: 1})",
        ("var t = new RTCPeerConnection({iceServers: [{urls: 'turn:127.0.0.1:PORT?transport=tcp', username: 'a', "
         "credential: 'b'}], iceCandidatePoolSize: 1})"),
    };
}

} // namespace

// NOLINTBEGIN(misc-const-correctness): a PodSite changes itself as it is asked.
class PageGuardTest : public QObject
{
    Q_OBJECT

public slots:
    void noteOpened(const QUrl &url) { m_opened.append(url.toString()); }

private slots:
    void init()
    {
        m_opened.clear();
        for (const char *scheme : {"http", "https", "file", "mailto", "other"})
            QDesktopServices::setUrlHandler(scheme, this, "noteOpened");
    }

    void reachesItsOwnServerAndNoOther()
    {
        PodSite site;
        const QStringList ways = waysOut();
        const std::vector<Bystander> others(static_cast<size_t>(ways.size()));
        QString outward;
        QString homeward;
        QSet<QString> expected;
        for (size_t index = 0; index < others.size(); ++index) {
            const QString &way = ways.at(static_cast<qsizetype>(index));
            outward += aim(way, others[index].port());
            // These show that the scripts work, and have had their time.
            if (way.contains("URL'") || way.contains("SOCKET")) {
                homeward += aim(way, site.serverPort(), QString::number(index)).replace("scope: '/", "scope: '/home");
                expected.insert('/' + QString::number(index));
            }
        }
        const Tab tab(site.page(outward));
        QVERIFY(tab.comesToHold("typeof add == 'function'") && tab.hasSettled());
        const Tab control(site.page(homeward));
        const auto missing = [&] { return (expected - QSet(site.asked.begin(), site.asked.end())).values().join(' '); };
        QVERIFY2(eventually([&] { return missing().isEmpty(); }), qUtf8Printable(missing()));
        QStringList leaks;
        for (size_t index = 0; index < others.size(); ++index) {
            if (others[index].isReached())
                leaks.append(ways.at(static_cast<qsizetype>(index)));
        }
        QCOMPARE(leaks.join('\n'), "");
    }

    void reachesNoOtherTabsServer()
    {
        PodSite site;
        PodSite other;
        const Tab neighbour(other.page());
        QVERIFY(neighbour.comesToHold("typeof add == 'function'"));
        const Tab tab(
            site.page(aim("fetch(own('redirect', 'URL'), {mode: 'no-cors'}).finally(() => window.done = true)",
                          other.serverPort(), "secret")));
        QVERIFY(tab.comesToHold("window.done") && neighbour.hasSettled());
        QVERIFY(!other.asked.contains("/secret"));
    }

    void itsProxyServesNobodyWithoutAPass()
    {
        const Bystander other;
        QTcpSocket stranger;
        stranger.connectToHost(QHostAddress::LocalHost, PageProxy::instance().serverPort());
        stranger.write("CONNECT 127.0.0.1:" + QByteArray::number(other.port())
                       + " HTTP/1.1\r\nProxy-Authorization: Basic Og==\r\n\r\n");
        QVERIFY(eventually([&] { return stranger.canReadLine(); }));
        VERIFY_CONTAINS(stranger.readLine(), " 407 ");
        QVERIFY(!other.isReached());
    }

    void largeBodiesPassBothWaysOnOneConnection()
    {
        PodSite site;
        const Tab tab(site.page("<script>(async () => { for (const size of [0, 5, 9e6, 7]) {"
                                "const body = Array.from({length: size / 5}, (_, n) => (n % 9e4) + 1e4).join('');"
                                "if (await (await fetch('/echo', {method: 'POST', body})).text() != body) return; }"
                                "window.done = true })()</script>"));
        QVERIFY(tab.comesToHold("window.done"));
    }

    void saysWhyItsServerCannotBeReached()
    {
        PodSite site;
        const QUrl url = site.page();
        std::ignore = PageProxy::instance();
        site.close();
        QVERIFY(Tab(url).comesToHold("document.body.innerText == 'Cannot reach 127.0.0.1: Connection refused.'"));
    }

    void itsTabCannotBeLedAway_data()
    {
        QTest::addColumn<QString>("script");
        for (const char *script :
             {"location = 'URL'", "location = own('redirect', 'URL')", "open('URL')", "open(own('redirect', 'URL'))",
              "add('a', {href: 'URL'}).click()", "add('form', {action: 'URL', method: 'post'}).submit()"})
            QTest::newRow(script) << script;
    }

    void itsTabCannotBeLedAway()
    {
        QFETCH(const QString, script);
        PodSite site;
        const Bystander other;
        const Tab tab(site.page(aim("function go() { " + script + " }", other.port())));
        QVERIFY(tab.comesToHold("'go' in window"));
        tab.clickToRun("go()");
        // This shows that the script works, and has had its time.
        const Tab control(site.page(aim("function go() { " + script + " }", site.serverPort(), "home")));
        QVERIFY(control.comesToHold("'go' in window"));
        control.clickToRun("go()");
        QVERIFY(eventually([&] { return site.asked.contains("/home"); }));
        QVERIFY(!other.isReached());
        QCOMPARE(m_opened, QStringList());
    }

    void readsNoLocalFile()
    {
        const QString file = QUrl::fromLocalFile(writeFile("private.js", "var stolen = true")).toString();
        PodSite site;
        const Tab tab(site.page());
        QVERIFY(tab.comesToHold("typeof add == 'function'"));
        tab.clickToRun(QString("window.refusals = 0; const count = () => ++refusals; fetch('%1').catch(count);"
                               "fetch(own('redirect', '%1')).catch(count); add('script', {src: '%1', onerror: count});"
                               "add('iframe', {src: '%1'}); open('%1'); add('a', {href: '%1', download: 'x'}).click();"
                               "location = '%1'")
                           .arg(file));
        QVERIFY(tab.comesToHold("refusals == 3"));
        QVERIFY(!evaluate(&tab, "'stolen' in window || frames[0].document.body.innerText != ''").toBool());
        QCOMPARE(pageUrl(&tab).scheme(), "http");
        QCOMPARE(m_opened, QStringList());
    }

    void onlyTheUserOpensTheBrowserAndOnlyOnTheWeb()
    {
        PodSite site;
        const Bystander other;
        const QString address = QString("http://127.0.0.1:%1/").arg(other.ipv4.serverPort());
        const QString follow = "add('a', {href: '%1'}).click(); open('%1'); add('iframe', {src: '%1'});";
        const Tab tab(site.page());
        QVERIFY(tab.comesToHold("typeof add == 'function'"));
        std::ignore = evaluate(&tab, follow.arg(address + "unasked"));
        QVERIFY(tab.hasSettled());
        QCOMPARE(visibleText(&tab), "");
        for (const char *url : {"other:thing", "mailto:nobody"})
            tab.clickToRun(follow.arg(url));
        QVERIFY(tab.hasSettled());
        QCOMPARE(visibleText(&tab), "");

        tab.clickToRun(QString("open('%1')").arg(address));
        VERIFY_SHOWS(&tab, "This link leads to " + address);
        QCOMPARE(m_opened, QStringList());
        click(tab.view()->parentWidget(), "Open it in the browser");
        QCOMPARE(m_opened, QStringList{address});
    }

    void opensADialogOnlyForAClick()
    {
        PodSite site;
        QStringList dialogs;
        QTimer closing;
        closing.callOnTimeout([&dialogs] {
            if (auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget())) {
                dialogs.append(dialog->metaObject()->className());
                dialog->reject();
            }
        });
        closing.start(10);
        const Tab tab(site.page(
            "<script>confirm('a'); prompt('b'); alert('<b>c'); add('iframe', {src: own('file', 'd')})</script>"));
        VERIFY_SHOWS(&tab, "The page says: <b>c");
        QVERIFY(eventually([&] { return site.asked.contains("/file"); }) && tab.hasSettled());
        QCOMPARE(dialogs, QStringList());

        tab.clickToRun("confirm('a'); confirm('b')");
        tab.clickToRun("add('a', {href: URL.createObjectURL(new Blob(['a'])), download: 'a.csv'}).click()");
        QVERIFY(eventually([&] { return dialogs.contains("QFileDialog"); }));
        QCOMPARE(dialogs, (QStringList{"QMessageBox", "QFileDialog"}));
    }

    void aDownloadReplacesAFileOnlyWhenItIsWhole()
    {
        PodSite site;
        const QString path = writeFile("saved/a.csv", "good");
        QTimer picking;
        picking.callOnTimeout([&path] {
            if (auto *dialog = qobject_cast<QFileDialog *>(QApplication::activeModalWidget())) {
                dialog->setOption(QFileDialog::DontConfirmOverwrite);
                dialog->findChild<QLineEdit *>("fileNameEdit")->setText(path);
                static_cast<QDialog *>(dialog)->accept();
            }
        });
        picking.start(10);
        const Tab tab(site.page());
        QVERIFY(tab.comesToHold("typeof add == 'function'"));
        const QString download =
            "add('a', {href: URL.createObjectURL(new Blob(['a'.repeat(9e6)])), download: 'a.csv'}).click()";
        {
            const FullDisk full(8'000'000);
            tab.clickToRun(download);
            VERIFY_SHOWS(&tab, "a.csv was not saved");
        }
        QCOMPARE(readFile(path), "good");
        tab.clickToRun(download);
        QVERIFY(eventually([&] { return QFileInfo(path).size() == 9'000'000; }));
        QCOMPARE(QFileInfo(path).dir().entryList(QDir::Files | QDir::Hidden), QStringList{"a.csv"});
    }

    void aCrashedPageComesBackButNotForEver()
    {
        PodSite site;
        Tab tab(site.page());
        tab.setServerAnswering(true);
        for (int loads = 1; loads <= 3; ++loads) {
            QVERIFY(eventually([&] { return site.asked.count("/page") == loads && !tab.view()->page()->isLoading(); }));
            QCOMPARE(visibleText(&tab), loads == 1 ? "" : "The page crashed, and was loaded again.");
            const auto process = static_cast<pid_t>(tab.view()->page()->renderProcessPid());
            QVERIFY(process > 1);
            QCOMPARE(kill(process, SIGKILL), 0);
        }
        VERIFY_SHOWS(&tab, "The page keeps crashing");
        // Which makes it refresh, as its timer would.
        tab.hide();
        tab.show();
        QVERIFY(!tab.view()->page()->isLoading());
        click(&tab, "Load it again");
        QVERIFY(eventually([&] { return site.asked.count("/page") == 4; })
                && tab.comesToHold("typeof add == 'function'"));
        QCOMPARE(visibleText(&tab), "");
    }

private:
    QStringList m_opened;
};
// NOLINTEND(misc-const-correctness)

REGISTER_SUITE(PageGuardTest);
#include "pageguardtest.moc"
