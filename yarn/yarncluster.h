#pragma once

#include "models/domain/cluster.h"
#include "yarn/api/address.h"

namespace gpuperch::net {
class NetworkThread;
}

namespace gpuperch::yarn {

/// Makes no request yet. `network` must outlive it.
[[nodiscard]] std::shared_ptr<Cluster> makeCluster(net::NetworkThread &network, const Address &address, bool readOnly);

} // namespace gpuperch::yarn
