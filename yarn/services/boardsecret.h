#pragma once

#include "base/json.h"
#include "yarn/services/service.h"

// On YARN a TensorBoard listens on the node's network and has no login, so it serves only below a secret path.

namespace gpuperch::yarn {

/// Gives the TensorBoard that the planner made a new secret path, which its quick link then leads to. It is added only
/// at submission, so that no preview holds it.
[[nodiscard]] Json withBoardSecret(const Json &service);
/// For a copy or a template.
[[nodiscard]] Json withoutBoardSecret(const Json &service);
/// Empty, or "/prefix".
[[nodiscard]] QString boardPrefixOf(const Service &service);

} // namespace gpuperch::yarn
