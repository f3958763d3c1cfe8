#include "k8s/streams/podsocket.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/apierror.h"
#include "k8s/api/resource.h"
#include "net/websocket.h"

namespace gpuperch::k8s {
namespace {

constexpr auto spdyTunnel = "SPDY/3.1+portforward.k8s.io";
// A pod's socket takes this much even if its program reads nothing.
constexpr qint64 surelyTakenBytes = 64 * 1024;
// The node answers for the pod, so an answer takes one round trip.
constexpr std::chrono::seconds patienceForIdleSocket(3);
constexpr std::chrono::milliseconds trustedIdleTime(10'000);

Error podRefusal(const QByteArray &complaint)
{
    return {Error::Refused, Tr::tr("The pod did not take the connection. Check that something listens on that port."),
            QString::fromUtf8(complaint)};
}

} // namespace

PodSocket::PodSocket(ApiClient &client, const QString &path, quint16 port, Purpose purpose, Protocol likeliest,
                     QObject *parent)
    : QObject(parent),
      m_client(client),
      m_path(withQuery(path, "ports", QString::number(port))),
      m_port(port),
      m_purpose(purpose),
      m_protocol(likeliest)
{
    m_dialPatience.setSingleShot(true);
    m_dialPatience.callOnTimeout(this, [this] {
        discardSocket();
        connectToServer();
    });
    connectToServer();
}

void PodSocket::dial()
{
    m_stage = Stage::Dialling;
    m_purpose = Purpose::Connection;
    if (!hasSpdy()) {
        m_stage = Stage::Open;
        emit opened();
        return;
    }
    m_mayHaveDiedIdle = m_sinceIdle.isValid();
    // A link that has just been in use may only be busy, and a second dial would reach the pod too.
    if (m_mayHaveDiedIdle && m_sinceIdle.hasExpired(trustedIdleTime.count()))
        m_dialPatience.start(patienceForIdleSocket);
    openStreams();
}

void PodSocket::send(QByteArrayView data)
{
    if (m_stage != Stage::Open)
        return;
    m_connection.sentBytes += data.size();
    m_connection.isAnswered = false;
    m_socket->send(hasSpdy() ? net::spdy::dataFrame(m_connection.dataStream, data) : PortChannels::messageFor(data));
}

bool PodSocket::isCongested() const
{
    return m_socket && m_socket->isCongested();
}

void PodSocket::setPaused(bool paused)
{
    if (m_socket)
        m_socket->setPaused(paused);
}

void PodSocket::hangUp()
{
    if (m_stage != Stage::Open || std::exchange(m_connection.hasHungUp, true))
        return;
    if (hasSpdy())
        m_socket->send(net::spdy::finishFrame(m_connection.dataStream));
    else // Just closing the socket would let a proxy discard what it has not yet passed on.
        m_socket->finish();
}

void PodSocket::connectToServer()
{
    const auto take = [this](const Result<net::WebSocket *> &socket) {
        if (socket) {
            begin(*socket);
        } else if (socket.error().kind == Error::Forbidden && m_protocol != Protocol::Plain) {
            m_protocol = Protocol::Plain;
            connectToServer();
        } else {
            end(socket.error());
        }
    };
    if (m_protocol == Protocol::Plain)
        m_client.upgradeToSpdy(m_path, "portforward.k8s.io", this, take);
    else
        m_client.upgrade(m_path, QByteArray(spdyTunnel) + (m_purpose == Purpose::Spare ? "" : ", v4.channel.k8s.io"),
                         this, take);
}

void PodSocket::begin(net::WebSocket *socket)
{
    m_socket = socket;
    if (m_protocol != Protocol::Plain)
        m_protocol = socket->protocol() == spdyTunnel ? Protocol::Tunnelled : Protocol::Channels;
    m_reader = {};
    m_opener = {};
    m_sinceIdle.invalidate();
    connect(socket, &net::WebSocket::drained, this, [this] {
        if (m_stage == Stage::Open)
            emit drained();
    });
    connect(socket, &net::WebSocket::closed, this, &PodSocket::takeClosing);
    if (hasSpdy()) {
        socket->pingWhilePaused();
        socket->joinMessages();
        connect(socket, &net::WebSocket::received, this, &PodSocket::readFrames);
        connect(socket, &net::WebSocket::pingWanted, this, [socket] { socket->send(net::spdy::pingFrame(1)); });
    } else {
        connect(socket, &net::WebSocket::received, this, [this](QByteArrayView message) {
            if (const QByteArrayView data = m_channels.read(message); !data.isEmpty())
                emit received(data);
        });
    }
    if (m_stage == Stage::Dialling)
        dial();
    else
        emit connected();
    m_sinceIdle.start();
}

void PodSocket::openStreams()
{
    const QByteArray request = QByteArray::number(m_connection.dataStream);
    const auto open = [&](const QByteArray &type) {
        return m_opener.open({{"streamtype", type}, {"port", QByteArray::number(m_port)}, {"requestid", request}});
    };
    const net::spdy::StreamOpener::Opening errors = open("error");
    const net::spdy::StreamOpener::Opening data = open("data");
    m_connection = {.errorStream = errors.id, .dataStream = data.id};
    m_socket->send(QByteArray(errors.frame + data.frame));
}

void PodSocket::readFrames(QByteArrayView bytes)
{
    const std::optional<QList<net::spdy::Event>> events = m_reader.read(bytes);
    if (!events) {
        takeClosing({.failure = net::Failure{net::Failure::Dropped, u"the server broke the SPDY protocol"_s}});
        return;
    }
    net::spdy::forEachJoined(*events, [this](const net::spdy::Event &event) {
        if (m_socket && m_stage != Stage::Spent)
            take(event);
    });
}

void PodSocket::take(const net::spdy::Event &event)
{
    using net::spdy::Event;
    if (event.kind == Event::Ping && event.id % 2 == 0)
        m_socket->send(net::spdy::pingFrame(event.id));
    const bool isOfData = event.id == m_connection.dataStream;
    if (m_stage == Stage::Idle || event.kind == Event::Ping || event.kind == Event::GoAway
        || (!isOfData && event.id != m_connection.errorStream))
        return;

    if (event.kind == Event::Accepted && isOfData && m_stage == Stage::Dialling) {
        m_dialPatience.stop();
        m_stage = Stage::Open;
        emit opened();
    } else if (event.kind == Event::Data && isOfData) {
        m_connection.isAnswered = true;
        emit received(event.data);
    } else if (event.kind == Event::Data) {
        m_connection.complaint.append(event.data).truncate(PortChannels::maxErrorBytes);
    } else if (event.kind == Event::Finished || event.kind == Event::Reset) {
        bool &hasEnded = isOfData ? m_connection.hasDataEnded : m_connection.hasErrorEnded;
        if (!std::exchange(hasEnded, true) && event.kind == Event::Reset && isOfData
            && m_connection.complaint.isEmpty())
            m_connection.complaint = "the node reset the stream";
        // The node ends the data first, and only then says whether that was all of it.
        if (m_connection.hasDataEnded && m_connection.hasErrorEnded)
            end(m_connection.complaint.isEmpty() ? std::nullopt : std::optional(podRefusal(m_connection.complaint)));
    }
}

void PodSocket::discardSocket()
{
    m_dialPatience.stop();
    m_socket->disconnect(this);
    std::exchange(m_socket, nullptr)->deleteLater();
}

void PodSocket::takeClosing(const net::Response &ending)
{
    const bool mayHaveDiedIdle = m_stage == Stage::Dialling && m_mayHaveDiedIdle;
    discardSocket();
    const QByteArray complaint = hasSpdy() ? m_connection.complaint : m_channels.error();
    if (mayHaveDiedIdle && complaint.isEmpty())
        connectToServer();
    else if (!complaint.isEmpty())
        end(podRefusal(complaint));
    else if (ending.failure && (hasSpdy() || !m_connection.hasHungUp))
        end(errorFrom(ending, m_client.server()));
    else if (hasSpdy())
        end(Error{Error::Unreachable, Tr::tr("The connection to the pod was lost. Try again.")});
    else
        end({});
}

void PodSocket::end(const std::optional<Error> &error)
{
    if (m_stage == Stage::Spent)
        return;
    m_dialPatience.stop();
    // Bytes that the pod never took stay in the node's queue, and would hold up every later stream.
    const bool isClean = m_connection.isAnswered && m_connection.sentBytes <= surelyTakenBytes;
    m_stage = hasSpdy() && m_socket && !error && isClean && !m_retirement.hasExpired() ? Stage::Idle : Stage::Spent;
    if (m_stage == Stage::Idle) {
        m_sinceIdle.start();
        // Until then, the node remembers them.
        m_socket->send(QByteArray(net::spdy::resetFrame(m_connection.dataStream)
                                  + net::spdy::resetFrame(m_connection.errorStream)));
        m_socket->setPaused(false);
    }
    emit ended(error);
}

} // namespace gpuperch::k8s
