#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::net {
class NetworkThread;
}

namespace gpuperch::k8s {

class Credentials;

/// Returns a Cluster for Kubernetes, which connects only when it is asked for something. With `readOnly`, its
/// interfaces that write are null.
[[nodiscard]] std::shared_ptr<Cluster> makeCluster(net::NetworkThread &network,
                                                   const std::shared_ptr<Credentials> &credentials, bool readOnly);

} // namespace gpuperch::k8s
