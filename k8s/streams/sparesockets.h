#pragma once

#include "k8s/objects/podport.h"

#include <QDateTime>
#include <QElapsedTimer>
#include <QTimer>

#include <deque>

namespace gpuperch::k8s {

class ApiClient;
class PodSocket;

/// A pool of sockets to one port of one pod. It keeps free sockets for as long as they are in demand. A Tunnel owns it,
/// on the network thread.
class SpareSockets : public QObject
{
public:
    SpareSockets(ApiClient &client, QString path, quint16 port, SpareSocketPolicy sparePolicy);

    /// Returns a socket on which dial() has been called. The caller must reparent it.
    [[nodiscard]] PodSocket *take();
    /// Takes ownership of a socket that is reusable.
    void giveBack(PodSocket *socket);

private:
    struct Spare
    {
        PodSocket *socket;
        QDateTime expiry; ///< Wall-clock time, which advances while the computer sleeps.
    };

    void keep(PodSocket *socket);
    void refill();
    void dropStale();
    void drop(PodSocket *socket);

    ApiClient &m_client;
    const QString m_path;
    const quint16 m_port;
    const SpareSocketPolicy m_sparePolicy;
    std::deque<Spare> m_spares; ///< The oldest first.
    size_t m_wanted = 0;
    bool m_hasSpdy = false; ///< Without SPDY, a spare would be a connection that the pod's server sees.
    QElapsedTimer m_sinceTaken;
    QTimer m_refill;
    QTimer m_sweep;
};

} // namespace gpuperch::k8s
