#include "k8s/api/apierror.h"

#include "base/json.h"
#include "k8s/api/protobuf.h"
#include "net/http.h"

#include <QRegularExpression>
#include <QSslCertificate>

namespace gpuperch::k8s {
namespace {

constexpr qsizetype maxRefusalBytes = 4 * 1024 * 1024;

Error transportError(const net::Failure &cause, const QString &server)
{
    const auto unreachable = [&](const QString &text) {
        return Error{Error::Unreachable, text.arg(server), cause.message};
    };
    const auto viaProxy = [&](const QString &text) {
        return Error{Error::Unreachable, text.arg(cause.proxy, server), cause.message};
    };
    switch (cause.kind) {
    case net::Failure::UnknownHost:
        return unreachable(
            Tr::tr("Cannot find the host of %1. Check your network or VPN, and the server in the kubeconfig."));
    case net::Failure::NoConnection:
        return unreachable(Tr::tr("Cannot connect to %1. Check that the cluster is running, your network or VPN, and "
                                  "the server in the kubeconfig."));
    case net::Failure::NoTls:
        return unreachable(Tr::tr("Cannot connect to %1 securely. Check that the cluster is running, and the server's "
                                  "scheme and port in the kubeconfig."));
    case net::Failure::NoProxy:
        return viaProxy(Tr::tr(
            "Cannot connect to the proxy %1, which leads to %2. Check proxy-url in the kubeconfig, or HTTPS_PROXY."));
    case net::Failure::ProxyWantsLogin:
        return viaProxy(Tr::tr("The proxy %1 wants a valid user and password for %2. Put them in its URL, as in "
                               "http://USER:PASSWORD@HOST:PORT."));
    case net::Failure::ProxyRefused:
        return viaProxy(Tr::tr("The proxy %1 did not connect to %2. Check the server and the proxy's rules, or add the "
                               "host to NO_PROXY."));
    case net::Failure::WrongName:
        return unreachable(Tr::tr(
            "The certificate of %1 is for another name. Correct the server or tls-server-name in the kubeconfig."));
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
        return unreachable(Tr::tr("%2 sent a reply of more than %1 MiB, which is too large to be Kubernetes'. Check "
                                  "the server in the kubeconfig.")
                               .arg(net::maxBodyMebibytes));
    case net::Failure::Dropped:
        return unreachable(Tr::tr("The connection to %1 was lost. Check that the cluster is running."));
    }
    Q_UNREACHABLE();
}

QString loginRefusal(const QString &server, const QByteArray &certificatePem)
{
    const QDateTime expiry = certificatePem.isEmpty() ? QDateTime() : QSslCertificate(certificatePem).expiryDate();
    if (expiry.isValid() && expiry < QDateTime::currentDateTimeUtc()) {
        return Tr::tr("Your client certificate for %1 expired on %2. Get a new kubeconfig.")
            .arg(server, expiry.date().toString(Qt::ISODate));
    }
    return Tr::tr("%1 does not accept your credentials; they may have expired. Sign in again, or get a new kubeconfig.")
        .arg(server);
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

Json refusalIn(const QByteArray &body)
{
    if (!body.startsWith(protobufMagic))
        return parseJson(body);
    return {{"message", ProtobufParser().parseWrapped(body)["message"].string()}};
}

} // namespace

Error errorFrom(const net::Response &response, const QUrl &server, const QByteArray &certificatePem)
{
    const QString address = server.toString();
    if (response.failure)
        return transportError(*response.failure, address);

    const Json refusal = refusalIn(response.body.left(maxRefusalBytes));
    const QString said = textAt(refusal, "message");
    if (response.status == 401)
        return {Error::Unauthorized, loginRefusal(address, certificatePem), {}, response.status};
    if (const QUrl target = QUrl::fromEncoded(response.headers.value("location")); response.status / 100 == 3) {
        return {Error::Unreachable,
                Tr::tr("%1 redirects to %2, where your credentials were not sent. If that is your cluster, make it the "
                       "server in the kubeconfig.")
                    .arg(address, target.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment)),
                {},
                response.status};
    }
    // A refused eviction has this status too, and only its cause names the disruption budget.
    if (response.status == 429)
        return {Error::Unreachable, Tr::tr("%1 is too busy to answer. Try again in a moment.").arg(address),
                (said + u' ' + textAt(refusal, "details.causes.0.message")).trimmed(), response.status};
    if (response.status == 400 && said.isEmpty() && server.scheme() == u"http")
        return {Error::Unreachable,
                Tr::tr("%1 refuses plain HTTP. Start the server in the kubeconfig with https://.").arg(address),
                {},
                response.status};
    if (said.isEmpty()) {
        return {response.status == 403 ? Error::Forbidden : Error::Unreachable,
                Tr::tr("%1 answered with HTTP status %2, not as Kubernetes would. Check the server in the kubeconfig.")
                    .arg(address, QString::number(response.status)),
                {},
                response.status};
    }
    return {kindOf(response.status), said, {}, response.status};
}

Error explainUpgradeRefusal(const QString &path, const Error &error)
{
    static const QRegularExpression refusedVerb(u"cannot (get|create) resource \"pods/"_s);
    if (error.kind != Error::Forbidden || !error.message.contains(refusedVerb))
        return error;
    const QString subresource = path.section(u'?', 0, 0).section(u'/', -1);
    const QString refusal = subresource == u"portforward" ? Tr::tr("You may not forward ports here.")
                                                          : Tr::tr("You may not run commands in pods here.");
    return {Error::Forbidden,
            Tr::tr("%1 Ask an admin for get and create on pods/%2.").arg(refusal, subresource),
            {},
            error.httpStatus};
}

} // namespace gpuperch::k8s
