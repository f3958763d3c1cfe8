#pragma once

#include "k8s/config/endpoint.h"

namespace gpuperch::k8s {

/// Replaces a provider's tokens in the kubeconfig that holds them. The file is replaced in one step and under kubectl's
/// lock, and all else in it stays as it was.
[[nodiscard]] Result<void> storeTokens(const OidcProvider &provider, const QString &idToken,
                                       const QString &refreshToken);

} // namespace gpuperch::k8s
