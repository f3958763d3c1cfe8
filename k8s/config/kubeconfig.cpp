#include "k8s/config/kubeconfig.h"

#include <QDir>
#include <QFile>
#include <QJsonArray>
#include <QSet>

#include <yaml-cpp/yaml.h>

namespace gpuperch::k8s {
namespace {

constexpr qint64 maxFileMebibytes = 8;
constexpr int maxDepth = 32;
constexpr int maxValues = 500'000;

// Aliases can loop, or multiply a small file into a huge one; hence the depth and the budget.
QJsonValue toJson(const YAML::Node &node, int depth, int &budget)
{
    if (depth > maxDepth || --budget < 0)
        throw YAML::ParserException(node.Mark(), "it nests too deeply or expands to too many values");
    if (node.IsScalar())
        return QString::fromStdString(node.Scalar());
    if (node.IsSequence()) {
        QJsonArray array;
        for (const YAML::Node &item : node)
            array.append(toJson(item, depth + 1, budget));
        return array;
    }
    if (!node.IsMap())
        return {};
    QJsonObject object;
    for (const auto &pair : node) {
        const QString key = QString::fromStdString(pair.first.Scalar());
        const QJsonValue value = toJson(pair.second, depth + 1, budget);
        if (key != u"<<") {
            object.insert(key, value);
            continue;
        }
        for (const auto &merged : value.isArray() ? value.toArray() : QJsonArray{value}) {
            const QJsonObject fields = merged.toObject();
            for (auto field = fields.begin(); field != fields.end(); ++field) {
                if (!object.contains(field.key()))
                    object.insert(field.key(), field.value());
            }
        }
    }
    return object;
}

Result<QJsonObject> parse(const QString &path, const QByteArray &bytes)
{
    try {
        int budget = maxValues;
        const QJsonValue root = toJson(YAML::Load(bytes.toStdString()), 0, budget);
        const QString kind = root["kind"_L1].toString(u"Config"_s);
        if ((root.isObject() && kind == u"Config") || root.isNull())
            return root.toObject();
        return badInput(Tr::tr("%1 is not a kubeconfig. Choose a file with clusters, users and contexts.").arg(path));
    } catch (const YAML::Exception &error) {
        return badInput(Tr::tr("%1 is not valid YAML at line %2, column %3: %4. Mend it, or choose another file.")
                            .arg(path, QString::number(error.mark.line + 1), QString::number(error.mark.column + 1),
                                 QString::fromStdString(error.msg)));
    }
}

Result<void> mergeSection(QMap<QString, Kubeconfig::Entry> &entries, const QJsonObject &root, const QString &kind,
                          const QString &path)
{
    const QJsonValue section = root[kind + u's'];
    if (section.isObject() || section.isString())
        return badInput(Tr::tr("In %1, “%2s” must be a list: start each entry with “- name:”.").arg(path, kind));
    QSet<QString> names;
    for (const auto &item : section.toArray()) {
        const QString name = item["name"_L1].toString();
        if (names.contains(name))
            return badInput(Tr::tr("%1 defines the %2 “%3” twice. Remove or rename one.").arg(path, kind, name));
        names.insert(name);
        if (!entries.contains(name))
            entries.insert(name, {item[kind].toObject(), path});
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
        config.currentContext = root->value("current-context"_L1).toString();
    return mergeSection(config.clusters, *root, u"cluster"_s, path)
        .and_then([&] { return mergeSection(config.users, *root, u"user"_s, path); })
        .and_then([&] { return mergeSection(config.contexts, *root, u"context"_s, path); });
}

QStringList usualFiles()
{
    const QString listed = qEnvironmentVariable("KUBECONFIG");
    QStringList paths = listed.isEmpty() ? QStringList{QDir::home().filePath(u".kube/config"_s)}
                                         : listed.split(QDir::listSeparator(), Qt::SkipEmptyParts);
    paths.removeDuplicates();
    paths.removeIf([](const QString &path) { return !QFile::exists(path); });
    return paths;
}

} // namespace

Result<Kubeconfig> Kubeconfig::load(const QString &explicitFile)
{
    Kubeconfig config;
    for (const QString &path : explicitFile.isEmpty() ? usualFiles() : QStringList{explicitFile}) {
        if (const Result<void> merged = merge(config, QFileInfo(path).absoluteFilePath()); !merged)
            return failure(merged.error());
    }
    return config;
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
