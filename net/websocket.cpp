#include "net/websocket.h"

#include "net/easyhandle.h"

#include <QRandomGenerator>

#include <wslay/wslay.h>

#include <cstring>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace gpuperch::net {
namespace {

constexpr qsizetype readBytes = 64 * 1024;
constexpr int readsPerTurn = 16;
constexpr uint64_t maxMessageBytes = 4 * 1024 * 1024;
constexpr auto pulseInterval = 10s;
constexpr auto spdyUpgradePulseInterval = 2s;
constexpr int maxSilentPulses = 3;

} // namespace

WebSocket::WebSocket(MultiHandle &multi, const Request &request, QObject *parent)
    : QObject(parent),
      m_easy(std::make_unique<EasyHandle>(multi, request)),
      m_log(request),
      m_handshake(request.method == "POST"),
      m_output(m_handshake.requestBytes(request))
{
    connect(&m_readable, &QSocketNotifier::activated, this, &WebSocket::read);
    connect(&m_writable, &QSocketNotifier::activated, this, [this] {
        flush();
        if (isCongested())
            return;
        m_writable.setEnabled(false);
        if (m_state == State::Open)
            emit drained();
    });
    connect(&m_pulse, &QTimer::timeout, this, &WebSocket::checkLife);

    m_easy->set(CURLOPT_CONNECT_ONLY, 1L);
    m_easy->set(CURLOPT_HTTPPROXYTUNNEL, 1L);
    m_easy->start([this](CURLcode code) {
        if (code == CURLE_OK)
            beginUpgrade();
        else
            fail(m_easy->failure(code));
    });
}

WebSocket::~WebSocket()
{
    wslay_event_context_free(m_framing);
}

void WebSocket::send(QByteArrayView message)
{
    if (m_state != State::Open)
        return;
    const wslay_event_msg frame{WSLAY_BINARY_FRAME, reinterpret_cast<const uint8_t *>(message.data()),
                                static_cast<size_t>(message.size())};
    if (m_framing)
        wslay_event_queue_msg(m_framing, &frame);
    else
        m_output.append(message);
    flush();
}

void WebSocket::finish()
{
    if (m_state != State::Open)
        return;
    wslay_event_queue_close(m_framing, WSLAY_CODE_NORMAL_CLOSURE, nullptr, 0);
    flush();
}

void WebSocket::setPaused(bool paused)
{
    if (std::exchange(m_paused, paused) == paused || m_state != State::Open)
        return;
    m_readable.setEnabled(!paused);
    m_silentPulses = 0;
    // Bytes that TLS has already decrypted raise no notification.
    if (!paused)
        QMetaObject::invokeMethod(this, &WebSocket::read, Qt::QueuedConnection);
}

void WebSocket::beginUpgrade()
{
    curl_socket_t socket = CURL_SOCKET_BAD;
    curl_easy_getinfo(m_easy->get(), CURLINFO_ACTIVESOCKET, &socket);
    m_state = State::Upgrading;
    m_readable.setSocket(socket);
    m_writable.setSocket(socket);
    m_readable.setEnabled(true);
    // Some proxies leave SPDY unanswered, and a WebSocket is tried next.
    m_pulse.start(m_handshake.isForSpdy() ? spdyUpgradePulseInterval : pulseInterval);
    flush();
}

void WebSocket::beginFraming()
{
    static constexpr wslay_event_callbacks callbacks{
        .recv_callback = [](wslay_event_context_ptr context, uint8_t *buffer, size_t size, int, void *self) -> ssize_t {
            if (const qsizetype taken = static_cast<WebSocket *>(self)->takeInput(buffer, size))
                return taken;
            wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
            return -1;
        },
        .send_callback =
            [](wslay_event_context_ptr, const uint8_t *data, size_t size, int, void *self) {
                static_cast<WebSocket *>(self)->m_output.append(QByteArrayView(data, data + size));
                return static_cast<ssize_t>(size);
            },
        .genmask_callback =
            [](wslay_event_context_ptr, uint8_t *mask, size_t size, void *) {
                std::generate_n(mask, size, [] { return QRandomGenerator::global()->bounded(256); });
                return 0;
            },
        .on_msg_recv_callback =
            [](wslay_event_context_ptr, const wslay_event_on_msg_recv_arg *message, void *self) {
                if (!wslay_is_ctrl_frame(message->opcode))
                    static_cast<WebSocket *>(self)->takeMessage({message->msg, message->msg + message->msg_length});
            },
    };
    wslay_event_context_client_init(&m_framing, &callbacks, this);
    wslay_event_config_set_max_recv_msg_length(m_framing, maxMessageBytes);
}

