#pragma once

#include "base/json.h"
#include "models/domain/jobspec.h"

// Parameter servers never exit, and no controller ends one Job when another has. So each server has a probe that fails
// once no pod that trains is left in the cluster's DNS. A probe needs no change to its command, which may be unknown.

namespace gpuperch::k8s {

/// Adds to the Job of one of `spec`'s roles what it needs for the parameter servers to end.
void wireParameterServers(Json &roleJob, const JobSpec &spec);
/// Removes from a pod template what wireParameterServers() added.
void unwireParameterServers(Json &pod);
/// Returns a container's command without the wait for the parameter servers that wireParameterServers() added.
[[nodiscard]] QStringList withoutWaitForServers(const QStringList &words);
/// Returns the Services that the probes look up, or none for a job without parameter servers.
[[nodiscard]] QList<Json> parameterServerServices(const Json &lead, const JobSpec &spec);

} // namespace gpuperch::k8s
