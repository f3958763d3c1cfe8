#pragma once

#include "k8s/config/endpoint.h"
#include "k8s/config/kubeconfig.h"

namespace gpuperch::k8s {

/// Adds a kubeconfig's user to an endpoint that has its `cluster` already, by kubectl's rules of precedence.
[[nodiscard]] Result<void> readUser(const Kubeconfig::Entry &user, const Kubeconfig::Entry &cluster,
                                    Endpoint &endpoint);

/// Returns the Authorization header's value for a token, or an error if the token cannot be part of one header.
[[nodiscard]] Result<QByteArray> bearer(const QByteArray &token);

} // namespace gpuperch::k8s
