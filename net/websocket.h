#pragma once

#include "net/request.h"
#include "net/requestlog.h"
#include "net/websockethandshake.h"

#include <QObject>
#include <QSocketNotifier>
#include <QTimer>

#include <memory>

struct wslay_event_context;

namespace gpuperch::net {

class EasyHandle;
class MultiHandle;

/// A WebSocket client with back-pressure in both directions: libcurl connects, wslay frames.
/// Lives on the network thread. Slots of its signals must use deleteLater() to get rid of it.
///
/// A POST request opens a SPDY connection instead. That has no messages here: its bytes pass as they are.
///
/// It pings only a server that has fallen silent. A server that has written its last byte closes its socket, and its
/// system answers whatever comes after that with a reset, throwing away all that it had yet to deliver.
class WebSocket : public QObject
{
    Q_OBJECT

public:
    WebSocket(MultiHandle &multi, const Request &request, QObject *parent);
    ~WebSocket() override;

    /// Returns the subprotocol that the server chose. Call it only after opened().
    [[nodiscard]] const QByteArray &protocol() const { return m_protocol; }
    /// Keeps the connection alive with pings even while reading is paused. The server must never close first.
    void pingWhilePaused() { m_pingsWhilePaused = true; }
    /// Makes received() pass on all the messages that arrive together as one. That suits a stream of bytes, which a
    /// server may cut into thousands of small messages a second.
    void joinMessages() { m_joinsMessages = true; }
    /// Queues one unfragmented binary message. Call it only after opened().
    void send(QByteArrayView message);
    /// Asks the server to close once it has read all that was sent; closed() follows. Do not call it for SPDY.
    void finish();
    /// Returns true from when the network falls behind until drained() is emitted.
    [[nodiscard]] bool isCongested() const { return !m_writing.isEmpty(); }
    /// While paused, nothing more is read, so TCP slows the server down. Up to 64 KiB may still be delivered.
    void setPaused(bool paused);

signals:
    void opened();
    /// `message` is valid only during the call.
    void received(QByteArrayView message);
    void drained();
    /// Emitted on a SPDY connection when a ping is due. The receiver of this signal must send it.
    void pingWanted();
    /// Emitted last. `ending` has a failure, or the status that refused the upgrade, or 101 for an orderly end.
    void closed(const gpuperch::net::Response &ending);

private:
    enum class State { Connecting, Upgrading, Open, Closed };

    void beginUpgrade();
    void beginFraming();
    void read();
    bool fillInput();
    void takeMessage(QByteArrayView message);
    qsizetype takeInput(uint8_t *buffer, size_t capacity);
    void flush();
    void checkLife();
    void fail(Failure failure);
    void close(const Response &ending);

    std::unique_ptr<EasyHandle> m_easy;
    const RequestLog m_log;
    WebSocketHandshake m_handshake;
    wslay_event_context *m_framing = nullptr;
    QSocketNotifier m_readable{QSocketNotifier::Read};
    QSocketNotifier m_writable{QSocketNotifier::Write};
    QTimer m_pulse;
    State m_state = State::Connecting;
    QByteArray m_protocol;
    bool m_pingsWhilePaused = false;
    bool m_joinsMessages = false;
    bool m_paused = false;
    int m_silentPulses = 0;
    QByteArray m_input;
    qsizetype m_inputTaken = 0;
    QByteArray m_joined;
    QByteArray m_output;
    QByteArray m_writing; ///< Apart from m_output, because TLS needs a retried write at the same address.
    qsizetype m_written = 0;
};

} // namespace gpuperch::net
