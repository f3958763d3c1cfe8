#pragma once

#include "models/submit/jobspec.h"

#include <QJsonArray>
#include <QJsonObject>

// When a Job starts another pod, and when it gives up. Each policy is a set of fields of a Job's spec.

namespace gpuperch::k8s {

[[nodiscard]] QJsonObject failurePolicyOf(const JobSpec &spec);
/// For a TensorBoard, which comes back whenever its pod is stopped.
[[nodiscard]] QJsonObject serverPolicy(const QString &container);
/// Its program is not tried again, and it survives a few evictions of each of its `pods`.
[[nodiscard]] QJsonObject policyWithoutRetries(int pods);
/// Whether a Job's `backoffLimit` counts only evictions, as with the last.
[[nodiscard]] bool retriesOnlyEvictions(const QJsonObject &jobSpec);

[[nodiscard]] QJsonObject exitRule(const QString &action, const QString &container, const QJsonArray &statuses);

} // namespace gpuperch::k8s
