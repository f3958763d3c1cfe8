#include "k8s/streams/socketpool.h"

#include "k8s/api/apiclient.h"
#include "net/networkthread.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// As many as a browser opens to one server.
constexpr size_t sparesInABurst = 6;
// A browser's next connections begin while its last are still ending.
constexpr size_t socketsOpenedAtOnce = 2 * sparesInABurst;
constexpr size_t maxSpares = 2 * sparesInABurst;
constexpr std::chrono::milliseconds burstGap = 1s;
constexpr std::chrono::milliseconds spareLife = 8s;
// The server checks the login only when a socket is opened, so even the one that is kept is replaced now and then.
constexpr std::chrono::milliseconds keptSpareExtraLife = 50s;
// Lets the connection at hand go first.
constexpr auto refillDelay = 10ms;
constexpr auto wideningInterval = 100ms;

} // namespace

SocketPool::SocketPool(ApiClient &client, QString path, quint16 port, SpareSocketPolicy sparePolicy)
    : m_client(client), m_path(std::move(path)), m_port(port), m_sparePolicy(sparePolicy)
{
    m_refill.setSingleShot(true);
    m_refill.callOnTimeout(this, &SocketPool::openSpares);
    m_widening.callOnTimeout(this, &SocketPool::widenIfStuck);
    m_sweep.callOnTimeout(this, &SocketPool::dropStale);
    client.whenReplaced(this, [this] { distrustSockets(); });
    client.network().whenReconnecting(this, [this] { distrustSockets(); });
    m_refill.start(0ms);
}

void SocketPool::request(QObject *owner, Callback<PodSocket *> done)
{
    m_sparesWanted = m_sinceRequest.isValid() && !m_sinceRequest.hasExpired(burstGap.count()) ? sparesInABurst : 1;
    m_sinceRequest.start();
    if (!m_refill.isActive())
        m_refill.start(refillDelay);
    m_waiters.push_back({owner, std::move(done), ++m_lastTicket});
    dropStale();
    serve();
}

void SocketPool::giveBack(PodSocket *socket)
{
    m_hasComeFree = true;
    socket->setParent(this);
    if (!isTrusted(socket) || socket->protocol() != m_protocol) {
        socket->deleteLater();
        return;
    }
    keep(socket);
    // Not at once, since the socket is still telling of its last connection's end.
    QMetaObject::invokeMethod(this, &SocketPool::serve, Qt::QueuedConnection);
}

void SocketPool::serve()
{
    while (!m_spares.empty() && hasWaiter()) {
        PodSocket *socket = m_spares.front().socket;
        m_spares.pop_front();
        socket->disconnect(this);
        answerFirstWaiter(socket);
    }
    while (m_spares.size() > maxSpares)
        drop(m_spares.front().socket);

    if (!hasWaiter()) {
        m_widening.stop();
        m_maxOpening = 1;
        return;
    }
    if (!m_widening.isActive())
        m_widening.start(wideningInterval);
    // Another opening might connect to the pod in the channel protocol, only for the spare to take its waiter.
    if (m_isFirstSpareOpening)
        return;
    std::erase(m_sockets, nullptr);
    // In the channel protocol no socket ever comes free.
    while (m_opening < m_waiters.size()
           && (m_opening < m_maxOpening || m_sockets.size() < socketsOpenedAtOnce
               || m_protocol == PodSocket::Protocol::Channels))
        open(PodSocket::Purpose::Connection);
}

bool SocketPool::isTrusted(const PodSocket *socket) const
{
    return std::ranges::find(m_sockets, socket, &QPointer<PodSocket>::data) != m_sockets.end();
}

bool SocketPool::hasWaiter()
{
    while (!m_waiters.empty() && !m_waiters.front().owner)
        m_waiters.pop_front();
    return !m_waiters.empty();
}

void SocketPool::answerFirstWaiter(const Result<PodSocket *> &socket)
{
    const Waiter first = std::move(m_waiters.front());
    m_waiters.pop_front();
    first.done(socket);
}

