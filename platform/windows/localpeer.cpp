#include "platform/portable/endpoint.h"
#include "platform/portable/nativepeer.h"
#include "platform/windows/account.h"
#include "platform/windows/handle.h"

#include <winsock2.h>
#include <ws2tcpip.h>

// This declares its IPv6 tables only after the two above.
#include <iphlpapi.h>

#include <span>
#include <vector>

namespace gpuperch::native {
namespace {

struct SocketOwner
{
    Connection connection;
    DWORD process = 0;
    qint64 since = 0;
};

SocketOwner ownerIn(const MIB_TCPROW_OWNER_MODULE &row)
{
    return {{Endpoint::ipv4(&row.dwLocalAddr, static_cast<quint16>(row.dwLocalPort)),
             Endpoint::ipv4(&row.dwRemoteAddr, static_cast<quint16>(row.dwRemotePort))},
            row.dwOwningPid,
            row.liCreateTimestamp.QuadPart};
}

SocketOwner ownerIn(const MIB_TCP6ROW_OWNER_MODULE &row)
{
    return {{Endpoint::ipv6(row.ucLocalAddr, static_cast<quint16>(row.dwLocalPort)),
             Endpoint::ipv6(row.ucRemoteAddr, static_cast<quint16>(row.dwRemotePort))},
            row.dwOwningPid,
            row.liCreateTimestamp.QuadPart};
}

/// Appends the computer's connections of one family. Returns false if the system does not tell.
template <typename Table>
bool listConnections(ULONG family, std::vector<SocketOwner> &owners)
{
    std::vector<std::byte> buffer(sizeof(Table));
    // The table may grow between asking for its size and reading it.
    for (int attempts = 5; attempts > 0; --attempts) {
        auto size = static_cast<DWORD>(buffer.size());
        const DWORD outcome =
            GetExtendedTcpTable(buffer.data(), &size, FALSE, family, TCP_TABLE_OWNER_MODULE_CONNECTIONS, 0);
        if (outcome == NO_ERROR) {
            const auto *table = reinterpret_cast<const Table *>(buffer.data());
            for (const auto &row : std::span(&table->table[0], table->dwNumEntries))
                owners.push_back(ownerIn(row));
            return true;
        }
        if (outcome != ERROR_INSUFFICIENT_BUFFER)
            return false;
        buffer.resize(size_t{size} * 2);
    }
    return false;
}

std::optional<Endpoint> endpointFrom(decltype(&getsockname) ask, qintptr descriptor)
{
    SOCKADDR_INET address{};
    int size = sizeof address;
    if (ask(static_cast<SOCKET>(descriptor), reinterpret_cast<sockaddr *>(&address), &size) != 0)
        return std::nullopt;
    return address.si_family == AF_INET ? Endpoint::ipv4(&address.Ipv4.sin_addr, address.Ipv4.sin_port)
                                        : Endpoint::ipv6(&address.Ipv6.sin6_addr, address.Ipv6.sin6_port);
}

// The table names the process that made a socket. Another user could pass the socket on and end that process, in the
// hope that one of this user's gets its number. Such a process is younger than the socket.
bool isOlderThanSocket(const windows::Handle &process, const SocketOwner &owner)
{
    FILETIME started{};
    FILETIME unused{};
    return GetProcessTimes(process.get(), &started, &unused, &unused, &unused)
           && (qint64{started.dwHighDateTime} << 32 | started.dwLowDateTime) <= owner.since;
}

std::optional<LocalPeer> peerBehind(const SocketOwner &owner)
{
    const windows::Handle process(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, owner.process));
    if (!process || !isOlderThanSocket(process, owner))
        return std::nullopt;
    const QByteArray user = windows::userOf(process.get());
    if (user.isEmpty())
        return std::nullopt;
    return LocalPeer{user == windows::userOf(GetCurrentProcess()) ? LocalPeer::SameUser : LocalPeer::OtherUser,
                     windows::relativeIdOf(user)};
}

} // namespace

std::optional<LocalPeer> findPeer(qintptr descriptor)
{
    const std::optional<Endpoint> own = endpointFrom(getsockname, descriptor);
    const std::optional<Endpoint> other = endpointFrom(getpeername, descriptor);
    std::vector<SocketOwner> owners;
    if (!own || !other || !listConnections<MIB_TCPTABLE_OWNER_MODULE>(AF_INET, owners)
        || !listConnections<MIB_TCP6TABLE_OWNER_MODULE>(AF_INET6, owners))
        return std::nullopt;
    for (const SocketOwner &owner : owners) {
        // A connection that has ended stays for a while, with no process.
        if (owner.connection == Connection{*other, *own} && owner.process != 0)
            return peerBehind(owner);
    }
    return LocalPeer{LocalPeer::Gone};
}

} // namespace gpuperch::native
