#pragma once

#include "base/json.h"
#include "models/domain/jobspec.h"

// Parameter servers never exit, and no controller ends one Job when another has. So each server has a probe that fails
// once no pod that trains is left in the cluster's DNS. A probe needs no change to its command, which may be unknown.

namespace gpuperch::k8s {

/// Gives the Job of one of `spec`'s roles its part in this.
void wireParameterServers(Json &roleJob, const JobSpec &spec);
/// Takes that out of a pod's template again. The next does so for a container's words.
void unwireParameterServers(Json &pod);
[[nodiscard]] QStringList withoutWaitForServers(const QStringList &words);
/// The Services that the probes look up. Empty for a job with no parameter servers.
[[nodiscard]] QList<Json> parameterServerServices(const Json &lead, const JobSpec &spec);

} // namespace gpuperch::k8s
