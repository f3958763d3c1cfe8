#pragma once

#include "base/result.h"
#include "net/request.h"

#include <QMap>

namespace gpuperch::k8s {

struct Kubeconfig;

/// A kubeconfig's `exec` entry.
struct PluginCommand
{
    QString program;
    QStringList arguments;
    QMap<QString, QString> environment; ///< Added to gpuperch's own environment.
    QString apiVersion;
    QString installHint;

    bool operator==(const PluginCommand &) const = default;
};

/// A kubeconfig's `oidc` auth-provider, and where its tokens are kept.
struct OidcProvider
{
    QString file;
    QString user;
    QString issuer;
    QByteArray authorityPem;
    QString clientId;
    QString clientSecret;
    QString idToken;
    QString refreshToken;

    bool operator==(const OidcProvider &) const = default;
};

/// One context of a kubeconfig, checked and with its files read. Holds secrets: never log it.
struct Endpoint
{
    /// Where the endpoint was read from, so that it can be read again.
    struct Source
    {
        QString explicitFile;
        QString context;
        QStringList files;

        bool operator==(const Source &) const = default;
    };

    QUrl server;
    QString nameSpace;
    net::Route route;
    QByteArrayList headers; ///< The impersonation headers.
    QByteArray authorization;
    QString tokenFile;
    std::optional<PluginCommand> plugin;
    std::optional<OidcProvider> oidc;
    Source source;

    [[nodiscard]] static Result<Endpoint> of(const Kubeconfig &config, const QString &contextName);
    [[nodiscard]] bool isRenewable() const { return plugin || oidc || !tokenFile.isEmpty(); }
    bool operator==(const Endpoint &) const = default;
};

// These return plain text without secrets, such as "the login command aws" and "through the proxy http://gate:3128".
[[nodiscard]] QString describeLogin(const Endpoint &endpoint);
[[nodiscard]] QString describeRoute(const Endpoint &endpoint);

} // namespace gpuperch::k8s
