#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/pods/podprocess.h"
#include "models/cluster.h"

namespace gpuperch::k8s {

/// Gives the first container of the job's first running pod. Waits through a full cluster for ever, but gives up on
/// any other obstacle that has lasted a minute.
void waitForPod(ApiClient &client, const JobRef &job, QObject *owner, const PodAccess::WaitHandler &onWait,
                const Callback<PodContainer> &done);

} // namespace gpuperch::k8s