void WebSocket::read()
{
    for (int reads = 0; reads < readsPerTurn; ++reads) {
        if (m_state == State::Closed || m_paused || (m_inputTaken == m_input.size() && !fillInput()))
            return;

        if (m_state == State::Upgrading) {
            const std::optional<Response> reply = m_handshake.takeReply(m_input);
            if (!reply) {
                if (!fillInput())
                    return;
            } else if (reply->status == 101 && !reply->failure) {
                if (!m_handshake.isForSpdy())
                    beginFraming();
                m_protocol = reply->headers.value("sec-websocket-protocol");
                m_state = State::Open;
                m_pulse.start(pulseInterval);
                m_log.write(*reply);
                emit opened();
            } else {
                close(*reply);
            }
            continue;
        }

        if (!m_framing) {
            emit received(QByteArrayView(m_input).sliced(std::exchange(m_inputTaken, m_input.size())));
            continue;
        }
        wslay_event_recv(m_framing);
        if (!m_joined.isEmpty())
            emit received(std::exchange(m_joined, {}));
        flush();
        if (wslay_event_get_close_received(m_framing))
            close({.status = 101});
        else if (!wslay_event_want_read(m_framing))
            fail(
                {Failure::Dropped, u"the server broke the WebSocket protocol, or sent a message of more than 4 MiB"_s});
    }
    // Lets the thread's other sockets have their turn.
    QMetaObject::invokeMethod(this, &WebSocket::read, Qt::QueuedConnection);
}

bool WebSocket::fillInput()
{
    const qsizetype kept = m_input.size() - m_inputTaken;
    m_input.remove(0, std::exchange(m_inputTaken, 0));
    m_input.resize(kept + readBytes);
    // Each call gives one TLS record at most. An end that follows some bytes shows again at the next call.
    qsizetype filled = kept;
    size_t size = 0;
    CURLcode code = CURLE_OK;
    do {
        code =
            curl_easy_recv(m_easy->get(), m_input.data() + filled, static_cast<size_t>(m_input.size() - filled), &size);
        filled += code == CURLE_OK ? static_cast<qsizetype>(size) : 0;
    } while (code == CURLE_OK && size > 0 && filled < m_input.size());
    m_input.resize(filled);
    if (filled > kept) {
        m_silentPulses = 0;
        return true;
    }
    if (code == CURLE_OK)
        fail({Failure::Dropped, u"the server closed the connection"_s});
    else if (code != CURLE_AGAIN)
        fail(m_easy->failure(code));
    return false;
}

void WebSocket::takeMessage(QByteArrayView message)
{
    if (!m_joinsMessages) {
        emit received(message);
        return;
    }
    m_joined.reserve(readBytes);
    m_joined.append(message);
}

qsizetype WebSocket::takeInput(uint8_t *buffer, size_t capacity)
{
    const qsizetype size = std::min(m_input.size() - m_inputTaken, static_cast<qsizetype>(capacity));
    std::memcpy(buffer, m_input.constData() + m_inputTaken, static_cast<size_t>(size));
    m_inputTaken += size;
    return size;
}

void WebSocket::flush()
{
    if (m_state == State::Connecting || m_state == State::Closed)
        return;
    if (m_framing)
        wslay_event_send(m_framing);

    while (!m_writing.isEmpty() || !m_output.isEmpty()) {
        if (m_writing.isEmpty())
            m_writing.swap(m_output);
        size_t size = 0;
        const CURLcode code = curl_easy_send(m_easy->get(), m_writing.constData() + m_written,
                                             static_cast<size_t>(m_writing.size() - m_written), &size);
        if (code == CURLE_AGAIN)
            break;
        // A failed write drops its bytes and ends nothing: reading finds the end, after what the server sent first.
        m_written = code == CURLE_OK ? m_written + static_cast<qsizetype>(size) : m_writing.size();
        if (m_written == m_writing.size()) {
            m_writing.clear();
            m_written = 0;
        }
    }
    // Only its own slot turns it off, or a flush from elsewhere that got everything out would leave drained() unsent.
    if (isCongested())
        m_writable.setEnabled(true);
}

void WebSocket::checkLife()
{
    // Under back-pressure a pong waits behind data, so silence proves nothing.
    if (isCongested() || (m_paused && !m_pingsWhilePaused))
        return;
    if (!m_paused && ++m_silentPulses > maxSilentPulses) {
        fail({Failure::Timeout, u"the server stopped answering"_s});
        return;
    }
    // Only the second pulse ends a whole interval of silence.
    if (m_state != State::Open || (!m_paused && m_silentPulses < 2))
        return;
    if (m_framing) {
        const wslay_event_msg ping{WSLAY_PING, nullptr, 0};
        wslay_event_queue_msg(m_framing, &ping);
        flush();
    } else {
        emit pingWanted();
    }
}

void WebSocket::fail(Failure failure)
{
    close({.failure = std::move(failure)});
}

void WebSocket::close(const Response &ending)
{
    if (m_state < State::Open)
        m_log.write(ending);
    if (std::exchange(m_state, State::Closed) == State::Closed)
        return;
    m_readable.setEnabled(false);
    m_writable.setEnabled(false);
    m_pulse.stop();
    emit closed(ending);
}

} // namespace gpuperch::net
