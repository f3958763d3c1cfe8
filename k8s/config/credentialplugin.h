#pragma once

#include "k8s/config/endpoint.h"

#include <QDateTime>

namespace gpuperch::k8s {

/// What proves who the user is, for as long as it lasts.
struct Identity
{
    QByteArray authorization;
    QByteArray certificatePem;
    QByteArray keyPem;
    QDateTime expiry; ///< Invalid: good until the server refuses it.

    bool operator==(const Identity &) const = default;
};

/// Runs a kubeconfig's login command, without a terminal.
void runCredentialPlugin(const PluginCommand &command, QObject *owner, const Callback<Identity> &done);

} // namespace gpuperch::k8s
