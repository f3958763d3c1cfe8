#include "platform/sockets.h"

#include "platform/portable/nativepeer.h"

#include <QScopeGuard>

#include <winsock2.h>

#include <algorithm>
#include <climits>

// Windows has no flag that keeps one call from blocking. Every socket here is in non-blocking mode, since an accepted
// one inherits that from Qt's listener.

namespace gpuperch {
namespace {

SocketTransfer transferOf(int size)
{
    if (size >= 0)
        return {size > 0 ? SocketTransfer::Moved : SocketTransfer::Ended, size};
    return {WSAGetLastError() == WSAEWOULDBLOCK ? SocketTransfer::WouldBlock : SocketTransfer::Failed};
}

int atMostInt(size_t size)
{
    return static_cast<int>(std::min<size_t>(size, INT_MAX));
}

template <typename Value>
bool setOption(SOCKET socket, int level, int option, const Value &value)
{
    return setsockopt(socket, level, option, reinterpret_cast<const char *>(&value), sizeof value) == 0;
}

bool stopBlocking(SOCKET socket)
{
    u_long on = 1;
    return ioctlsocket(socket, static_cast<long>(FIONBIO), &on) == 0;
}

SOCKET openTcpSocket()
{
    // Neither Qt nor libcurl need have started Winsock yet.
    static const bool hasStarted = [] {
        WSADATA ignored{};
        return WSAStartup(MAKEWORD(2, 2), &ignored) == 0;
    }();
    constexpr DWORD flags = WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT;
    return hasStarted ? WSASocketW(AF_INET, SOCK_STREAM, IPPROTO_TCP, nullptr, 0, flags) : INVALID_SOCKET;
}

/// Returns whether the peer of `accepted` is `client`.
bool areJoined(SOCKET client, SOCKET accepted)
{
    sockaddr_in own{};
    sockaddr_in seen{};
    int size = sizeof own;
    return getsockname(client, reinterpret_cast<sockaddr *>(&own), &size) == 0
           && getpeername(accepted, reinterpret_cast<sockaddr *>(&seen), &size) == 0 && own.sin_port == seen.sin_port
           && own.sin_addr.s_addr == seen.sin_addr.s_addr;
}

} // namespace

// Windows has no socketpair(), so a port listens for a moment. The SSH server on the pair asks for no key, so this
// fails if anybody else got there first.
std::optional<std::array<qintptr, 2>> makeSocketPair()
{
    const SOCKET listener = openTcpSocket();
    const auto closing = qScopeGuard([listener] { closesocket(listener); });
    sockaddr_in address{.sin_family = AF_INET};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto *const generic = reinterpret_cast<sockaddr *>(&address);
    int size = sizeof address;
    if (!setOption(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, BOOL{TRUE}) || bind(listener, generic, size) != 0
        || getsockname(listener, generic, &size) != 0 || listen(listener, 1) != 0)
        return std::nullopt;

    const SOCKET client = openTcpSocket();
    const SOCKET accepted = connect(client, generic, size) == 0 ? accept(listener, nullptr, nullptr) : INVALID_SOCKET;
    if (!areJoined(client, accepted) || !stopBlocking(client) || !stopBlocking(accepted)) {
        closesocket(client);
        closesocket(accepted);
        return std::nullopt;
    }
    const std::array ends{static_cast<qintptr>(client), static_cast<qintptr>(accepted)};
    std::ranges::for_each(ends, disableSendDelay);
    return ends;
}

void disableSendDelay(qintptr descriptor)
{
    setOption(static_cast<SOCKET>(descriptor), IPPROTO_TCP, TCP_NODELAY, BOOL{TRUE});
}

void shutDownSending(qintptr descriptor)
{
    shutdown(static_cast<SOCKET>(descriptor), SD_SEND);
}

void resetSocketOnClose(qintptr descriptor)
{
    setOption(static_cast<SOCKET>(descriptor), SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
}

void closeSocket(qintptr descriptor)
{
    closesocket(static_cast<SOCKET>(descriptor));
}

SocketTransfer receiveFromSocket(qintptr descriptor, std::span<char> buffer)
{
    return transferOf(recv(static_cast<SOCKET>(descriptor), buffer.data(), atMostInt(buffer.size()), 0));
}

SocketTransfer sendToSocket(qintptr descriptor, QByteArrayView bytes)
{
    return transferOf(
        send(static_cast<SOCKET>(descriptor), bytes.data(), atMostInt(static_cast<size_t>(bytes.size())), 0));
}

bool native::endedUnused(qintptr descriptor)
{
    char byte = 0;
    const SocketTransfer peeked = transferOf(recv(static_cast<SOCKET>(descriptor), &byte, 1, MSG_PEEK));
    return peeked.outcome == SocketTransfer::Ended || peeked.outcome == SocketTransfer::Failed;
}

} // namespace gpuperch
