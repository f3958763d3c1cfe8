#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/job.h"

namespace gpuperch::k8s {

/// Where a pod stands and why, as far as its own status tells.
[[nodiscard]] Progress podProgress(const JsonView &pod);

[[nodiscard]] QString restartingSentence(const QString &cause);

/// The condition of `type`, if its status is `status`.
[[nodiscard]] JsonView conditionOf(const JsonView &object, std::string_view type, std::string_view status = "True");

} // namespace gpuperch::k8s
