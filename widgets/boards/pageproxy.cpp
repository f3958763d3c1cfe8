#include "widgets/boards/pageproxy.h"

#include "base/text.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QUuid>

#include <limits>

namespace gpuperch {

namespace {

constexpr qint64 relayWindow = 256 * 1024;

std::pair<QString, int> endpointOf(const QUrl &url)
{
    return {url.host(), url.port(url.scheme() == u"https" ? 443 : 80)};
}

QByteArray headerIn(const QByteArrayList &lines, const QByteArray &name)
{
    const auto line =
        std::ranges::find_if(lines, [&name](const QByteArray &each) { return each.startsWith(name + ':'); });
    return line == lines.end() ? QByteArray() : line->sliced(name.size() + 1).trimmed();
}

/// One connection from the engine. It only ever leads to the origin of its first request's pass.
class PageRelay : public QObject
{
public:
    PageRelay(QTcpSocket *engine, PageProxy *proxy)
        : QObject(proxy), m_proxy(*proxy), m_engine(engine), m_server(new QTcpSocket(this))
    {
        engine->setParent(this);
        for (QTcpSocket *socket : {m_engine, m_server}) {
            socket->setReadBufferSize(relayWindow);
            connect(socket, &QTcpSocket::readyRead, this, &PageRelay::pump);
            connect(socket, &QTcpSocket::bytesWritten, this, &PageRelay::pump);
        }
        m_engine->setSocketOption(QTcpSocket::LowDelayOption, 1);
        connect(m_engine, &QTcpSocket::disconnected, this, &QObject::deleteLater);
        connect(m_server, &QTcpSocket::connected, this, [this] {
            m_server->setSocketOption(QTcpSocket::LowDelayOption, 1);
            m_wasConnected = true;
            pump();
        });
        connect(m_server, &QTcpSocket::errorOccurred, this, [this] {
            if (!m_wasConnected) {
                refuse("502 Bad Gateway", Tr::tr("Cannot reach %1: %2.").arg(m_origin.host(), m_server->errorString()));
                return;
            }
            m_engine->write(m_server->readAll());
            m_engine->disconnectFromHost();
        });
    }

private:
    void pump()
    {
        if (m_engine->state() != QTcpSocket::ConnectedState)
            return;
        if (m_engine->bytesToWrite() < relayWindow && m_server->bytesAvailable() > 0)
            m_engine->write(m_server->readAll());
        if (m_unrelayed == 0)
            readHead();
        if (m_unrelayed > 0 && m_server->isWritable() && m_server->bytesToWrite() < relayWindow) {
            const QByteArray bytes = m_engine->read(std::min(m_unrelayed, relayWindow));
            m_unrelayed -= bytes.size();
            m_server->write(bytes);
        }
    }

    void readHead()
    {
        const qsizetype size = m_engine->peek(relayWindow).indexOf("\r\n\r\n");
        if (size < 0)
            return;
        QByteArrayList lines = m_engine->peek(size).replace("\r\n", "\n").split('\n');
        const QByteArrayList words = lines.takeFirst().split(' ');
        const QByteArray target = words.value(1);
        const bool isTunnel = words.first() == "CONNECT";
        const qsizetype pathStart = target.indexOf('/', QByteArrayView("http://").size());
        const QUrl origin = m_proxy.originFor(headerIn(lines, "Proxy-Authorization"));
        const QUrl wanted = QUrl::fromEncoded(isTunnel ? "http://" + target : target.left(pathStart));
        if (origin.isEmpty()) {
            refuse("407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=\"gpuperch\"", {});
        } else if (endpointOf(wanted) != endpointOf(origin) || (!m_origin.isEmpty() && m_origin != origin)) {
            refuse("403 Forbidden", Tr::tr("This tab reaches only its own address."));
        } else if (m_origin.isEmpty()) {
            // The head stays unread until there is somewhere to send it.
            m_origin = origin;
            m_server->setProxy(QNetworkProxyFactory::proxyForQuery(QNetworkProxyQuery(origin)).value(0));
            m_server->connectToHost(origin.host(), static_cast<quint16>(endpointOf(origin).second));
        } else if (m_server->state() == QTcpSocket::ConnectedState) {
            m_engine->skip(size + 4);
            if (isTunnel) {
                m_unrelayed = std::numeric_limits<qint64>::max();
                m_engine->write("HTTP/1.1 200 OK\r\n\r\n");
            } else {
                passOn(words.first() + ' ' + target.mid(pathStart), lines);
            }
        }
    }

    /// As the engine would have put it to the server itself. Over HTTP/1.1 it gives every body's length.
    void passOn(const QByteArray &methodAndPath, QByteArrayList headers)
    {
        headers.removeIf([](const QByteArray &header) { return header.startsWith("Proxy-"); });
        m_unrelayed = std::max(headerIn(headers, "Content-Length").toLongLong(), 0LL);
        m_server->write(methodAndPath + " HTTP/1.1\r\nConnection: keep-alive\r\n" + headers.join("\r\n") + "\r\n\r\n");
    }

    void refuse(const QByteArray &status, const QString &reason)
    {
        m_engine->write("HTTP/1.1 " + status
                        + "\r\nConnection: close\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
                          "<body style='background: white; color: black; font-family: sans-serif'>"
                        + reason.toHtmlEscaped().toUtf8());
        m_engine->disconnectFromHost();
    }

    const PageProxy &m_proxy;
    QTcpSocket *m_engine;
    QTcpSocket *m_server;
    QUrl m_origin;
    qint64 m_unrelayed = 0; ///< Of the engine's bytes, before the next request's head.
    bool m_wasConnected = false;
};

} // namespace

PageProxy::PageProxy(QObject *parent) : QTcpServer(parent)
{
    setProxy(QNetworkProxy::NoProxy);
    listen(QHostAddress::LocalHost);
    connect(this, &QTcpServer::pendingConnectionAvailable, this,
            [this] { new PageRelay(nextPendingConnection(), this); });
}

PageProxy &PageProxy::instance()
{
    static auto *proxy = new PageProxy(QCoreApplication::instance());
    return *proxy;
}

QByteArray PageProxy::engineFlags() const
{
    return "--proxy-server=http://127.0.0.1:" + QByteArray::number(serverPort())
           + " --proxy-bypass-list=<-loopback> --force-webrtc-ip-handling-policy=disable_non_proxied_udp";
}

QString PageProxy::issueProxyLogin(const QUrl &origin, QObject *owner)
{
    const QString pass = QUuid::createUuid().toString(QUuid::Id128);
    const QByteArray authorization = "Basic " + (pass.toLatin1() + ':').toBase64();
    m_origins.insert(authorization, origin);
    connect(owner, &QObject::destroyed, this, [this, authorization] { m_origins.remove(authorization); });
    return pass;
}

} // namespace gpuperch
