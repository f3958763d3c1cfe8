#pragma once

#include "k8s/manifests/facts.h"

namespace gpuperch::k8s {

// A job asks for DRA's devices as for any GPU, by a resource name with draPrefix. Only at the end of planning does that
// become a claim, and a copy starts by turning it back.

/// Replaces such requests in a workload's templates with claims. `jobName` is that of the whole job.
void claimDevices(Json &workload, const QString &jobName);
void unclaimDevices(Json &pod);

/// Returns the ResourceClaimTemplates that `workloads` refer to since claimDevices(). `lead` owns them.
[[nodiscard]] QList<Json> claimTemplatesFor(const Json &lead, const QList<Json> &workloads, const KubeFacts &facts);

} // namespace gpuperch::k8s
