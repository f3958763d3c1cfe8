#include "k8s/forward/tunnelforward.h"

#include "base/logging.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/forward/jupyterentry.h"
#include "k8s/manifests/bucketlogs.h"

namespace gpuperch::k8s {

TunnelForward::TunnelForward(ApiClient &client, Cache &cache)
    : Forward(client.network()), m_client(client), m_watches(cache, {}, [this] { reconsider(); })
{
}

TunnelForward::~TunnelForward()
{
    // At once, so that the port is free on return and nothing outlives the client.
    if (m_tunnel)
        m_client.network().destroyNow(std::move(m_tunnel));
}

void TunnelForward::makePlainPipe()
{
    QMetaObject::invokeMethod(m_tunnel.get(), &Tunnel::makePlainPipe);
}

void TunnelForward::findLogError(QObject *owner, std::function<void(const Error &)> found)
{
    if (m_target == PodPort() || !status().logDir.contains("://"_L1))
        return;
    const QString log =
        resource::pods.path(m_target.nameSpace, m_target.name) + "/log?tailLines=100&limitBytes=65536"_L1;
    m_client.get(log, owner, [found = std::move(found)](const Result<Reply> &reply) {
        if (const std::optional<Error> complaint = bucketComplaintIn(QString::fromUtf8(reply.value_or(Reply()).body)))
            found(*complaint);
    });
}

void TunnelForward::findEntry(QObject *owner, std::function<void(const QString &)> found)
{
    findJupyterEntry(m_client, m_target, owner, found);
}

Result<void> TunnelForward::listen(quint16 localPort)
{
    auto tunnel = std::make_unique<Tunnel>(m_client);
    return tunnel->listen(localPort).map([&](quint16 port) {
        m_localPort = port;
        connect(tunnel.get(), &Tunnel::connectionFailed, this, &Forward::connectionFailed);
        connect(this, &Forward::connectionFailed, this, [port](const Error &error) {
            qCInfo(lcForward) << "A connection to local port" << port << "failed:" << logSummaryOf(error);
        });
        connect(tunnel.get(), &Tunnel::targetMissed, this, [this] { m_watches.refresh(); });
        m_tunnel = m_client.network().adopt(std::move(tunnel));
        reconsider();
    });
}

void TunnelForward::reconsider()
{
    const Destination destination = decide();
    if (std::exchange(m_target, destination.target) != destination.target)
        qCInfo(lcForward) << "Local port" << m_localPort << "now leads to the pod" << m_target.name << "on port"
                          << m_target.port;
    QMetaObject::invokeMethod(m_tunnel.get(),
                              [tunnel = m_tunnel.get(), target = m_target] { tunnel->setTarget(target); });
    setStatus(destination.status);
}

} // namespace gpuperch::k8s