void SocketPool::open(PodSocket::Purpose purpose)
{
    auto *socket = new PodSocket(m_client, m_path, m_port, purpose, m_protocol, this);
    m_sockets.emplace_back(socket);
    ++m_opening;
    connect(socket, &PodSocket::connected, this, [this, socket] {
        --m_opening;
        m_isFirstSpareOpening = false;
        adopt(socket);
    });
    // Whoever came after the opening began gets a try of their own, since the cause may have passed. So does whoever
    // may yet get through a WebSocket.
    const bool isPlain = m_protocol == PodSocket::Protocol::Plain;
    const quint64 lastTicket = purpose == PodSocket::Purpose::Connection && !isPlain ? m_lastTicket : 0;
    connect(socket, &PodSocket::ended, this, [this, socket, isPlain, lastTicket](const std::optional<Error> &error) {
        --m_opening;
        m_isFirstSpareOpening = false;
        socket->deleteLater();
        if (isPlain)
            forgetProtocol();
        if (error && hasWaiter() && m_waiters.front().ticket <= lastTicket)
            answerFirstWaiter(failure(*error));
        serve();
    });
}

// Nobody waits for this socket, since a proxy may leave it unanswered.
void SocketPool::tryPlain()
{
    auto *socket = new PodSocket(m_client, m_path, m_port, PodSocket::Purpose::Spare, PodSocket::Protocol::Plain, this);
    m_sockets.emplace_back(socket);
    connect(socket, &PodSocket::ended, this, [this, socket] { drop(socket); });
    connect(socket, &PodSocket::connected, this, [this, socket] { adopt(socket); });
}

void SocketPool::adopt(PodSocket *socket)
{
    socket->disconnect(this);
    if (!isTrusted(socket) || (!socket->isReusable() && !hasWaiter())) {
        socket->deleteLater();
        serve();
        return;
    }
    m_hasSpdy = socket->isReusable();
    if (m_protocol != PodSocket::Protocol::Plain)
        m_protocol = socket->protocol();
    if (m_sparePolicy == SpareSocketPolicy::Spares && m_protocol == PodSocket::Protocol::Tunnelled
        && !std::exchange(m_hasTriedPlain, true))
        tryPlain();
    keep(socket);
    // In the channel protocol the pod has been dialled already, so this socket goes first.
    if (!m_hasSpdy)
        std::swap(m_spares.front(), m_spares.back());
    serve();
}

void SocketPool::keep(PodSocket *socket)
{
    m_spares.push_back({socket, QDateTime::currentDateTimeUtc().addMSecs(spareLife.count())});
    connect(socket, &PodSocket::ended, this, [this, socket] { drop(socket); });
    if (!m_sweep.isActive())
        m_sweep.start(spareLife);
}

void SocketPool::openSpares()
{
    if (m_sparePolicy == SpareSocketPolicy::None || m_protocol == PodSocket::Protocol::Channels)
        return;
    if (!m_hasSpdy) {
        if (m_opening == 0) {
            m_isFirstSpareOpening = true;
            open(PodSocket::Purpose::Spare);
        }
        return;
    }
    std::erase(m_sockets, nullptr);
    const auto unused = [this] { return m_spares.size() + m_opening; };
    while (unused() == 0 || (unused() < m_sparesWanted + m_waiters.size() && m_sockets.size() < socketsOpenedAtOnce))
        open(PodSocket::Purpose::Spare);
}

void SocketPool::widenIfStuck()
{
    if (!std::exchange(m_hasComeFree, false))
        m_maxOpening = std::min(2 * m_maxOpening, m_waiters.size() + 1);
    serve();
}

// The newest stays, as kubectl's one socket does, so that a connection after a pause need not wait for a handshake.
void SocketPool::dropStale()
{
    const size_t kept = m_sparePolicy == SpareSocketPolicy::Spares ? 1 : 0;
    const QDateTime now = QDateTime::currentDateTimeUtc();
    while (m_spares.size() > kept && m_spares.front().expiry < now)
        drop(m_spares.front().socket);
    if (!m_spares.empty() && m_spares.front().expiry.addMSecs(keptSpareExtraLife.count()) < now) {
        drop(m_spares.front().socket);
        m_sparesWanted = 1;
        m_refill.start(refillDelay);
    }
    if (m_spares.empty())
        m_sweep.stop();
}

void SocketPool::drop(PodSocket *socket)
{
    std::erase_if(m_spares, [socket](const Spare &spare) { return spare.socket == socket; });
    socket->disconnect(this);
    socket->deleteLater();
}

void SocketPool::forgetProtocol()
{
    m_protocol = PodSocket::Protocol::Tunnelled;
    m_hasTriedPlain = false;
}

// They were opened with another login, or over a link that is probably dead.
void SocketPool::distrustSockets()
{
    m_sockets.clear();
    forgetProtocol();
    while (!m_spares.empty())
        drop(m_spares.front().socket);
}

} // namespace gpuperch::k8s
