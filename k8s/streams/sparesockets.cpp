#include "k8s/streams/sparesockets.h"

#include "k8s/streams/podsocket.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// As many as a browser opens to one server.
constexpr size_t sparesInABurst = 6;
constexpr size_t maxSpares = 2 * sparesInABurst;
constexpr std::chrono::milliseconds burstGap = 1s;
constexpr std::chrono::milliseconds spareLife = 8s;
// Lets the connection at hand go first.
constexpr auto refillDelay = 10ms;

} // namespace

SpareSockets::SpareSockets(ApiClient &client, QString path, quint16 port, SpareSocketPolicy sparePolicy)
    : m_client(client), m_path(std::move(path)), m_port(port), m_sparePolicy(sparePolicy)
{
    m_refill.setSingleShot(true);
    m_refill.callOnTimeout(this, &SpareSockets::refill);
    m_sweep.callOnTimeout(this, &SpareSockets::dropStale);
}

PodSocket *SpareSockets::take()
{
    m_wanted = m_sinceTaken.isValid() && !m_sinceTaken.hasExpired(burstGap.count()) ? sparesInABurst : 0;
    m_sinceTaken.start();
    if (m_sparePolicy == SpareSocketPolicy::Spares && m_hasSpdy && !m_refill.isActive())
        m_refill.start(refillDelay);

    dropStale();
    PodSocket *socket = nullptr;
    if (m_spares.empty()) {
        socket = new PodSocket(m_client, m_path, m_port, this);
    } else {
        const auto open = std::ranges::find_if(m_spares, &PodSocket::isReusable, &Spare::socket);
        const auto chosen = open == m_spares.end() ? m_spares.begin() : open;
        socket = chosen->socket;
        m_spares.erase(chosen);
        socket->allowSecondOpening();
        socket->disconnect(this);
    }
    connect(socket, &PodSocket::opened, this, [this, socket] { m_hasSpdy = socket->hasSpdy(); });
    socket->dial();
    return socket;
}

void SpareSockets::giveBack(PodSocket *socket)
{
    socket->setParent(this);
    socket->disconnect(this);
    keep(socket);
    if (m_spares.size() > maxSpares)
        drop(m_spares.front().socket);
}

void SpareSockets::keep(PodSocket *socket)
{
    m_spares.push_back({socket, QDateTime::currentDateTimeUtc().addMSecs(spareLife.count())});
    connect(socket, &PodSocket::ended, this, [this, socket] { drop(socket); });
    if (!m_sweep.isActive())
        m_sweep.start(spareLife);
}

void SpareSockets::refill()
{
    while (m_spares.size() < m_wanted)
        keep(new PodSocket(m_client, m_path, m_port, this));
}

void SpareSockets::dropStale()
{
    while (!m_spares.empty() && m_spares.front().expiry < QDateTime::currentDateTimeUtc())
        drop(m_spares.front().socket);
    if (m_spares.empty())
        m_sweep.stop();
}

// One that has been taken is no longer this object's to drop.
void SpareSockets::drop(PodSocket *socket)
{
    if (std::erase_if(m_spares, [socket](const Spare &spare) { return spare.socket == socket; }) > 0)
        socket->deleteLater();
}

} // namespace gpuperch::k8s
