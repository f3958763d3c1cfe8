#include "platform/localpeer.h"

#include "platform/portable/nativepeer.h"

namespace gpuperch {

LocalPeer peerOf(qintptr descriptor)
{
    if (const std::optional<LocalPeer> peer = native::findPeer(descriptor); peer && peer->kind != LocalPeer::Gone)
        return *peer;
    return {native::endedUnused(descriptor) ? LocalPeer::Gone : LocalPeer::Unknown};
}

bool peerHasLeft(qintptr descriptor)
{
    const std::optional<LocalPeer> peer = native::findPeer(descriptor);
    return peer && peer->kind == LocalPeer::Gone;
}

} // namespace gpuperch
