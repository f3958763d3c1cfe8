#pragma once

#include <QJsonArray>
#include <QJsonObject>

// Reading and building API objects. A `path` is a chain of keys, such as "spec.template.spec".

namespace gpuperch::k8s {

/// Leaves out what is empty, so that a preview shows only what the user chose.
[[nodiscard]] QJsonObject compact(std::initializer_list<std::pair<QString, QJsonValue>> fields);
[[nodiscard]] QJsonValue onlyIf(bool condition, const QJsonValue &value = true);

[[nodiscard]] QJsonValue valueAt(const QJsonValue &root, const char *path);
[[nodiscard]] QString textAt(const QJsonValue &root, const char *path);
[[nodiscard]] QJsonObject objectAt(const QJsonValue &root, const char *path);
[[nodiscard]] QList<QJsonObject> objectsAt(const QJsonValue &root, const char *path);

void overlay(QJsonObject &object, const QJsonObject &fields);
void setAt(QJsonObject &root, const char *path, const QJsonValue &value);
/// Adds to the object there, or does nothing if `fields` is empty. The next does likewise for an array.
void mergeAt(QJsonObject &root, const char *path, const QJsonObject &fields);
void appendAt(QJsonObject &root, const char *path, const QJsonArray &items);
[[nodiscard]] QJsonObject picked(const QJsonObject &from, std::initializer_list<QLatin1StringView> keys);

[[nodiscard]] QString kindIn(const QJsonObject &object);
[[nodiscard]] QString nameIn(const QJsonObject &object);
[[nodiscard]] QString annotationOf(const QJsonObject &object, QLatin1StringView key);
[[nodiscard]] QString labelOf(const QJsonObject &object, QLatin1StringView key);
/// The metadata that every object of gpuperch's starts from.
[[nodiscard]] QJsonObject ourMetadata(const QString &nameSpace, const QString &name);
/// Likewise, for one that goes when `owner` does. An owner that is only planned has no uid, and cannot be named yet.
[[nodiscard]] QJsonObject dependentMetadata(const QJsonObject &owner, const QString &name);

/// Kubernetes reads "$$" in commands and variables as "$".
[[nodiscard]] QString escapedForContainer(QString text);
[[nodiscard]] QJsonArray containerWords(const QStringList &words);
[[nodiscard]] QJsonObject variable(const QString &name, const QString &value);
[[nodiscard]] QJsonObject secretVariable(const QString &name, const QString &secret, const QString &key);

} // namespace gpuperch::k8s
