#include "k8s/config/userentry.h"

#include "base/json.h"
#include "base/yamlreader.h"

namespace gpuperch::k8s {

namespace {

using Entry = Kubeconfig::Entry;

QStringList strings(const Json &array)
{
    return asTexts(array);
}

bool fitsInHeader(const QByteArray &value)
{
    return std::ranges::none_of(value, [](uchar byte) { return byte < ' ' || byte == 0x7f; });
}

Result<void> readImpersonation(const Entry &user, Endpoint &endpoint)
{
    const auto add = [&endpoint](const QByteArray &name, const Json &values) {
        for (const QString &value : strings(values)) {
            if (!value.isEmpty())
                endpoint.headers.append("Impersonate-" + name + ": " + value.toUtf8());
        }
    };
    add("User", valueAt(user.fields, "as"));
    add("Uid", valueAt(user.fields, "as-uid"));
    add("Group", valueAt(user.fields, "as-groups"));
    const Json extras = objectAt(user.fields, "as-user-extra");
    for (auto extra = extras.begin(); extra != extras.end(); ++extra)
        add("Extra-" + QUrl::toPercentEncoding(textFromUtf8(extra.key())), extra.value());

    if (!endpoint.headers.isEmpty() && user.text(u"as"_s).isEmpty())
        return badInput(Tr::tr("as-uid, as-groups and as-user-extra need “as” too."));
    if (!std::ranges::all_of(endpoint.headers, fitsInHeader))
        return badInput(Tr::tr("An impersonated name has a line break or control character. Remove it."));
    return {};
}

// Read again with YAML's types, since the plugin gets it as JSON.
Json pluginExtensionOf(const Entry &cluster)
{
    const auto named = [](const Json &root, const char *list, const QString &name) {
        const QList<Json> items = objectsAt(root, list);
        const auto found = std::ranges::find(items, name, [](const Json &item) { return textAt(item, "name"); });
        return found == items.end() ? Json::object() : *found;
    };
    const Result<YamlFile> file = readConfigFile(cluster.file).and_then([](const QByteArray &bytes) {
        return readYaml(bytes, YamlTyping::Kubectl);
    });
    const Json typed = named(file.value_or(YamlFile()).documents.value(0), "clusters", cluster.name);
    return valueAt(named(typed, "cluster.extensions", u"client.authentication.k8s.io/exec"_s), "extension");
}

Json clusterInfo(const Entry &cluster, const net::Route &route)
{
    Json info = compact({
        {"server", cluster.text(u"server"_s)},
        {"tls-server-name", route.serverName},
        {"insecure-skip-tls-verify", onlyIf(!route.verifiesServer)},
        {"certificate-authority-data", QString::fromLatin1(route.authorityPem.toBase64())},
        {"proxy-url", route.proxyUrl},
        {"disable-compression", onlyIf(!route.compresses)},
    });
    setMember(info, "config", pluginExtensionOf(cluster));
    return info;
}

Result<void> readPlugin(const Entry &user, const Entry &cluster, Endpoint &endpoint)
{
    const Json exec = objectAt(user.fields, "exec");
    const QString program = textAt(exec, "command");
    const QString mode = textAt(exec, "interactiveMode");
    PluginCommand plugin{.program = program.contains(u'/') ? user.resolved(program) : program,
                         .arguments = strings(valueAt(exec, "args")),
                         .apiVersion = textAt(exec, "apiVersion"),
                         .installHint = textAt(exec, "installHint")};
    const bool isStable = plugin.apiVersion == u"client.authentication.k8s.io/v1";
    if (program.isEmpty())
        return badInput(Tr::tr("Its exec entry needs a command."));
    if (!isStable && plugin.apiVersion != u"client.authentication.k8s.io/v1beta1") {
        return badInput(Tr::tr("Its exec entry needs the apiVersion client.authentication.k8s.io/v1 or v1beta1. Have "
                               "your cloud's tool write the kubeconfig again."));
    }
    if (mode == u"Always")
        return badInput(Tr::tr("Its login command needs a terminal. Set interactiveMode to IfAvailable."));
    if (mode != u"IfAvailable" && mode != u"Never" && (isStable || !mode.isEmpty()))
        return badInput(Tr::tr("Its exec entry needs an interactiveMode of IfAvailable or Never."));

    Json spec{{"interactive", false}};
    if (isTrue(valueAt(exec, "provideClusterInfo")))
        spec["cluster"] = clusterInfo(cluster, endpoint.route);
    for (const Json &setting : objectsAt(exec, "env"))
        plugin.environment.insert(textAt(setting, "name"), textAt(setting, "value"));
    const Json info{{"apiVersion", plugin.apiVersion}, {"kind", u"ExecCredential"_s}, {"spec", spec}};
    plugin.environment.insert(u"KUBERNETES_EXEC_INFO"_s, QString::fromUtf8(jsonBytes(info)));
    endpoint.plugin = plugin;
    return {};
}

Result<void> readProvider(const Entry &user, Endpoint &endpoint)
{
    const QString name = textAt(user.fields, "auth-provider.name");
    if (name != u"oidc") {
        return badInput(Tr::tr("Kubernetes no longer has the auth-provider “%1”. Use an exec entry: "
                               "gke-gcloud-auth-plugin for GKE, or kubelogin for AKS.")
                            .arg(name));
    }
    const Entry config{objectAt(user.fields, "auth-provider.config"), user.file};
    OidcProvider provider{.file = user.file,
                          .user = user.name,
                          .issuer = config.text(u"idp-issuer-url"_s),
                          .clientId = config.text(u"client-id"_s),
                          .clientSecret = config.text(u"client-secret"_s),
                          .idToken = config.text(u"id-token"_s),
                          .refreshToken = config.text(u"refresh-token"_s)};
    if (provider.issuer.isEmpty() || provider.clientId.isEmpty())
        return badInput(Tr::tr("Its oidc auth-provider needs an idp-issuer-url and a client-id."));
    return config.pem(u"idp-certificate-authority"_s).map([&](const QByteArray &pem) {
        provider.authorityPem = pem;
        endpoint.oidc = provider;
    });
}

Result<void> readCertificate(const Entry &user, net::Route &route)
{
    const Result<QByteArray> certificate = user.pem(u"client-certificate"_s);
    if (!certificate || certificate->isEmpty())
        return certificate.map([](const QByteArray &) {});
    return user.pem(u"client-key"_s).and_then([&](const QByteArray &key) -> Result<void> {
        if (key.isEmpty())
            return badInput(Tr::tr("Its client-certificate needs a client-key."));
        route.certificatePem = *certificate;
        route.keyPem = key;
        return {};
    });
}

Result<void> readLogin(const Entry &user, const Entry &cluster, Endpoint &endpoint)
{
    const QString token = user.text(u"token"_s);
    const QString userName = user.text(u"username"_s);
    const bool hasPlugin = valueAt(user.fields, "exec").is_object();
    const bool hasProvider = valueAt(user.fields, "auth-provider").is_object();
    if (!token.isEmpty() && !userName.isEmpty())
        return badInput(Tr::tr("It has both a token and a password. Keep one."));
    if (hasPlugin && hasProvider)
        return badInput(Tr::tr("It has both exec and auth-provider. Keep one."));

    if (const QString path = user.text(u"tokenFile"_s); !path.isEmpty())
        endpoint.tokenFile = user.resolved(path);
    if (!token.isEmpty())
        return bearer(token.toUtf8()).map([&endpoint](const QByteArray &value) { endpoint.authorization = value; });
    if (!userName.isEmpty())
        endpoint.authorization = "Basic " + (userName + u':' + user.text(u"password"_s)).toUtf8().toBase64();
    else if (hasProvider && endpoint.tokenFile.isEmpty())
        return readProvider(user, endpoint);
    else if (hasPlugin && endpoint.tokenFile.isEmpty() && endpoint.route.keyPem.isEmpty())
        return readPlugin(user, cluster, endpoint);
    return {};
}

} // namespace

Result<void> readUser(const Entry &user, const Entry &cluster, Endpoint &endpoint)
{
    // Credentials never travel unencrypted.
    if (endpoint.server.scheme() == u"http")
        return readImpersonation(user, endpoint);
    return readCertificate(user, endpoint.route)
        .and_then([&] { return readLogin(user, cluster, endpoint); })
        .and_then([&] { return readImpersonation(user, endpoint); });
}

Result<QByteArray> bearer(const QByteArray &token)
{
    const QByteArray trimmed = token.trimmed();
    if (trimmed.isEmpty() || !fitsInHeader(trimmed))
        return badInput(Tr::tr("The token is empty or broken over several lines. Copy it again."));
    return "Bearer " + trimmed;
}

} // namespace gpuperch::k8s
