#pragma once

#include "models/operations/setupreport.h"

namespace gpuperch::yarn {

class RestClient;

/// Implements SetupChecks::runChecks() for YARN.
void runSetupChecks(RestClient &client, Cluster &cluster, QObject *owner,
                    const std::function<void(const CheckResult &)> &report);

} // namespace gpuperch::yarn
