#pragma once

#include "base/json.h"
#include "models/domain/jobspec.h"

// When a Job starts another pod, and when it gives up. Each policy is a set of fields of a Job's spec.

namespace gpuperch::k8s {

[[nodiscard]] Json failurePolicyOf(const JobSpec &spec);
/// Returns the policy for a TensorBoard, which comes back whenever its pod is stopped.
[[nodiscard]] Json serverPolicy(const QString &container);

/// Lets a Job that has no retries still restart each pod after an eviction, a few times.
void tolerateEvictions(Json &job);
/// Undoes tolerateEvictions().
void untolerateEvictions(Json &job);

[[nodiscard]] Json exitRule(const QString &action, const QString &container, const JsonArray &statuses);

} // namespace gpuperch::k8s
