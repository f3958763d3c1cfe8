#pragma once

#include "k8s/objects/podport.h"

#include <QDateTime>
#include <QElapsedTimer>
#include <QTimer>

#include <deque>

namespace gpuperch::k8s {

class ApiClient;
class PodSocket;

/// Gives sockets to one port of one pod, and keeps those that are free for as long as they are being asked for.
class SpareSockets : public QObject
{
public:
    SpareSockets(ApiClient &client, QString path, quint16 port, Readiness readiness);

    /// It has been dialled. The caller gives it a new parent.
    [[nodiscard]] PodSocket *take();
    /// Takes ownership of a reusable one.
    void giveBack(PodSocket *socket);

private:
    struct Spare
    {
        PodSocket *socket;
        QDateTime expiry; ///< By the time of day, which goes on while the computer sleeps.
    };

    void keep(PodSocket *socket);
    void refill();
    void dropStale();
    void drop(PodSocket *socket);

    ApiClient &m_client;
    const QString m_path;
    const quint16 m_port;
    const Readiness m_readiness;
    std::deque<Spare> m_spares; ///< The oldest first.
    size_t m_wanted = 0;
    bool m_hasSpdy = false; ///< Without it, a spare would be a connection that the pod's server sees.
    QElapsedTimer m_sinceTaken;
    QTimer m_refill;
    QTimer m_sweep;
};

} // namespace gpuperch::k8s
