#include "k8s/config/kubeconfig.h"

#include "base/yamlreader.h"

#include <QDir>
#include <QFile>
#include <QSet>
#include <Qt>

namespace gpuperch::k8s {
namespace {

constexpr qint64 maxFileMebibytes = 8;

Result<Json> parse(const QString &path, const QByteArray &bytes)
{
    const Result<YamlFile> file =
        readYaml(bytes.contains('\n') ? bytes : QByteArray(bytes).replace('\r', '\n'), YamlTyping::Text);
    if (!file)
        return badInput(
            Tr::tr("%1 is not valid YAML %2 Mend it, or choose another file.").arg(path, file.error().message));
    const Json root = file->documents.value(0);
    if ((root.is_object() && asText(valueAt(root, "kind"), u"Config"_s).toLower() == u"config") || root.is_null())
        return asObject(root);
    return badInput(Tr::tr("%1 is not a kubeconfig. Choose a file with clusters, users and contexts.").arg(path));
}

Result<void> mergeSection(QMap<QString, Kubeconfig::Entry> &entries, const Json &root, const QString &kind,
                          const QString &path)
{
    const Json section = memberOf(root, kind + u's');
    if (section.is_object() || section.is_string())
        return badInput(Tr::tr("In %1, “%2s” must be a list: start each entry with “- name:”.").arg(path, kind));
    QSet<QString> names;
    for (const auto &item : asArray(section)) {
        const QString name = textAt(item, "name");
        if (names.contains(name))
            return badInput(Tr::tr("%1 defines the %2 “%3” twice. Remove or rename one.").arg(path, kind, name));
        names.insert(name);
        if (!entries.contains(name))
            entries.insert(name, {asObject(memberOf(item, kind)), path, name});
    }
    return {};
}

Result<void> merge(Kubeconfig &config, const QString &path)
{
    const auto root = readConfigFile(path).and_then([&path](const QByteArray &bytes) { return parse(path, bytes); });
    if (!root)
        return failure(root.error());
    config.files.append(path);
    if (config.currentContext.isEmpty())
        config.currentContext = textAt(*root, "current-context");
    return mergeSection(config.clusters, *root, u"cluster"_s, path)
        .and_then([&] { return mergeSection(config.users, *root, u"user"_s, path); })
        .and_then([&] { return mergeSection(config.contexts, *root, u"context"_s, path); });
}

} // namespace

QString Kubeconfig::Entry::resolved(const QString &path) const
{
    return QFileInfo(file).dir().absoluteFilePath(path);
}

Result<QByteArray> Kubeconfig::Entry::pem(const QString &key) const
{
    const QString path = text(key);
    const QString data = text(key + "-data"_L1).simplified().remove(u' ');
    if (path.isEmpty() && data.isEmpty())
        return QByteArray();
    if (!path.isEmpty() && !data.isEmpty())
        return badInput(Tr::tr("It has both %1 and %1-data. Keep one.").arg(key));

    Result<QByteArray> bytes =
        data.isEmpty() ? readConfigFile(resolved(path)) : QByteArray::fromBase64(data.toLatin1());
    if (!bytes)
        return badInput(key + ": "_L1 + bytes.error().message);
    if (!bytes->contains("-----BEGIN ")) {
        return badInput(data.isEmpty()
                            ? Tr::tr("%1: %2 is not a PEM file. Convert it with openssl.").arg(key, resolved(path))
                            : Tr::tr("%1-data must be a PEM file in base64. Copy it again.").arg(key));
    }
    if (bytes->contains("-----BEGIN ENCRYPTED") || bytes->contains("Proc-Type: 4,ENCRYPTED"))
        return badInput(Tr::tr("%1 is encrypted. Remove its passphrase with “openssl pkey”.").arg(key));
    return bytes;
}

Result<Kubeconfig> Kubeconfig::load(const QString &explicitFile)
{
    Kubeconfig config{explicitFile};
    for (const QString &path : pathsFor(explicitFile)) {
        if (explicitFile.isEmpty() && !QFile::exists(path))
            continue;
        if (const Result<void> merged = merge(config, QFileInfo(path).absoluteFilePath()); !merged)
            return failure(merged.error());
    }
    return config;
}

QStringList Kubeconfig::pathsFor(const QString &explicitFile)
{
    if (!explicitFile.isEmpty())
        return {explicitFile};
    const QString listed = qEnvironmentVariable("KUBECONFIG");
    QStringList paths = listed.isEmpty() ? QStringList{QDir::home().filePath(u".kube/config"_s)}
                                         : listed.split(QDir::listSeparator(), Qt::SkipEmptyParts);
    paths.removeDuplicates();
    return paths;
}

bool isTrue(const Json &value)
{
    return QStringList{u"true"_s, u"yes"_s, u"y"_s, u"on"_s}.contains(asText(value), Qt::CaseInsensitive);
}

Result<QByteArray> readConfigFile(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return badInput(Tr::tr("Cannot read %1: %2. Check the path.").arg(path, file.errorString()));
    constexpr qint64 maxBytes = maxFileMebibytes * 1024 * 1024;
    QByteArray bytes = file.read(maxBytes + 1);
    if (bytes.size() > maxBytes)
        return badInput(
            Tr::tr("%1 is larger than %2 MiB. Check the path.").arg(path, QString::number(maxFileMebibytes)));
    bytes.squeeze();
    return bytes;
}

} // namespace gpuperch::k8s
