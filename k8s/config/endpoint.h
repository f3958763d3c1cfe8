#pragma once

#include "models/result.h"
#include "net/request.h"

#include <QProcessEnvironment>

namespace gpuperch::k8s {

struct Kubeconfig;

/// A kubeconfig's `exec` entry.
struct PluginCommand
{
    QString program;
    QStringList arguments;
    QProcessEnvironment environment;
    QString apiVersion;
    QString installHint;
};

/// One context of a kubeconfig, checked and with its files read. Holds secrets: never log it.
struct Endpoint
{
    QUrl server;
    QString nameSpace;
    net::Route route;
    QByteArrayList headers; ///< Impersonation.
    QByteArray authorization;
    QString tokenFile;
    std::optional<PluginCommand> plugin;

    [[nodiscard]] static Result<Endpoint> of(const Kubeconfig &config, const QString &contextName);
};

/// The Authorization header's value for a token; an error if the token could not be part of one header.
[[nodiscard]] Result<QByteArray> bearer(const QByteArray &token);

} // namespace gpuperch::k8s
