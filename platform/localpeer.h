#pragma once

#include <QtGlobal>

namespace gpuperch {

/// Who holds the other end of a TCP connection within this computer.
struct LocalPeer
{
    enum Kind {
        SameUser,
        OtherUser,
        Gone,    ///< It closed without sending anything, as a port's probe does.
        Unknown, ///< The system did not tell, or the peer sent and closed before it was asked.
    };

    Kind kind = Unknown;
    uint userId = 0; ///< Of another user.
};

/// `descriptor` is an accepted socket. Each platform has its own source file for this.
[[nodiscard]] LocalPeer peerOf(qintptr descriptor);
/// Whether the peer has closed its socket, as against having only finished sending. False where that is unknown.
[[nodiscard]] bool peerHasLeft(qintptr descriptor);

} // namespace gpuperch
