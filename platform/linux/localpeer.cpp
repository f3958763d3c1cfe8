#include "platform/portable/nativepeer.h"

#include <QScopeGuard>

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

namespace gpuperch {
namespace {

union SocketAddress {
    sockaddr_in6 ipv6;
    sockaddr_in ipv4;
    sockaddr any;
};

/// The peer's socket, as the kernel finds it: from `far` to `near`.
inet_diag_sockid idOfPeer(const SocketAddress &near, const SocketAddress &far)
{
    inet_diag_sockid id{};
    id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;
    if (near.any.sa_family == AF_INET) {
        id.idiag_sport = far.ipv4.sin_port;
        id.idiag_dport = near.ipv4.sin_port;
        id.idiag_src[0] = far.ipv4.sin_addr.s_addr;
        id.idiag_dst[0] = near.ipv4.sin_addr.s_addr;
    } else {
        id.idiag_sport = far.ipv6.sin6_port;
        id.idiag_dport = near.ipv6.sin6_port;
        std::memcpy(id.idiag_src, &far.ipv6.sin6_addr, sizeof id.idiag_src);
        std::memcpy(id.idiag_dst, &near.ipv6.sin6_addr, sizeof id.idiag_dst);
    }
    return id;
}

} // namespace

std::optional<LocalPeer> native::findPeer(qintptr descriptor)
{
    const int connection = static_cast<int>(descriptor);
    SocketAddress near{};
    SocketAddress far{};
    socklen_t size = sizeof near;
    if (getsockname(connection, &near.any, &size) != 0 || getpeername(connection, &far.any, &size) != 0)
        return std::nullopt;
    const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return std::nullopt;
    const auto closing = qScopeGuard([kernel] { close(kernel); });

    const struct
    {
        nlmsghdr header;
        inet_diag_req_v2 body;
    } question{{.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
               {.sdiag_family = static_cast<quint8>(near.any.sa_family),
                .sdiag_protocol = IPPROTO_TCP,
                .idiag_states = ~0U,
                .id = idOfPeer(near, far)}};
    struct
    {
        nlmsghdr header;
        inet_diag_msg body;
    } answer{};
    // The kernel has answered by the time that send() returns.
    if (::send(kernel, &question, sizeof question, 0) < 0
        || recv(kernel, &answer, sizeof answer, MSG_DONTWAIT) != sizeof answer
        || answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY)
        return std::nullopt;
    // A closed socket has no inode, and passes for root's. For one that is gone, a listener on its port may be given.
    if (answer.body.idiag_inode == 0 || answer.body.id.idiag_dport != question.body.id.idiag_dport)
        return LocalPeer{LocalPeer::Gone};
    const uint owner = answer.body.idiag_uid;
    return LocalPeer{owner == geteuid() ? LocalPeer::SameUser : LocalPeer::OtherUser, owner};
}

} // namespace gpuperch
