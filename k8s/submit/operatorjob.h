#pragma once

#include "models/submit/clusterfacts.h"
#include "models/submit/plan.h"

#include <QJsonObject>

// A job with roles as a PyTorchJob or TFJob, whose operator makes the pods and tells them of each other.
namespace gpuperch::k8s {

[[nodiscard]] bool usesOperator(const JobSpec &spec, const ClusterFacts &facts);
[[nodiscard]] Problems checkOperator(const JobSpec &spec, const ClusterFacts &facts);
[[nodiscard]] QJsonObject operatorJobOf(const JobSpec &spec, const ClusterFacts &facts);

/// The labels of the pods that the others follow, and that a Service leads to.
[[nodiscard]] QJsonObject leadingPodLabels(const JobSpec &spec, const ClusterFacts &facts);

} // namespace gpuperch::k8s
