#pragma once

#include <QDateTime>

namespace gpuperch::k8s {

/// The Authorization header or client certificate that authenticates the user, and when it expires.
struct Identity
{
    QByteArray authorization;
    QByteArray certificatePem;
    QByteArray keyPem;
    QDateTime expiry; ///< If invalid, the identity lasts until the server refuses it.
};

} // namespace gpuperch::k8s
