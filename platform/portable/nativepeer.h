#pragma once

#include "platform/localpeer.h"

#include <optional>

// What each system defines so that portable/localpeer.cpp can judge a connection.

namespace gpuperch::native {

/// Looks up the socket at the other end. Returns nullopt if the system does not tell.
[[nodiscard]] std::optional<LocalPeer> findPeer(qintptr descriptor);
/// Returns whether the connection has ended with nothing to read. It takes nothing from the socket.
[[nodiscard]] bool endedUnused(qintptr descriptor);

} // namespace gpuperch::native
