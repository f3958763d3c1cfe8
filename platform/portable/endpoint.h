#pragma once

#include <QtGlobal>

#include <array>
#include <cstring>

namespace gpuperch::native {

/// One end of a TCP connection. An IPv4 address is kept as ::ffff:a.b.c.d, which is how an IPv6 socket would have it.
/// Addresses and ports are in the network's byte order.
struct Endpoint
{
    std::array<quint8, 16> address{};
    quint16 port = 0;

    [[nodiscard]] static Endpoint ipv4(const void *address, quint16 port)
    {
        Endpoint endpoint{.port = port};
        endpoint.address[10] = endpoint.address[11] = 0xff;
        std::memcpy(&endpoint.address[12], address, 4);
        return endpoint;
    }

    [[nodiscard]] static Endpoint ipv6(const void *address, quint16 port)
    {
        Endpoint endpoint{.port = port};
        std::memcpy(endpoint.address.data(), address, endpoint.address.size());
        return endpoint;
    }

    bool operator==(const Endpoint &) const = default;
};

/// A connection as one of its two sockets sees it.
struct Connection
{
    Endpoint local;
    Endpoint remote;

    bool operator==(const Connection &) const = default;
};

} // namespace gpuperch::native
