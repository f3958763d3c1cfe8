#pragma once

#include <QByteArrayList>

namespace gpuperch::net {

/// Keeps other sites' pages from using a local port, as by DNS rebinding: each HTTP request of one connection must
/// name this computer as its Host, and have no Origin but that. It does no I/O.
///
/// A browser starts every connection with a request line. One that starts otherwise is passed on unread, and so is
/// one that the server has switched to another protocol.
class RequestGuard
{
public:
    /// Returns the bytes that may go on to the server. A request's headers are held back until all have arrived.
    [[nodiscard]] QByteArray admit(QByteArrayView fromClient);
    void observe(QByteArrayView fromServer);

    /// Returns whether a request was refused, after which nothing more is admitted.
    [[nodiscard]] bool hasRefused() const { return m_state == State::Refused; }
    /// Returns the 403 reply, or an empty array if the client could mistake it for the reply to an earlier request.
    [[nodiscard]] QByteArray refusal() const;

private:
    enum class State { RequestLine, Headers, Body, ChunkSize, ChunkData, Trailers, Unread, Refused };

    [[nodiscard]] qsizetype readRequestLine(QByteArrayView bytes);
    [[nodiscard]] qsizetype readLine(QByteArrayView bytes);
    void endLine(const QByteArray &line);
    void endHeaders();

    State m_state = State::RequestLine;
    QByteArray m_held;
    QByteArray m_line;
    QByteArrayList m_headers;
    qint64 m_left = 0;
    int m_spaces = 0; ///< The number of spaces in the request line so far.
    bool m_isHttp = false;
    bool m_awaitsReply = false;
    bool m_awaitsUpgrade = false;
    QByteArray m_replyStart;
};

} // namespace gpuperch::net
