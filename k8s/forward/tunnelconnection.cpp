#include "k8s/forward/tunnelconnection.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/apierror.h"
#include "net/networkthread.h"
#include "net/websocket.h"

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

constexpr char dataChannel = 0;
constexpr qsizetype portBytes = 2;
constexpr qsizetype maxErrorBytes = 4096;
constexpr auto patienceForPod = 30s;
// The protocol cannot pass on that the client has finished sending, so the reply is over when it falls silent.
constexpr auto patienceForReply = 5s;

} // namespace

TunnelConnection::TunnelConnection(ApiClient &client, qintptr descriptor, QObject *parent)
    : QObject(parent), m_client(client), m_local(descriptor)
{
    connect(&m_local, &net::LocalStream::received, this, [this](QByteArrayView bytes) {
        m_remote->send(QByteArray(1, dataChannel).append(bytes));
        m_local.setPaused(m_remote->isCongested());
    });
    connect(&m_local, &net::LocalStream::drained, this, [this] {
        if (m_remoteFinished)
            deleteLater();
        else
            m_remote->setPaused(false);
    });
    connect(&m_local, &net::LocalStream::peerFinishedSending, this, [this] {
        m_localFinished = true;
        m_deadline.start(patienceForReply);
    });
    connect(&m_local, &net::LocalStream::broken, this, &TunnelConnection::abort);
    connect(&m_deadline, &QTimer::timeout, this, [this] {
        if (!m_localFinished)
            abort();
        else if (!m_local.isCongested() && !m_remote->isCongested())
            deleteLater();
    });
    m_deadline.start(patienceForPod);
}

void TunnelConnection::dial(const QString &path)
{
    m_hasDialled = true;
    m_client.authorize(path, this, [this](const Result<net::Request> &request) {
        if (request)
            open(*request);
        else
            fail(request.error());
    });
}

void TunnelConnection::abort()
{
    m_local.resetOnClose();
    deleteLater();
}

void TunnelConnection::open(const net::Request &request)
{
    net::Request upgrade = request;
    upgrade.headers.append("Sec-WebSocket-Protocol: v4.channel.k8s.io");
    m_remote = new net::WebSocket(m_client.network().multi(), upgrade, this);
    connect(m_remote, &net::WebSocket::opened, this, [this] {
        m_deadline.stop();
        m_local.setPaused(false);
    });
    connect(m_remote, &net::WebSocket::drained, this, [this] { m_local.setPaused(false); });
    connect(m_remote, &net::WebSocket::received, this, &TunnelConnection::takeMessage);
    connect(m_remote, &net::WebSocket::closed, this, &TunnelConnection::takeEnding);
}

void TunnelConnection::takeMessage(QByteArrayView message)
{
    const auto channel = static_cast<uchar>(message.isEmpty() ? -1 : message.front());
    if (channel >= m_channelIsOpen.size())
        return;
    const qsizetype skipped = std::exchange(m_channelIsOpen[channel], true) ? 1 : 1 + portBytes;
    if (message.size() <= skipped)
        return;

    if (channel != dataChannel) {
        m_remoteError = m_remoteError.append(message.sliced(skipped)).left(maxErrorBytes);
        return;
    }
    m_local.write(message.sliced(skipped));
    m_remote->setPaused(m_local.isCongested());
    if (m_localFinished)
        m_deadline.start();
}

void TunnelConnection::takeEnding(const net::Response &ending)
{
    m_remoteFinished = true;
    if (!m_remoteError.isEmpty()) {
        fail({Error::Refused, Tr::tr("The pod did not take the connection. Check that something listens on that port."),
              QString::fromUtf8(m_remoteError)});
    } else if (ending.status == 403) {
        fail({Error::Forbidden,
              Tr::tr("You may not forward ports here. Ask an admin for both get and create on pods/portforward.")});
    } else if (ending.failure || ending.status != 101) {
        fail(errorFrom(ending, m_client.server()));
    } else if (!m_local.isCongested()) {
        deleteLater();
    }
}

void TunnelConnection::fail(const Error &error)
{
    emit failed(error);
    abort();
}

} // namespace gpuperch::k8s
