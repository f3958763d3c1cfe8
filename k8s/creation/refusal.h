#pragma once

#include "base/json.h"
#include "base/result.h"

namespace gpuperch::k8s {

/// Rewords the server's refusal to create `object` for the user, and ties it to a field if one is to blame.
[[nodiscard]] Error explainRefusal(const Json &object, const Error &error);

/// Returns a warning if the error from a pod's dry run need not stop the submission, as when a quota is full for now.
[[nodiscard]] std::optional<QString> dryRunWarning(const Error &error);

} // namespace gpuperch::k8s
