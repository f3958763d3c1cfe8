#pragma once

#include "base/json.h"
#include "base/result.h"

namespace gpuperch::k8s {

/// The server's refusal to create `object`, in the user's terms and tied to a field where one is to blame.
[[nodiscard]] Error explainRefusal(const Json &object, const Error &error);

/// For a pod's dry run: a warning if the refusal need not stop the submission, as when a quota is only full for now.
[[nodiscard]] std::optional<QString> passingObstacle(const Error &error);

} // namespace gpuperch::k8s
