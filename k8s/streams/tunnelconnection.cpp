#include "k8s/streams/tunnelconnection.h"

#include "k8s/streams/socketpool.h"

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

constexpr auto patienceForPod = 30s;
// A client that has hung up meanwhile goes unnoticed, so this also bounds how many pile up.
constexpr auto patienceForLogin = 2min;
// A node that is told that the client has finished sending cuts off the reply, so it is told once that falls silent.
constexpr auto patienceForReply = 5s;

} // namespace

TunnelConnection::TunnelConnection(qintptr descriptor, QObject *parent) : QObject(parent), m_local(descriptor)
{
    connect(&m_local, &net::LocalStream::received, this, [this](QByteArrayView bytes) {
        if (m_remote)
            m_remote->send(bytes);
        m_local.setPaused(m_remote && m_remote->isCongested());
    });
    connect(&m_local, &net::LocalStream::drained, this, [this] {
        if (m_remote)
            m_remote->setPaused(false);
        else
            leave();
    });
    connect(&m_local, &net::LocalStream::peerFinishedSending, this, &TunnelConnection::takeLocalEnd);
    connect(&m_local, &net::LocalStream::broken, this, &TunnelConnection::takeLocalLoss);
    connect(&m_local, &net::LocalStream::refused, this, [this] {
        if (m_remote)
            m_remote->disconnect(this);
        deleteLater();
    });
    connect(&m_deadline, &QTimer::timeout, this, [this] {
        if (!m_localFinished && !m_remoteFinished)
            abort();
        else if (!m_remote && !m_local.isCongested())
            deleteLater();
        else if (m_remote && !m_local.isCongested())
            m_remote->hangUp();
    });
    m_deadline.start(patienceForPod);
}

void TunnelConnection::awaitSocketFrom(SocketPool &pool)
{
    m_deadline.start(patienceForLogin);
    pool.request(this, [this](const Result<PodSocket *> &socket) {
        if (socket)
            join(*socket);
        else
            takeEnding(socket.error());
    });
}

void TunnelConnection::join(PodSocket *remote)
{
    m_remote = remote;
    remote->setParent(this);
    connect(remote, &PodSocket::opened, this, [this] {
        m_deadline.stop();
        m_local.setPaused(false);
    });
    connect(remote, &PodSocket::drained, this, [this] { m_local.setPaused(false); });
    connect(remote, &PodSocket::received, this, &TunnelConnection::takeData);
    connect(remote, &PodSocket::ended, this, &TunnelConnection::takeEnding);
    remote->dial();
}

void TunnelConnection::abort()
{
    m_isAborted = true;
    if (m_remote)
        m_remote->disconnect(this);
    m_local.resetOnClose();
    deleteLater();
}

void TunnelConnection::takeData(QByteArrayView data)
{
    if (m_localLeft)
        return;
    m_local.write(data);
    if (m_remote)
        m_remote->setPaused(m_local.isCongested());
    if (m_localFinished)
        m_deadline.start();
}

void TunnelConnection::takeEnding(const std::optional<Error> &error)
{
    if (error) {
        emit failed(*error);
        abort();
        return;
    }
    m_remoteFinished = true;
    PodSocket *remote = std::exchange(m_remote, nullptr);
    remote->disconnect(this);
    if (remote->isReusable())
        emit released(remote);
    else
        remote->deleteLater();
    m_local.setPaused(false);
    if (!m_local.isCongested())
        leave();
}

void TunnelConnection::takeLocalEnd()
{
    m_localFinished = true;
    m_localLeft = m_local.hasPeerLeft();
    m_deadline.start(patienceForReply);
    if (m_remote && m_localLeft)
        m_remote->hangUp();
    else if (!m_remote && !m_local.isCongested())
        deleteLater();
}

// What the client sent before it finished must still reach the pod.
void TunnelConnection::takeLocalLoss()
{
    m_localLeft = true;
    if (m_remote && m_localFinished)
        m_remote->hangUp();
    else
        abort();
}

// Closing a socket to which the client still writes would be a reset, and cost it the end of the reply.
void TunnelConnection::leave()
{
    m_local.finishSending();
    if (m_localFinished)
        deleteLater();
    else
        m_deadline.start(patienceForPod);
}

} // namespace gpuperch::k8s
