#pragma once

#include "base/result.h"
#include "k8s/streams/portchannels.h"
#include "net/request.h"
#include "net/spdy.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QTimer>

namespace gpuperch::net {
class WebSocket;
}

namespace gpuperch::k8s {

class ApiClient;

/// A socket to a pod, which carries TCP connections to one of its ports, one at a time.
///
/// Inside it runs SPDY, where the end of a connection is a message and the socket stays open, so that nothing on the
/// way can lose the last bytes. SPDY could carry many connections at once, but the server has no flow control: a reader
/// that stalled would stall them all. A cluster before 1.31 offers only the channel protocol, with one connection for
/// each WebSocket.
///
/// It lives on the network thread, as a child of a SocketPool or a TunnelConnection. Slots that are connected to its
/// signals must delete it with deleteLater().
class PodSocket : public QObject
{
    Q_OBJECT

public:
    enum class Protocol {
        Tunnelled, ///< SPDY inside a WebSocket, which passes more proxies.
        Plain,     ///< SPDY alone, which costs the API server and us less, and needs only the verb create.
        Channels,
    };
    /// A spare does without the channel protocol, in which opening the socket connects to the pod.
    enum class Purpose { Connection, Spare };

    /// Connects at once, trying `likeliest` first. Either connected() or ended() is emitted later.
    PodSocket(ApiClient &client, const QString &path, quint16 port, Purpose purpose, Protocol likeliest,
              QObject *parent);

    /// Begins a connection. Either opened() or ended() is emitted, now or later. Unless the socket is reusable, call
    /// it from a slot of connected().
    void dial();
    [[nodiscard]] Protocol protocol() const { return m_protocol; }
    /// Returns whether it may be kept for a later connection, after connected() or ended().
    [[nodiscard]] bool isReusable() const { return hasSpdy() && m_socket && m_stage == Stage::Idle; }

    // These work as in net::WebSocket, between opened() and ended().
    void send(QByteArrayView data);
    [[nodiscard]] bool isCongested() const;
    void setPaused(bool paused);
    /// Ends the connection once the pod has what was sent. The node passes on its reply for one more second.
    void hangUp();

signals:
    /// The socket is open, and may be dialled.
    void connected();
    void opened();
    /// `data` is valid only during the call.
    void received(QByteArrayView data);
    void drained();
    /// The connection's last signal; `error` is nullopt for an orderly end. Also emitted if an idle socket is lost.
    void ended(const std::optional<gpuperch::Error> &error);

private:
    enum class Stage { Idle, Dialling, Open, Spent };

    struct Connection
    {
        quint32 errorStream = 0;
        quint32 dataStream = 0;
        bool hasErrorEnded = false;
        bool hasDataEnded = false;
        bool hasHungUp = false;
        bool isAnswered = true; ///< Nothing was sent to the pod since it last sent something.
        qint64 sentBytes = 0;
        QByteArray complaint;
    };

    [[nodiscard]] bool hasSpdy() const { return m_protocol != Protocol::Channels; }
    void connectToServer();
    void begin(net::WebSocket *socket);
    void openStreams();
    void readFrames(QByteArrayView bytes);
    void take(const net::spdy::Event &event);
    void discardSocket();
    void takeClosing(const net::Response &ending);
    void end(const std::optional<Error> &error);

    ApiClient &m_client;
    const QString m_path;
    const quint16 m_port;
    Purpose m_purpose;
    Protocol m_protocol;
    net::WebSocket *m_socket = nullptr;
    net::spdy::Reader m_reader;
    net::spdy::StreamOpener m_opener;
    PortChannels m_channels;
    Connection m_connection;
    Stage m_stage = Stage::Idle;
    /// The server checks the login only when a socket is opened, so one is not kept after a use beyond this.
    const QDeadlineTimer m_retirement{std::chrono::seconds(15)};
    QElapsedTimer m_sinceIdle;
    bool m_mayHaveDiedIdle = false; ///< It was not new when it was dialled, so its loss is worth another socket.
    QTimer m_dialPatience;
};

} // namespace gpuperch::k8s
