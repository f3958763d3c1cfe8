#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::net {
class NetworkThread;
}

namespace gpuperch::k8s {

class Credentials;

/// A Cluster on Kubernetes. It connects only when asked for something. A read-only one has no ability that writes.
[[nodiscard]] std::shared_ptr<Cluster> makeCluster(net::NetworkThread &network,
                                                   const std::shared_ptr<Credentials> &credentials, bool readOnly);

} // namespace gpuperch::k8s
