#include "k8s/streams/tunnel.h"

#include "k8s/api/resource.h"
#include "k8s/streams/tunnelconnection.h"
#include "models/domain/forward.h"

namespace gpuperch::k8s {

Tunnel::Tunnel(ApiClient &client) : m_client(client)
{
    connect(&m_listener, &net::LoopbackListener::accepted, this, &Tunnel::accept);
    connect(&m_listener, &net::LoopbackListener::refused, this, &Tunnel::reportRefusal);
}

Result<quint16> Tunnel::listen(quint16 port)
{
    if (m_listener.listen(port))
        return m_listener.port();
    return failure(portRefusal(port, m_listener.errorString()));
}

void Tunnel::setTarget(const PodPort &target)
{
    if (std::exchange(m_target, target) == target)
        return;
    m_sockets = target == PodPort()
                    ? nullptr
                    : std::make_unique<SocketPool>(m_client, targetPath(), target.port, target.sparePolicy);
    for (TunnelConnection *connection : findChildren<TunnelConnection *>(Qt::FindDirectChildrenOnly)) {
        if (connection->isJoined())
            connection->abort();
        else if (m_sockets && connection->isWaiting())
            connection->awaitSocketFrom(*m_sockets);
    }
}

void Tunnel::accept(qintptr descriptor)
{
    auto *connection = new TunnelConnection(descriptor, this);
    if (!m_isPlainPipe)
        connection->refuseOtherSites();
    connect(connection, &TunnelConnection::released, this, [this](PodSocket *socket) { m_sockets->giveBack(socket); });
    connect(connection, &TunnelConnection::failed, this, [this](const Error &error) {
        emit connectionFailed(error);
        if (error.kind == Error::NotFound || error.kind == Error::Unreachable)
            emit targetMissed();
    });
    if (m_sockets)
        connection->awaitSocketFrom(*m_sockets);
    else
        emit targetMissed();
}

void Tunnel::reportRefusal(const LocalPeer &peer)
{
    QString who = Tr::tr("a connection whose user could not be told");
    if (peer.kind == LocalPeer::OtherUser) {
        // Once, or they could fill this user's terminal.
        if (m_refusedUsers.contains(peer.userId))
            return;
        m_refusedUsers.insert(peer.userId);
        who = Tr::tr("another user of this computer (ID %1)").arg(peer.userId);
    }
    emit connectionFailed(
        {Error::Forbidden,
         Tr::tr("The local port %1 refused %2. To let in every local user, start gpuperch with %3=1.")
             .arg(QString::number(m_listener.port()), who, QLatin1StringView(net::otherUsersVariable))});
}

QString Tunnel::targetPath() const
{
    return resource::pods.path(m_target.nameSpace, m_target.name) + "/portforward"_L1;
}

} // namespace gpuperch::k8s
