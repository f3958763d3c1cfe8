#pragma once

#include "base/result.h"
#include "k8s/objects/podport.h"
#include "k8s/streams/socketpool.h"
#include "net/loopbacklistener.h"

#include <QSet>

namespace gpuperch::k8s {

/// A local port whose connections go to a pod that can change. It listens first, and then moves to the network thread.
/// A TunnelForward owns it.
class Tunnel : public QObject
{
    Q_OBJECT

public:
    explicit Tunnel(ApiClient &client);

    /// Listens on `port`, and returns the port that was bound.
    [[nodiscard]] Result<quint16> listen(quint16 port);
    /// Closes the connections to the old pod. While there is no target, new connections wait for one.
    void setTarget(const PodPort &target);
    /// Passes new connections on unread from now on, whatever their Host or Origin.
    void makePlainPipe() { m_isPlainPipe = true; }

signals:
    void connectionFailed(const gpuperch::Error &error);
    /// A connection found no pod, which may have been replaced unseen.
    void targetMissed();

private:
    void accept(qintptr descriptor);
    void reportRefusal(const LocalPeer &peer);
    [[nodiscard]] QString targetPath() const;

    ApiClient &m_client;
    net::LoopbackListener m_listener{this};
    PodPort m_target;
    std::unique_ptr<SocketPool> m_sockets; ///< Null while there is no target.
    bool m_isPlainPipe = false;
    QSet<uint> m_refusedUsers;
};

} // namespace gpuperch::k8s
