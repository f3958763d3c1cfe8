#pragma once

#include "yarn/submit/service.h"

// On YARN a TensorBoard listens on the node's network and has no login, so it serves only below a secret path.

namespace gpuperch::yarn {

/// Gives the TensorBoard that the planner made a new secret path, which its quick link then leads to. It is added only
/// at submission, so that no preview holds it.
[[nodiscard]] QJsonObject withBoardSecret(const QJsonObject &service);
/// For a copy or a template.
[[nodiscard]] QJsonObject withoutBoardSecret(const QJsonObject &service);
/// Empty, or "/prefix".
[[nodiscard]] QString boardPrefixOf(const Service &service);

} // namespace gpuperch::yarn
