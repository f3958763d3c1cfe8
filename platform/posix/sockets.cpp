#include "platform/sockets.h"

#include "platform/portable/nativepeer.h"
#include "platform/posix/variants.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace gpuperch {

namespace {

SocketTransfer transferOf(ssize_t size)
{
    if (size >= 0)
        return {size > 0 ? SocketTransfer::Moved : SocketTransfer::Ended, size};
    return {errno == EAGAIN || errno == EINTR ? SocketTransfer::WouldBlock : SocketTransfer::Failed};
}

} // namespace

std::optional<std::array<qintptr, 2>> makeSocketPair()
{
    std::array<int, 2> ends{};
    if (!posix::openSocketPair(ends))
        return std::nullopt;
    return std::array<qintptr, 2>{ends[0], ends[1]};
}

void disableSendDelay(qintptr descriptor)
{
    const int on = 1;
    setsockopt(static_cast<int>(descriptor), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

void shutDownSending(qintptr descriptor)
{
    shutdown(static_cast<int>(descriptor), SHUT_WR);
}

void resetSocketOnClose(qintptr descriptor)
{
    const linger immediately{.l_onoff = 1, .l_linger = 0};
    setsockopt(static_cast<int>(descriptor), SOL_SOCKET, SO_LINGER, &immediately, sizeof immediately);
}

void closeSocket(qintptr descriptor)
{
    close(static_cast<int>(descriptor));
}

SocketTransfer receiveFromSocket(qintptr descriptor, std::span<char> buffer)
{
    return transferOf(recv(static_cast<int>(descriptor), buffer.data(), buffer.size(), MSG_DONTWAIT));
}

SocketTransfer sendToSocket(qintptr descriptor, QByteArrayView bytes)
{
    return transferOf(send(static_cast<int>(descriptor), bytes.data(), static_cast<size_t>(bytes.size()),
                           MSG_DONTWAIT | MSG_NOSIGNAL));
}

bool native::endedUnused(qintptr descriptor)
{
    char byte = 0;
    const ssize_t size = recv(static_cast<int>(descriptor), &byte, 1, MSG_PEEK | MSG_DONTWAIT);
    return size == 0 || (size < 0 && errno != EAGAIN);
}

} // namespace gpuperch
