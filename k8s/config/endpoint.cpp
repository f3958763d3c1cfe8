#include "k8s/config/endpoint.h"

#include "k8s/config/userentry.h"
#include "net/proxy.h"

#include <QHostAddress>

namespace gpuperch::k8s {

namespace {

// As kubectl reads it: the path is decoded and cleaned, and a query or a login is dropped.
QUrl serverUrlOf(const QString &text)
{
    QUrl url = QUrl(text.contains("://"_L1) ? text : "http://"_L1 + text)
                   .adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    if (!url.isValid() || (!text.contains("://"_L1) && url.path().size() > 1))
        return {};
    QStringList steps;
    for (const QString &step : url.path().split(u'/', Qt::SkipEmptyParts)) {
        if (step == u"..")
            steps = steps.mid(0, std::max<qsizetype>(steps.size() - 1, 0));
        else if (step != u".")
            steps.append(u'/' + step);
    }
    url.setPath(steps.join(QString()));
    // A certificate names an IPv4 address in its own form, however the kubeconfig writes it.
    const QHostAddress address(url.host());
    if (const QHostAddress plain(address.toIPv4Address()); address.isEqual(plain, QHostAddress::ConvertV4MappedToIPv4))
        url.setHost(plain.toString());
    return url;
}

Result<void> readCluster(const Kubeconfig::Entry &cluster, Endpoint &endpoint)
{
    const Result<QByteArray> authority = cluster.pem(u"certificate-authority"_s);
    if (!authority)
        return failure(authority.error());
    endpoint.route = {.authorityPem = *authority,
                      .verifiesServer = !isTrue(valueAt(cluster.fields, "insecure-skip-tls-verify")),
                      .serverName = cluster.text(u"tls-server-name"_s),
                      .proxyUrl = cluster.text(u"proxy-url"_s),
                      .compresses = !isTrue(valueAt(cluster.fields, "disable-compression"))};
    if (!endpoint.route.verifiesServer && !authority->isEmpty())
        return badInput(Tr::tr("It has both a certificate authority and insecure-skip-tls-verify. Keep one."));

    const auto isUrlOf = [](const QUrl &url, const QStringList &schemes) {
        return !url.host().isEmpty() && schemes.contains(url.scheme());
    };
    if (const QString &proxy = endpoint.route.proxyUrl;
        !proxy.isEmpty() && !isUrlOf(QUrl(proxy), {u"http"_s, u"https"_s, u"socks5"_s}))
        return badInput(Tr::tr("Its proxy-url must be a URL that starts with http://, https:// or socks5://."));

    endpoint.server = serverUrlOf(cluster.text(u"server"_s));
    if (!isUrlOf(endpoint.server, {u"https"_s, u"http"_s}))
        return badInput(Tr::tr("Its server must be a URL such as https://cluster.example:6443."));
    return {};
}

QStringList certificateFilesOf(const Kubeconfig::Entry &entry)
{
    QStringList files;
    for (const QString &key : {u"certificate-authority"_s, u"client-certificate"_s, u"client-key"_s}) {
        if (const QString path = entry.text(key); !path.isEmpty())
            files.append(entry.resolved(path));
    }
    return files;
}

QString proofOf(const Endpoint &endpoint)
{
    if (endpoint.plugin)
        return Tr::tr("the login command %1").arg(endpoint.plugin->program);
    if (!endpoint.route.certificatePem.isEmpty())
        return Tr::tr("a client certificate");
    if (endpoint.oidc)
        return Tr::tr("OpenID Connect at %1").arg(QUrl(endpoint.oidc->issuer).toDisplayString());
    if (!endpoint.tokenFile.isEmpty())
        return Tr::tr("the token in %1").arg(endpoint.tokenFile);
    if (endpoint.authorization.isEmpty())
        return Tr::tr("no credentials");
    return endpoint.authorization.startsWith("Basic") ? Tr::tr("a password") : Tr::tr("a token");
}

} // namespace

Result<Endpoint> Endpoint::of(const Kubeconfig &config, const QString &contextName)
{
    if (!config.contexts.contains(contextName)) {
        const QString known = config.contexts.isEmpty() ? Tr::tr("none") : config.contexts.keys().join(u", ");
        return badInput(Tr::tr("There is no context “%1” in %2. Its contexts: %3.")
                            .arg(contextName, config.files.join(u", "), known));
    }
    const Kubeconfig::Entry context = config.contexts[contextName];
    Endpoint endpoint{.nameSpace = context.text(u"namespace"_s),
                      .source = {config.explicitFile, contextName, Kubeconfig::pathsFor(config.explicitFile)}};
    if (endpoint.nameSpace.isEmpty())
        endpoint.nameSpace = u"default"_s;

    const auto read = [&](const QString &kind, const QMap<QString, Kubeconfig::Entry> &entries,
                          auto reader) -> Result<void> {
        const QString name = context.text(kind);
        if (!entries.contains(name)) {
            return badInput(
                Tr::tr("The context “%1” in %2 names the %3 “%4”, which is not defined. Add it, or correct the name.")
                    .arg(contextName, context.file, kind, name));
        }
        endpoint.source.files += certificateFilesOf(entries[name]);
        const Result<void> result = reader(entries[name], endpoint);
        if (result)
            return result;
        return badInput(
            Tr::tr("The %1 “%2” in %3 cannot be used. %4").arg(kind, name, entries[name].file, result.error().message));
    };
    const auto readItsUser = [&](const Kubeconfig::Entry &user, Endpoint &into) {
        return readUser(user, config.clusters[context.text(u"cluster"_s)], into);
    };
    return read(u"cluster"_s, config.clusters, readCluster)
        .and_then([&] {
            return context.text(u"user"_s).isEmpty() ? Result<void>() : read(u"user"_s, config.users, readItsUser);
        })
        .map([&endpoint] { return endpoint; });
}

QString describeLogin(const Endpoint &endpoint)
{
    if (endpoint.headers.isEmpty())
        return proofOf(endpoint);
    return Tr::tr("%1, impersonating %2")
        .arg(proofOf(endpoint), QString::fromUtf8(endpoint.headers.first()).section(u' ', 1));
}

QString describeRoute(const Endpoint &endpoint)
{
    const QUrl proxy = net::proxyFor(endpoint.server, endpoint.route);
    QStringList parts{proxy.isEmpty() ? Tr::tr("directly")
                                      : Tr::tr("through the proxy %1").arg(proxy.toString(QUrl::RemoveUserInfo))};
    if (endpoint.server.scheme() == u"http")
        parts.append(Tr::tr("unencrypted"));
    else if (!endpoint.route.verifiesServer)
        parts.append(Tr::tr("without checking its certificate"));
    else if (!endpoint.route.serverName.isEmpty())
        parts.append(Tr::tr("under the name %1").arg(endpoint.route.serverName));
    return parts.join(u", ");
}

} // namespace gpuperch::k8s
