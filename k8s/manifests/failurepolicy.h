#pragma once

#include "base/json.h"
#include "models/domain/jobspec.h"

// When a Job starts another pod, and when it gives up. Each policy is a set of fields of a Job's spec.

namespace gpuperch::k8s {

[[nodiscard]] Json failurePolicyOf(const JobSpec &spec);
/// For a TensorBoard, which comes back whenever its pod is stopped.
[[nodiscard]] Json serverPolicy(const QString &container);

/// Lets a Job that is not retried start each pod again after a few evictions. The next undoes that.
void tolerateEvictions(Json &job);
void untolerateEvictions(Json &job);

[[nodiscard]] Json exitRule(const QString &action, const QString &container, const JsonArray &statuses);

} // namespace gpuperch::k8s
