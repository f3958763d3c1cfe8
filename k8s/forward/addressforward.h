#pragma once

#include "k8s/forward/tunnelforward.h"
#include "k8s/objects/boardaddress.h"

namespace gpuperch::k8s {

/// Forwards to one fixed pod, for a caller that knows from the job list when that pod changes.
class AddressForward final : public TunnelForward
{
public:
    AddressForward(ApiClient &client, Cache &cache, BoardAddress address)
        : TunnelForward(client, cache), m_address(std::move(address))
    {
    }

private:
    [[nodiscard]] Destination decide() override
    {
        return {{.stage = ForwardStatus::Open, .pathPrefix = m_address.pathPrefix},
                {m_address.nameSpace, m_address.pod, {}, m_address.port, SpareSocketPolicy::None}};
    }

    const BoardAddress m_address;
};

} // namespace gpuperch::k8s
