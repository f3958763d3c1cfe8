#pragma once

#include "models/operations/setupreport.h"

namespace gpuperch::yarn {

class RestClient;

/// Implements SetupChecks::examine() for YARN.
void examineCluster(RestClient &client, Cluster &cluster, QObject *owner,
                    const std::function<void(const CheckResult &)> &report);

} // namespace gpuperch::yarn
