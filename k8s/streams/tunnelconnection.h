#pragma once

#include "base/result.h"
#include "net/localstream.h"

#include <QTimer>

namespace gpuperch::k8s {

class PodSocket;
class SocketPool;

/// Joins one local TCP connection to a pod's. Either side is read only as fast as the other takes. It is a child of its
/// Tunnel on the network thread, and deletes itself when it is done.
class TunnelConnection : public QObject
{
    Q_OBJECT

public:
    TunnelConnection(qintptr descriptor, QObject *parent);

    /// Checks requests with a RequestGuard; see net::LocalStream::refuseOtherSites().
    void refuseOtherSites() { m_local.refuseOtherSites(); }
    /// Joins the pod once `pool` has a socket. Until then the local side is left waiting, for a while.
    void awaitSocketFrom(SocketPool &pool);
    /// Returns whether the pod's side has begun, and has not come to its orderly end.
    [[nodiscard]] bool isJoined() const { return m_remote != nullptr; }
    [[nodiscard]] bool isWaiting() const { return !m_remote && !m_remoteFinished && !m_isAborted; }
    void abort();

signals:
    void failed(const gpuperch::Error &error);
    /// The socket is free for another connection, and the receiver takes ownership of it.
    void released(gpuperch::k8s::PodSocket *socket);

private:
    void join(PodSocket *remote);
    void takeData(QByteArrayView data);
    void takeEnding(const std::optional<Error> &error);
    void takeLocalEnd();
    void takeLocalLoss();
    void leave();

    net::LocalStream m_local;
    PodSocket *m_remote = nullptr;
    QTimer m_deadline;
    bool m_localFinished = false;
    bool m_localLeft = false;
    bool m_remoteFinished = false;
    bool m_isAborted = false;
};

} // namespace gpuperch::k8s
