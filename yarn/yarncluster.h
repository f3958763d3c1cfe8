#pragma once

#include "models/domain/cluster.h"
#include "yarn/api/address.h"

namespace gpuperch::net {
class NetworkThread;
}

namespace gpuperch::yarn {

/// Creates a YARN cluster without sending any request. `network` must outlive the cluster.
[[nodiscard]] std::shared_ptr<Cluster> makeCluster(net::NetworkThread &network, const Address &address, bool readOnly);

} // namespace gpuperch::yarn
