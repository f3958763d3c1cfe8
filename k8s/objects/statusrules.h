#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/job.h"

namespace gpuperch::k8s {

/// Returns a pod's state and the reason for it, as far as its own status tells.
[[nodiscard]] Progress podProgress(const JsonView &pod);

[[nodiscard]] QString restartingSentence(const QString &cause);

/// Returns the condition of `type`, if its status is `status`.
[[nodiscard]] JsonView conditionOf(const JsonView &object, std::string_view type, std::string_view status = "True");

} // namespace gpuperch::k8s
