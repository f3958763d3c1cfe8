#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

// A job with roles has one Indexed Job per role. The leading one has the job's name and owns the others.
namespace gpuperch::k8s {

[[nodiscard]] Problems checkRoles(const JobSpec &spec);
/// Returns the name of the Service that selects all the job's pods.
[[nodiscard]] QString peersName(const JobSpec &spec);
[[nodiscard]] const Role &leaderOf(const JobSpec &spec);

[[nodiscard]] Json leadingJobOf(const JobSpec &spec, const ClusterFacts &facts);
/// Returns the Service through which all the pods find each other, followed by the other roles' Jobs.
[[nodiscard]] QList<Json> followersOf(const Json &lead, const JobSpec &spec, const ClusterFacts &facts);

/// Removes from a spec that was read from a leading Job what leadingJobOf() would add again.
void removeRoleWiring(JobSpec &spec);

} // namespace gpuperch::k8s
