#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

namespace k8s {
class Credentials;
}

namespace net {
class NetworkThread;
}

class LoginActivity;

/// What the back ends share while a program runs. It must outlive the clusters that are opened with it.
struct BackendResources
{
    net::NetworkThread &network;
    LoginActivity &loginActivity;
    QString kubeconfig; ///< Empty for the usual files.
    bool readOnly = false;
    /// Credentials by file and context, so that all clusters opened on one context share its login.
    QMap<std::pair<QString, QString>, std::weak_ptr<k8s::Credentials>> kubeLogins;
};

/// One kind of cluster. A new kind is a row in backends.cpp, the only place where the programs choose between them.
struct Backend
{
    /// The global option that names such a cluster by its web address; empty if the kubeconfig names it.
    QString addressOption;
    QString addressHelp;
    /// Returns the context for an address as the user typed it. It is null if there is no `addressOption`.
    Result<QString> (*contextOfAddress)(const QString &typed);
    bool (*hasContext)(const QString &context);
    /// Checks the context's entry, without connecting.
    Result<std::shared_ptr<Cluster>> (*open)(const QString &context, BackendResources &resources);
    const Planner &(*planner)();
};

[[nodiscard]] const QList<Backend> &backends();
/// Returns the first back end that has the context. Kubernetes takes the empty one and all that no other has.
[[nodiscard]] const Backend &backendOf(const QString &context);

} // namespace gpuperch
