#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"

namespace gpuperch::k8s {

// A distributed job's workers are of no use unless all get a node. Where the cluster has a gang scheduler, that places
// them all or none. Elsewhere a probe ends those that have waited too long for the rest.

/// Does this for the Job of any role, or for an operator's job.
void wireGang(Json &workload, const JobSpec &spec, const ClusterFacts &facts);
/// Undoes wireGang(), for a copy.
void unwireGang(Json &workload);

/// Returns the PodGroup and the Service that wireGang() has made `lead` rely on, if any. `lead` owns them.
[[nodiscard]] QList<Json> gangObjectsFor(const Json &lead, const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
