#include "k8s/api/apierror.h"

#include <QJsonDocument>

namespace gpuperch::k8s {
namespace {

Error transportError(const net::Failure &cause, const QString &server)
{
    const auto unreachable = [&](const QString &text) {
        return Error{Error::Unreachable, text.arg(server), cause.message};
    };
    switch (cause.kind) {
    case net::Failure::UnknownHost:
        return unreachable(
            Tr::tr("Cannot find the host of %1. Check your network or VPN, and the server in the kubeconfig."));
    case net::Failure::NoConnection:
        return unreachable(Tr::tr("Cannot connect to %1. Check that the cluster is running, your network or VPN, and "
                                  "the server in the kubeconfig."));
    case net::Failure::Untrusted:
        return unreachable(
            Tr::tr("The certificate of %1 is not trusted. Check certificate-authority in the kubeconfig."));
    case net::Failure::BadIdentity:
        return {Error::BadInput,
                Tr::tr("The client-certificate or client-key in the kubeconfig cannot be used. Get a new pair."),
                cause.message};
    case net::Failure::Timeout:
        return unreachable(Tr::tr("%1 does not answer. Check your network or VPN."));
    case net::Failure::TooLarge:
        return unreachable(
            Tr::tr("%1 sent a reply that is too large to be Kubernetes'. Check the server in the kubeconfig."));
    case net::Failure::Dropped:
        return unreachable(Tr::tr("The connection to %1 was lost. Check that the cluster is running."));
    }
    Q_UNREACHABLE();
}

Error::Kind kindOf(int status)
{
    switch (status) {
    case 403:
        return Error::Forbidden;
    case 404:
        return Error::NotFound;
    case 409:
        return Error::Taken;
    default:
        return status >= 500 || status == 429 ? Error::Unreachable : Error::Refused;
    }
}

} // namespace

Error errorFrom(const net::Response &response, const QUrl &server)
{
    const QString address = server.toString();
    if (response.failure)
        return transportError(*response.failure, address);

    const QString said = QJsonDocument::fromJson(response.body)["message"_L1].toString();
    if (response.status == 401) {
        return {
            Error::Unauthorized,
            Tr::tr(
                "%1 does not accept your credentials; they may have expired. Sign in again, or get a new kubeconfig.")
                .arg(address),
            {},
            response.status};
    }
    if (said.isEmpty()) {
        return {response.status == 403 ? Error::Forbidden : Error::Unreachable,
                Tr::tr("%1 answered with HTTP status %2, not as Kubernetes would. Check the server in the kubeconfig.")
                    .arg(address, QString::number(response.status)),
                {},
                response.status};
    }
    return {kindOf(response.status), said, {}, response.status};
}

} // namespace gpuperch::k8s
