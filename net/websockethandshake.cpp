#include "net/websockethandshake.h"

#include "net/easyhandle.h"

#include <QCryptographicHash>
#include <QUuid>

using namespace Qt::StringLiterals;

namespace gpuperch::net {
namespace {

constexpr qsizetype maxReplyBytes = 256 * 1024;

QByteArray acceptanceOf(const QByteArray &key)
{
    return QCryptographicHash::hash(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11", QCryptographicHash::Sha1).toBase64();
}

} // namespace

WebSocketHandshake::WebSocketHandshake(bool isForSpdy)
    : m_key(isForSpdy ? QByteArray() : QUuid::createUuid().toRfc4122().toBase64())
{
}

QByteArray WebSocketHandshake::requestBytes(const Request &request) const
{
    QByteArrayList lines{
        request.method + ' ' + request.url.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority) + " HTTP/1.1",
        "Host: " + hostHeaderValue(request.url),
        "Connection: Upgrade",
    };
    if (isForSpdy())
        lines += {"Upgrade: SPDY/3.1", "Content-Length: 0"};
    else
        lines += {"Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: " + m_key};
    return (lines + request.headers).join("\r\n") + "\r\n\r\n";
}

std::optional<Response> WebSocketHandshake::takeReply(QByteArray &received) const
{
    const auto incomplete = [&received]() -> std::optional<Response> {
        if (received.size() <= maxReplyBytes)
            return std::nullopt;
        return Response{.failure = Failure{Failure::TooLarge, u"the reply to the upgrade is too large"_s}};
    };
    const qsizetype headSize = received.indexOf("\r\n\r\n");
    if (headSize < 0)
        return incomplete();

    Response reply;
    for (const QByteArray &line : received.first(headSize).split('\n'))
        reply.addHeadLine(line);
    const qsizetype bodyStart = headSize + 4;
    const qsizetype bodySize = reply.status == 101 ? 0 : reply.headers.value("content-length").toUInt();
    if (received.size() < bodyStart + bodySize)
        return incomplete();

    reply.body = received.sliced(bodyStart, bodySize);
    received.remove(0, bodyStart + bodySize);
    if (reply.status == 101 && !isForSpdy() && reply.headers.value("sec-websocket-accept") != acceptanceOf(m_key))
        reply.failure = Failure{Failure::Dropped, u"the server's reply is not a WebSocket upgrade"_s};
    return reply;
}

} // namespace gpuperch::net
