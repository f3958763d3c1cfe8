#pragma once

#include "models/submit/jobspec.h"

#include <QJsonArray>
#include <QJsonObject>

// When a Job starts another pod, and when it gives up. Each policy is a set of fields of a Job's spec.

namespace gpuperch::k8s {

[[nodiscard]] QJsonObject failurePolicyOf(const JobSpec &spec);
/// For a TensorBoard, which comes back whenever its pod is stopped.
[[nodiscard]] QJsonObject serverPolicy(const QString &container);

/// Lets a Job that is not retried start each pod again after a few evictions. The next undoes that.
void tolerateEvictions(QJsonObject &job);
void untolerateEvictions(QJsonObject &job);

[[nodiscard]] QJsonObject exitRule(const QString &action, const QString &container, const QJsonArray &statuses);

} // namespace gpuperch::k8s
