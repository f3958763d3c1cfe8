#pragma once

#include "k8s/config/endpoint.h"

#include <QDateTime>

namespace gpuperch::net {
class NetworkThread;
}

namespace gpuperch::k8s {

/// Returns when a JSON Web Token expires, or an invalid time if `idToken` is not one.
[[nodiscard]] QDateTime expiryOf(const QString &idToken);

/// Gets a new id-token from the issuer. It is stored in the kubeconfig with the new refresh token, since the old one
/// may be spent, and kubectl needs it too. For that reason the exchange belongs to `keeper`: it goes on without
/// `owner`, and all who ask for the same user share it.
void refreshIdToken(net::NetworkThread &network, const OidcProvider &provider, QObject &keeper, QObject *owner,
                    const Callback<OidcProvider> &done);

} // namespace gpuperch::k8s
