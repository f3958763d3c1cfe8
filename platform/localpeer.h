#pragma once

#include <QtGlobal>

namespace gpuperch {

/// Identifies the user at the other end of a TCP connection within this computer.
struct LocalPeer
{
    enum Kind {
        SameUser,
        OtherUser,
        Gone,    ///< The peer closed without sending anything, as a port probe does.
        Unknown, ///< The system did not tell, or the peer sent and closed before it was asked.
    };

    Kind kind = Unknown;
    uint userId = 0; ///< The peer's user ID, if the kind is OtherUser.
};

/// `descriptor` is an accepted socket.
[[nodiscard]] LocalPeer peerOf(qintptr descriptor);
/// Returns whether the peer has closed its socket, rather than only finished sending. Returns false if that is unknown.
[[nodiscard]] bool peerHasLeft(qintptr descriptor);

} // namespace gpuperch
