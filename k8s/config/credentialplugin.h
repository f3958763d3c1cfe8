#pragma once

#include "k8s/config/endpoint.h"
#include "k8s/config/identity.h"

namespace gpuperch {
class LoginActivity;
}

namespace gpuperch::k8s {

/// Runs a kubeconfig's login command, without a terminal. If it is slow or prints a message, it appears in `activity`,
/// where it can be cancelled.
void runCredentialPlugin(const PluginCommand &command, LoginActivity &activity, QObject *owner,
                         Callback<Identity> done);

} // namespace gpuperch::k8s
