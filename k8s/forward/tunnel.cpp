#include "k8s/forward/tunnel.h"

#include "k8s/api/resource.h"
#include "k8s/forward/tunnelconnection.h"

namespace gpuperch::k8s {

Tunnel::Tunnel(ApiClient &client) : m_client(client)
{
    connect(&m_listener, &net::LoopbackListener::accepted, this, &Tunnel::accept);
}

Result<quint16> Tunnel::listen(quint16 port)
{
    if (m_listener.listen(port))
        return m_listener.port();
    return failure({Error::Taken,
                    Tr::tr("Cannot listen on the local port %1. Choose another, or 0 for any free one.").arg(port),
                    m_listener.errorString()});
}

void Tunnel::setTarget(const PodPort &target)
{
    if (std::exchange(m_target, target) == target)
        return;
    for (TunnelConnection *connection : findChildren<TunnelConnection *>(Qt::FindDirectChildrenOnly)) {
        if (connection->hasDialled())
            connection->abort();
        else if (m_target != PodPort())
            connection->dial(targetPath());
    }
}

void Tunnel::accept(qintptr descriptor)
{
    auto *connection = new TunnelConnection(m_client, descriptor, this);
    connect(connection, &TunnelConnection::failed, this, &Tunnel::connectionFailed);
    if (m_target != PodPort())
        connection->dial(targetPath());
}

QString Tunnel::targetPath() const
{
    return withQuery(resource::pods.path(m_target.nameSpace, m_target.name) + "/portforward"_L1, "ports",
                     QString::number(m_target.port));
}

} // namespace gpuperch::k8s
