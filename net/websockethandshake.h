#pragma once

#include "net/request.h"

namespace gpuperch::net {

/// The HTTP exchange that opens a WebSocket (RFC 6455, section 4) or a SPDY connection, without any I/O.
class WebSocketHandshake
{
public:
    explicit WebSocketHandshake(bool isForSpdy = false);

    [[nodiscard]] bool isForSpdy() const { return m_key.isEmpty(); }
    [[nodiscard]] QByteArray requestBytes(const Request &request) const;

    /// Removes the server's reply from the front of `received` and returns it, or nullopt while it is incomplete. The
    /// socket is open if the status is 101 and there is no failure.
    [[nodiscard]] std::optional<Response> takeReply(QByteArray &received) const;

private:
    QByteArray m_key;
};

} // namespace gpuperch::net
