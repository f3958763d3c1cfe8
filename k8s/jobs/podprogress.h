#pragma once

#include "k8s/api/jsonview.h"
#include "models/jobs/job.h"

namespace gpuperch::k8s {

/// Where a pod stands and why, as far as its own status tells.
[[nodiscard]] Progress podProgress(const JsonView &pod);

/// What a warning event says about an obstacle that shows in no status, such as a mount that keeps failing or a
/// pod that a quota refuses. The message is empty for any other event.
[[nodiscard]] Progress eventProgress(const JsonView &event);

/// The condition of `type`, if its status is `status`.
[[nodiscard]] JsonView conditionOf(const JsonView &object, std::string_view type, std::string_view status = "True");

} // namespace gpuperch::k8s
