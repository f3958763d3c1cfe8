#pragma once

#include "base/json.h"
#include "yarn/services/service.h"

// On YARN a TensorBoard listens on the node's network and has no login, so it serves only below a secret path.

namespace gpuperch::yarn {

/// Adds a new secret path to the TensorBoard that the planner made, and points its quick link there. It is called only
/// at submission, so that no preview contains the secret.
[[nodiscard]] Json withBoardSecret(const Json &service);
/// Removes the secret path, so that the service can be used for a copy or a template.
[[nodiscard]] Json withoutBoardSecret(const Json &service);
/// Returns the TensorBoard's path prefix as "/prefix", or an empty string if it has none.
[[nodiscard]] QString boardPrefixOf(const Service &service);

} // namespace gpuperch::yarn
