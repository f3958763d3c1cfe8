#include "k8s/config/oidc.h"

#include "base/json.h"
#include "k8s/config/tokenstore.h"
#include "net/http.h"

#include <QDebug>
#include <QFileInfo>
#include <QPointer>

namespace gpuperch::k8s {

namespace {

enum class SecretPlace { Header, Form };

Json documentOf(const net::Response &response)
{
    constexpr qsizetype maxBytes = 1024 * 1024;
    return parseJson(response.body.left(maxBytes));
}

tl::unexpected<Error> refreshFailure(const OidcProvider &provider, const QString &cause,
                                     Error::Kind kind = Error::Unauthorized)
{
    return failure(
        {kind, Tr::tr("The id-token of “%1” has expired, and cannot be refreshed. %2").arg(provider.user, cause)});
}

// Only the standard code of a refusal is repeated: an issuer's own words may quote the token.
tl::unexpected<Error> issuerFailure(const OidcProvider &provider, const net::Response &response)
{
    const QString issuer = QUrl(provider.issuer).toDisplayString();
    if (response.failure) {
        return refreshFailure(provider,
                              Tr::tr("Check your network, idp-issuer-url and idp-certificate-authority: %1 gave “%2”.")
                                  .arg(issuer, response.failure->message),
                              Error::Unreachable);
    }
    const QString code = oneLine(textAt(documentOf(response), "error"), 40);
    if (code.isEmpty())
        return refreshFailure(
            provider,
            Tr::tr("%1 does not answer as an OpenID Connect issuer would (HTTP status %2). Check idp-issuer-url.")
                .arg(issuer, QString::number(response.status)));
    return refreshFailure(provider, Tr::tr("%1 said “%2”. Sign in again to get a new kubeconfig.").arg(issuer, code));
}

net::Request tokenRequest(const OidcProvider &provider, const QUrl &address, SecretPlace place)
{
    const QByteArray id = QUrl::toPercentEncoding(provider.clientId);
    const QByteArray secret = QUrl::toPercentEncoding(provider.clientSecret);
    net::Request request{.method = "POST",
                         .url = address,
                         .headers = {"Content-Type: application/x-www-form-urlencoded"},
                         .body =
                             "grant_type=refresh_token&refresh_token=" + QUrl::toPercentEncoding(provider.refreshToken),
                         .route = {.authorityPem = provider.authorityPem}};
    if (place == SecretPlace::Header)
        request.headers.append("Authorization: Basic " + (id + ':' + secret).toBase64());
    else
        request.body += "&client_id=" + id + (secret.isEmpty() ? QByteArray() : "&client_secret=" + secret);
    return request;
}

Result<OidcProvider> keepTokens(const OidcProvider &provider, const net::Response &response)
{
    const Json tokens = documentOf(response);
    const auto newOr = [&tokens](QLatin1StringView name, const QString &old) {
        return asText(memberOf(tokens, name)).isEmpty() ? old : asText(memberOf(tokens, name));
    };
    OidcProvider refreshed = provider;
    refreshed.idToken = newOr("id_token"_L1, provider.idToken);
    refreshed.refreshToken = newOr("refresh_token"_L1, provider.refreshToken);
    // They are used all the same, being the only valid ones.
    if (const Result<void> stored = storeTokens(provider, refreshed.idToken, refreshed.refreshToken); !stored)
        qWarning().noquote()
            << Tr::tr("The refreshed tokens were not saved in %1. %2").arg(provider.file, stored.error().message);
    if (textAt(tokens, "id_token").isEmpty())
        return refreshFailure(provider, Tr::tr("The issuer sent no new one. Sign in again with the scope openid."));
    return refreshed;
}

// Issuers differ in where they want the client's secret, and kubectl tries both.
void redeem(net::NetworkThread &network, const OidcProvider &provider, const QUrl &address, SecretPlace place,
            QObject *owner, const Callback<OidcProvider> &done)
{
    net::send(network, tokenRequest(provider, address, place), owner, [=, &network](const net::Response &response) {
        if (response.succeeded())
            done(keepTokens(provider, response));
        else if (place == SecretPlace::Header && !response.failure)
            redeem(network, provider, address, SecretPlace::Form, owner, done);
        else
            done(issuerFailure(provider, response));
    });
}

void refresh(net::NetworkThread &network, const OidcProvider &provider, QObject *owner,
             const Callback<OidcProvider> &done)
{
    if (provider.refreshToken.isEmpty()) {
        done(refreshFailure(provider, Tr::tr("There is no refresh-token. Sign in again to get a new kubeconfig.")));
        return;
    }
    // Before the token is spent, or its successor would be lost.
    if (const QFileInfo file(provider.file); !file.isWritable() || !QFileInfo(file.canonicalPath()).isWritable()) {
        done(refreshFailure(provider, Tr::tr("Make %1 and its folder writable, for the new one.").arg(provider.file)));
        return;
    }
    const QUrl issuer = QUrl(provider.issuer).adjusted(QUrl::StripTrailingSlash);
    const net::Request discovery{.url = QUrl(issuer.toString() + "/.well-known/openid-configuration"_L1),
                                 .route = {.authorityPem = provider.authorityPem}};
    net::send(network, discovery, owner, [=, &network](const net::Response &response) {
        const QUrl address(textAt(documentOf(response), "token_endpoint"));
        const bool isSafe = address.scheme() == u"https" || (address.scheme() == u"http" && issuer.scheme() == u"http");
        if (response.succeeded() && isSafe)
            redeem(network, provider, address, SecretPlace::Header, owner, done);
        else
            done(issuerFailure(provider, response));
    });
}

struct SharedRefresh : QObject
{
    QList<std::pair<QPointer<QObject>, Callback<OidcProvider>>> waiters;
};

} // namespace

QDateTime expiryOf(const QString &idToken)
{
    const QByteArray claims =
        QByteArray::fromBase64(idToken.section(u'.', 1, 1).toLatin1(), QByteArray::Base64UrlEncoding);
    const qint64 seconds = asInteger(valueAt(parseJson(claims), "exp"));
    return seconds > 0 ? QDateTime::fromSecsSinceEpoch(seconds, Qt::UTC) : QDateTime();
}

void refreshIdToken(net::NetworkThread &network, const OidcProvider &provider, QObject &keeper, QObject *owner,
                    const Callback<OidcProvider> &done)
{
    const QString name = provider.file + u'\n' + provider.user;
    auto *shared = static_cast<SharedRefresh *>(keeper.findChild<QObject *>(name, Qt::FindDirectChildrenOnly));
    if (shared) {
        shared->waiters.append({owner, done});
        return;
    }
    shared = new SharedRefresh;
    shared->setParent(&keeper);
    shared->setObjectName(name);
    shared->waiters.append({owner, done});
    refresh(network, provider, shared, [shared](const Result<OidcProvider> &refreshed) {
        shared->setObjectName(QString());
        shared->deleteLater();
        for (const auto &[waiter, tell] : std::exchange(shared->waiters, {})) {
            if (waiter)
                tell(refreshed);
        }
    });
}

} // namespace gpuperch::k8s
