#include "k8s/config/endpoint.h"

#include "k8s/config/kubeconfig.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace gpuperch::k8s {
namespace {

using Entry = Kubeconfig::Entry;

QString text(const Entry &entry, const QString &key)
{
    return entry.fields[key].toString();
}

bool isTrue(const QJsonValue &value)
{
    return QStringList{u"true"_s, u"yes"_s, u"y"_s, u"on"_s}.contains(value.toString(), Qt::CaseInsensitive);
}

QStringList strings(const QJsonValue &array)
{
    return array.toVariant().toStringList();
}

QString resolved(const Entry &entry, const QString &path)
{
    return QFileInfo(entry.file).dir().absoluteFilePath(path);
}

bool fitsInHeader(const QByteArray &value)
{
    return std::ranges::none_of(value, [](uchar byte) { return byte < ' ' || byte == 0x7f; });
}

// The PEM text in the file named by `key`, or in its "-data" twin.
Result<void> readPem(const Entry &entry, const QString &key, QByteArray &pem)
{
    const QString path = text(entry, key);
    const QString data = text(entry, key + "-data"_L1).simplified().remove(u' ');
    if (path.isEmpty() && data.isEmpty())
        return {};
    if (!path.isEmpty() && !data.isEmpty())
        return badInput(Tr::tr("It has both %1 and %1-data. Keep one.").arg(key));

    const Result<QByteArray> bytes =
        data.isEmpty() ? readConfigFile(resolved(entry, path)) : QByteArray::fromBase64(data.toLatin1());
    if (!bytes)
        return badInput(key + ": "_L1 + bytes.error().message);
    if (!bytes->contains("-----BEGIN ")) {
        return badInput(data.isEmpty() ? Tr::tr("%1: %2 is not a PEM file.").arg(key, resolved(entry, path))
                                       : Tr::tr("%1-data must be a PEM file in base64. Copy it again.").arg(key));
    }
    pem = *bytes;
    return {};
}

Result<void> readCluster(const Entry &cluster, Endpoint &endpoint)
{
    net::Route &route = endpoint.route;
    route.verifiesServer = !isTrue(cluster.fields["insecure-skip-tls-verify"_L1]);
    route.serverName = text(cluster, u"tls-server-name"_s);
    // Like kubectl, let a SOCKS proxy resolve names.
    route.proxyUrl = text(cluster, u"proxy-url"_s).replace("socks5://"_L1, "socks5h://"_L1);
    if (const Result<void> read = readPem(cluster, u"certificate-authority"_s, route.authorityPem); !read)
        return read;
    if (!route.verifiesServer && !route.authorityPem.isEmpty())
        return badInput(Tr::tr("It has both a certificate authority and insecure-skip-tls-verify. Keep one."));

    const QString server = text(cluster, u"server"_s);
    endpoint.server = QUrl(server.contains("://"_L1) ? server : "https://"_L1 + server, QUrl::StrictMode)
                          .adjusted(QUrl::StripTrailingSlash | QUrl::RemoveUserInfo);
    if (endpoint.server.host().isEmpty() || !QStringList{u"https"_s, u"http"_s}.contains(endpoint.server.scheme()))
        return badInput(Tr::tr("Its server must be a URL such as https://cluster.example:6443."));
    return {};
}

Result<void> readImpersonation(const Entry &user, Endpoint &endpoint)
{
    const auto add = [&endpoint](const QByteArray &name, const QJsonValue &values) {
        for (const QString &value : strings(values)) {
            if (!value.isEmpty())
                endpoint.headers.append("Impersonate-" + name + ": " + value.toUtf8());
        }
    };
    add("User", user.fields["as"_L1]);
    add("Uid", user.fields["as-uid"_L1]);
    add("Group", user.fields["as-groups"_L1]);
    const QJsonObject extras = user.fields["as-user-extra"_L1].toObject();
    for (auto extra = extras.begin(); extra != extras.end(); ++extra)
        add("Extra-" + QUrl::toPercentEncoding(extra.key()), extra.value());

    if (!endpoint.headers.isEmpty() && text(user, u"as"_s).isEmpty())
        return badInput(Tr::tr("as-uid, as-groups and as-user-extra need “as” too."));
    if (!std::ranges::all_of(endpoint.headers, fitsInHeader))
        return badInput(Tr::tr("An impersonated name has a line break or control character. Remove it."));
    return {};
}

Result<void> readPlugin(const Entry &user, Endpoint &endpoint)
{
    const QJsonObject exec = user.fields["exec"_L1].toObject();
    const QString program = exec["command"_L1].toString();
    PluginCommand plugin{.program = program.contains(u'/') ? resolved(user, program) : program,
                         .arguments = strings(exec["args"_L1]),
                         .environment = QProcessEnvironment::systemEnvironment(),
                         .apiVersion = exec["apiVersion"_L1].toString(),
                         .installHint = exec["installHint"_L1].toString()};
    if (program.isEmpty() || plugin.apiVersion.isEmpty())
        return badInput(Tr::tr("Its exec entry needs a command and an apiVersion."));
    if (exec["interactiveMode"_L1] == "Always"_L1)
        return badInput(Tr::tr("Its login command needs a terminal. Set interactiveMode to IfAvailable."));

    QJsonObject spec{{u"interactive"_s, false}};
    if (isTrue(exec["provideClusterInfo"_L1])) {
        spec["cluster"_L1] = QJsonObject{
            {u"server"_s, endpoint.server.toString()},
            {u"certificate-authority-data"_s, QString::fromLatin1(endpoint.route.authorityPem.toBase64())},
        };
    }
    for (const auto &variable : exec["env"_L1].toArray())
        plugin.environment.insert(variable["name"_L1].toString(), variable["value"_L1].toString());
    const QJsonObject info{{u"apiVersion"_s, plugin.apiVersion}, {u"kind"_s, u"ExecCredential"_s}, {u"spec"_s, spec}};
    plugin.environment.insert(u"KUBERNETES_EXEC_INFO"_s,
                              QString::fromUtf8(QJsonDocument(info).toJson(QJsonDocument::Compact)));
    endpoint.plugin = plugin;
    return {};
}

Result<void> readLogin(const Entry &user, Endpoint &endpoint)
{
    const QString token =
        user.fields["token"_L1].toString(user.fields["auth-provider"_L1]["config"_L1]["id-token"_L1].toString());
    const QString userName = text(user, u"username"_s);
    if (endpoint.route.certificatePem.isEmpty() != endpoint.route.keyPem.isEmpty())
        return badInput(Tr::tr("It needs both a client-certificate and a client-key."));
    if (!token.isEmpty() && !userName.isEmpty())
        return badInput(Tr::tr("It has both a token and a password. Keep one."));

    if (const QString path = text(user, u"tokenFile"_s); !path.isEmpty())
        endpoint.tokenFile = resolved(user, path);
    if (!token.isEmpty())
        return bearer(token.toUtf8()).map([&endpoint](const QByteArray &value) { endpoint.authorization = value; });
    if (!userName.isEmpty())
        endpoint.authorization = "Basic " + (userName + u':' + text(user, u"password"_s)).toUtf8().toBase64();
    else if (user.fields["exec"_L1].isObject() && endpoint.tokenFile.isEmpty() && endpoint.route.keyPem.isEmpty())
        return readPlugin(user, endpoint);
    return {};
}

Result<void> readUser(const Entry &user, Endpoint &endpoint)
{
    // Credentials never travel unencrypted.
    if (endpoint.server.scheme() == u"http")
        return readImpersonation(user, endpoint);
    return readPem(user, u"client-certificate"_s, endpoint.route.certificatePem)
        .and_then([&] { return readPem(user, u"client-key"_s, endpoint.route.keyPem); })
        .and_then([&] { return readLogin(user, endpoint); })
        .and_then([&] { return readImpersonation(user, endpoint); });
}

} // namespace

