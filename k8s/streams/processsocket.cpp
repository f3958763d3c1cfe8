#include "k8s/streams/processsocket.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/apierror.h"
#include "net/websocket.h"

namespace gpuperch::k8s {

void ProcessSocket::open(const QString &path, const QByteArray &protocol)
{
    m_client.upgrade(path, protocol, this, [this](const Result<net::WebSocket *> &socket) {
        if (!socket) {
            emit refused(socket.error());
            return;
        }
        use(*socket);
        connect(m_socket, &net::WebSocket::received, this,
                [this](QByteArrayView message) { deliver(message.toByteArray()); });
        emit opened();
    });
}

void ProcessSocket::openSpdy(const QString &path, const QList<Channel> &channels)
{
    m_client.upgradeToSpdy(path, "v4.channel.k8s.io", this, [this, channels](const Result<net::WebSocket *> &socket) {
        if (!socket) {
            emit refused(socket.error());
            return;
        }
        use(*socket);
        connect(m_socket, &net::WebSocket::received, this, &ProcessSocket::readFrames);
        connect(m_socket, &net::WebSocket::pingWanted, this, [this] { m_socket->send(net::spdy::pingFrame(1)); });
        openStreams(channels);
    });
}

void ProcessSocket::send(const QByteArray &message)
{
    m_unreported += message.size();
    if (m_socket && m_streams.isEmpty())
        m_socket->send(message);
    else if (m_socket && m_streams.contains(message.front()))
        m_socket->send(net::spdy::dataFrame(m_streams[message.front()], QByteArrayView(message).sliced(1)));
    else if (m_socket && message.front() == Close && m_streams.contains(StandardInput))
        m_socket->send(net::spdy::finishFrame(m_streams[StandardInput]));
    if (!m_socket || !m_socket->isCongested())
        reportSent();
}

void ProcessSocket::acknowledge(qsizetype bytes)
{
    m_unacknowledged -= bytes;
    if (m_socket)
        m_socket->setPaused(m_unacknowledged > windowBytes);
}

void ProcessSocket::use(net::WebSocket *socket)
{
    m_socket = socket;
    connect(m_socket, &net::WebSocket::drained, this, &ProcessSocket::reportSent);
    connect(m_socket, &net::WebSocket::closed, this, [this](const net::Response &ending) {
        end(ending.failure ? std::optional(errorFrom(ending, m_client.server())) : std::nullopt);
    });
}

void ProcessSocket::openStreams(const QList<Channel> &channels)
{
    static const QByteArrayList types{"stdin", "stdout", "stderr", "error", "resize"};
    net::spdy::StreamOpener opener;
    for (const Channel channel : channels) {
        const net::spdy::StreamOpener::Opening opening = opener.open({{"streamtype", types.at(channel)}});
        m_streams.insert(channel, opening.id);
        m_socket->send(opening.frame);
    }
}

void ProcessSocket::readFrames(QByteArrayView bytes)
{
    using net::spdy::Event;
    const std::optional<QList<Event>> events = m_reader.read(bytes);
    if (!events) {
        end(std::nullopt);
        return;
    }
    net::spdy::forEachJoined(*events, [this](const Event &event) {
        if (event.kind == Event::Ping && event.id % 2 == 0)
            m_socket->send(net::spdy::pingFrame(event.id));
        else if (event.kind == Event::Accepted && ++m_acceptedStreams == m_streams.size())
            emit opened();
        else if (event.kind == Event::Data)
            deliver(QByteArray(1, m_streams.key(event.id, Close)).append(event.data));
    });
}

void ProcessSocket::deliver(const QByteArray &message)
{
    m_unacknowledged += message.size();
    m_socket->setPaused(m_unacknowledged > windowBytes);
    emit received(message);
}

void ProcessSocket::end(const std::optional<Error> &error)
{
    m_socket->disconnect(this);
    std::exchange(m_socket, nullptr)->deleteLater();
    emit closed(error);
}

void ProcessSocket::reportSent()
{
    emit sent(std::exchange(m_unreported, 0));
}

} // namespace gpuperch::k8s
