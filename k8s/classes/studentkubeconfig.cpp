#include "k8s/classes/studentkubeconfig.h"

#include "base/yamlreader.h"
#include "base/yamlwriter.h"

#include <QDateTime>

namespace gpuperch::k8s {

QByteArray studentKubeconfig(const Endpoint &teacher, const QString &className, const Seat &seat, const QString &token)
{
    const auto listOf = [](const QString &name, const char *key, const Json &fields) {
        return JsonArray{Json{{"name", name}, {key, fields}}};
    };
    const Json cluster =
        compact({{"server", teacher.server.toString(QUrl::FullyEncoded)},
                 {"certificate-authority-data", QString::fromLatin1(teacher.route.authorityPem.toBase64())},
                 {"tls-server-name", teacher.route.serverName},
                 {"insecure-skip-tls-verify", onlyIf(!teacher.route.verifiesServer)}});
    const Json facts{{"version", 1},
                     {"class", className},
                     {"account", seat.account},
                     {"expiresAt", QDateTime::fromSecsSinceEpoch(seat.expiresAt, Qt::UTC).toString(Qt::ISODate)}};
    const Json context{{"cluster", className},
                       {"user", seat.nameSpace},
                       {"namespace", seat.nameSpace},
                       {"extensions", listOf(u"gpuperch"_s, "extension", facts)}};
    return toYaml({{"apiVersion", "v1"},
                   {"kind", "Config"},
                   {"current-context", className},
                   {"clusters", listOf(className, "cluster", cluster)},
                   {"contexts", listOf(className, "context", context)},
                   {"users", listOf(seat.nameSpace, "user", Json{{"token", token}})}})
        .toUtf8();
}

std::optional<StudentLogin> studentLoginIn(const QByteArray &kubeconfig, const QUrl &server)
{
    const Json file = readYaml(kubeconfig, YamlTyping::Text).value_or(YamlFile()).documents.value(0);
    const Json &facts = valueAt(file, "contexts.0.context.extensions.0.extension");
    if (textAt(facts, "version") != u"1" || QUrl(textAt(file, "clusters.0.cluster.server")) != server)
        return std::nullopt;
    return StudentLogin{textAt(facts, "class"), textAt(facts, "account"),
                        QDateTime::fromString(textAt(facts, "expiresAt"), Qt::ISODate).toSecsSinceEpoch(), kubeconfig};
}

} // namespace gpuperch::k8s