Result<Endpoint> Endpoint::of(const Kubeconfig &config, const QString &contextName)
{
    if (!config.contexts.contains(contextName)) {
        const QString known = config.contexts.isEmpty() ? Tr::tr("none") : config.contexts.keys().join(u", ");
        return badInput(Tr::tr("There is no context “%1” in %2. Its contexts: %3.")
                            .arg(contextName, config.files.join(u", "), known));
    }
    const Entry context = config.contexts[contextName];
    Endpoint endpoint{.nameSpace = text(context, u"namespace"_s)};
    if (endpoint.nameSpace.isEmpty())
        endpoint.nameSpace = u"default"_s;

    const auto read = [&](const QString &kind, const QMap<QString, Entry> &entries, auto reader) -> Result<void> {
        const QString name = text(context, kind);
        if (!entries.contains(name)) {
            return badInput(
                Tr::tr("The context “%1” in %2 names the %3 “%4”, which is not defined. Add it, or correct the name.")
                    .arg(contextName, context.file, kind, name));
        }
        const Result<void> result = reader(entries[name], endpoint);
        if (result)
            return result;
        return badInput(
            Tr::tr("The %1 “%2” in %3 cannot be used. %4").arg(kind, name, entries[name].file, result.error().message));
    };
    return read(u"cluster"_s, config.clusters, readCluster)
        .and_then([&] {
            return text(context, u"user"_s).isEmpty() ? Result<void>() : read(u"user"_s, config.users, readUser);
        })
        .map([&endpoint] { return endpoint; });
}

Result<QByteArray> bearer(const QByteArray &token)
{
    const QByteArray trimmed = token.trimmed();
    if (trimmed.isEmpty() || !fitsInHeader(trimmed))
        return badInput(Tr::tr("The token is empty or broken over several lines. Copy it again."));
    return "Bearer " + trimmed;
}

} // namespace gpuperch::k8s
