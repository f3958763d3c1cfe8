#pragma once

#include <QByteArray>
#include <QList>

#include <functional>
#include <optional>

// The part of SPDY/3.1 that a client of Kubernetes' streams needs, without any I/O. The server does no flow control,
// and its replies carry no headers, so neither is here.

namespace gpuperch::net::spdy {

using Headers = QList<std::pair<QByteArray, QByteArray>>;

struct Event
{
    enum Kind { Accepted, Data, Finished, Reset, Ping, GoAway };

    Kind kind = Data;
    quint32 id = 0;      ///< The ID of the stream or of the ping.
    QByteArrayView data; ///< Points into the bytes that were read.
};

/// Turns the server's bytes into events. Data is passed on as it comes, so it keeps only a few bytes.
class Reader
{
public:
    /// Returns nullopt if the bytes are not SPDY, after which the connection is unusable.
    [[nodiscard]] std::optional<QList<Event>> read(QByteArrayView bytes);

private:
    [[nodiscard]] bool isControl() const;
    [[nodiscard]] bool endFrame(QList<Event> &events);

    QByteArray m_head; ///< The frame's header, and then the first word of a control frame.
    qsizetype m_left = 0;
    bool m_isBroken = false;
};

/// Calls `take` with each event, but only once for a run of data of one stream. A server sends many small frames.
void forEachJoined(const QList<Event> &events, const std::function<void(const Event &)> &take);

/// Numbers the streams of one connection. Their frames must be sent in the order in which they were made.
class StreamOpener
{
public:
    struct Opening
    {
        quint32 id = 0;
        QByteArray frame;
    };

    /// Header names must be in lower case.
    [[nodiscard]] Opening open(const Headers &headers);

private:
    quint32 m_nextId = 1;
};

/// `data` must be shorter than 16 MiB.
[[nodiscard]] QByteArray dataFrame(quint32 stream, QByteArrayView data);
[[nodiscard]] QByteArray finishFrame(quint32 stream);
[[nodiscard]] QByteArray resetFrame(quint32 stream);
/// The client's pings have odd numbers. The server's are even, and are sent back.
[[nodiscard]] QByteArray pingFrame(quint32 id);

} // namespace gpuperch::net::spdy
