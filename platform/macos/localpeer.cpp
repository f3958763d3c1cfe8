#include "platform/macos/processtable.h"
#include "platform/portable/endpoint.h"
#include "platform/portable/nativepeer.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace gpuperch::native {
namespace {

std::optional<Connection> connectionOf(pid_t process, int descriptor)
{
    const auto info = macos::describeDescriptor<socket_fdinfo>(process, descriptor, PROC_PIDFDSOCKETINFO);
    if (!info || info->psi.soi_kind != SOCKINFO_TCP)
        return std::nullopt;
    const in_sockinfo &ends = info->psi.soi_proto.pri_tcp.tcpsi_ini;
    const auto endpoint = [&ends](const auto &address, int port) {
        return (ends.insi_vflag & INI_IPV4) ? Endpoint::ipv4(&address.ina_46.i46a_addr4, static_cast<quint16>(port))
                                            : Endpoint::ipv6(&address.ina_6, static_cast<quint16>(port));
    };
    return Connection{endpoint(ends.insi_laddr, ends.insi_lport), endpoint(ends.insi_faddr, ends.insi_fport)};
}

} // namespace

// A socket that none of this user's processes holds may be another user's or may have closed, and so stays unknown.
std::optional<LocalPeer> findPeer(qintptr descriptor)
{
    const std::optional<Connection> own = connectionOf(getpid(), static_cast<int>(descriptor));
    if (!own)
        return std::nullopt;
    const Connection wanted{own->remote, own->local};

    // A browser connects many times in a row, so the search starts with the last peer.
    static std::atomic<pid_t> lastPeer = 0;
    std::vector<pid_t> processes = macos::ownProcesses();
    if (const auto last = std::ranges::find(processes, lastPeer.load()); last != processes.end())
        std::iter_swap(processes.begin(), last);
    for (const pid_t process : processes) {
        for (const int candidate : macos::descriptorsOf(process, PROX_FDTYPE_SOCKET)) {
            if (connectionOf(process, candidate) == wanted) {
                lastPeer = process;
                return LocalPeer{LocalPeer::SameUser, geteuid()};
            }
        }
    }
    return std::nullopt;
}

} // namespace gpuperch::native
