#pragma once

#include "k8s/objects/podport.h"
#include "k8s/streams/podsocket.h"

#include <QDateTime>
#include <QElapsedTimer>
#include <QPointer>

#include <deque>

namespace gpuperch::k8s {

/// Gives each connection to one port of one pod a socket of its own. A Tunnel owns it, on the network thread.
///
/// Opening a socket costs three handshakes, which is more than most connections take in all. So sockets are used again,
/// and in a burst connections wait in line for whichever comes free or is opened first. More are opened at a time
/// whenever none comes free, so that nobody waits for a connection that lasts, or for a reader that has stalled.
class SocketPool : public QObject
{
public:
    SocketPool(ApiClient &client, QString path, quint16 port, SpareSocketPolicy sparePolicy);

    /// Passes an open socket to `done`, possibly at once. The receiver must reparent it and dial it at once.
    void request(QObject *owner, Callback<PodSocket *> done);
    /// Takes ownership of a socket that is reusable.
    void giveBack(PodSocket *socket);

private:
    struct Waiter
    {
        QPointer<QObject> owner;
        Callback<PodSocket *> done;
        quint64 ticket = 0;
    };

    struct Spare
    {
        PodSocket *socket;
        QDateTime expiry; ///< Wall-clock time, which advances while the computer sleeps.
    };

    void serve();
    [[nodiscard]] bool isTrusted(const PodSocket *socket) const;
    [[nodiscard]] bool hasWaiter();
    void answerFirstWaiter(const Result<PodSocket *> &socket);
    void open(PodSocket::Purpose purpose);
    void tryPlain();
    void adopt(PodSocket *socket);
    void keep(PodSocket *socket);
    void openSpares();
    void widenIfStuck();
    void dropStale();
    void drop(PodSocket *socket);
    void forgetProtocol();
    void distrustSockets();

    ApiClient &m_client;
    const QString m_path;
    const quint16 m_port;
    const SpareSocketPolicy m_sparePolicy;
    std::deque<Waiter> m_waiters;
    quint64 m_lastTicket = 0;
    std::deque<Spare> m_spares;                 ///< The oldest first.
    std::vector<QPointer<PodSocket>> m_sockets; ///< All that may be used again, wherever they are.
    size_t m_opening = 0;
    size_t m_maxOpening = 1;
    size_t m_sparesWanted = 1;
    bool m_hasComeFree = false; ///< A socket has been given back since the last widenIfStuck().
    PodSocket::Protocol m_protocol = PodSocket::Protocol::Tunnelled; ///< What new sockets try first.
    bool m_hasSpdy = false; ///< A socket has shown that. Until then, only one spare is tried.
    bool m_isFirstSpareOpening = false;
    bool m_hasTriedPlain = false;
    QElapsedTimer m_sinceRequest;
    QTimer m_refill;
    QTimer m_widening;
    QTimer m_sweep;
};

} // namespace gpuperch::k8s
