#include "k8s/api/objects.h"

#include "k8s/labels.h"

namespace gpuperch::k8s {
namespace {

QStringList keysIn(const char *path)
{
    return QString::fromLatin1(path).split(u'.');
}

void place(QJsonObject &object, const QStringList &keys, const QJsonValue &value)
{
    if (keys.size() == 1) {
        object.insert(keys.first(), value);
        return;
    }
    QJsonObject inner = object.value(keys.first()).toObject();
    place(inner, keys.sliced(1), value);
    object.insert(keys.first(), inner);
}

} // namespace

QJsonObject compact(std::initializer_list<std::pair<QString, QJsonValue>> fields)
{
    QJsonObject object;
    for (const auto &[key, value] : fields) {
        if (!value.isNull() && value != QString() && value != QJsonArray() && value != QJsonObject())
            object.insert(key, value);
    }
    return object;
}

QJsonValue onlyIf(bool condition, const QJsonValue &value)
{
    return condition ? value : QJsonValue();
}

QJsonValue valueAt(const QJsonValue &root, const char *path)
{
    QJsonValue value = root;
    for (const QString &key : keysIn(path))
        value = value[key];
    return value;
}

QString textAt(const QJsonValue &root, const char *path)
{
    return valueAt(root, path).toString();
}

QJsonObject objectAt(const QJsonValue &root, const char *path)
{
    return valueAt(root, path).toObject();
}

QList<QJsonObject> objectsAt(const QJsonValue &root, const char *path)
{
    QList<QJsonObject> objects;
    for (const auto &item : valueAt(root, path).toArray())
        objects.append(item.toObject());
    return objects;
}

void overlay(QJsonObject &object, const QJsonObject &fields)
{
    for (auto field = fields.begin(); field != fields.end(); ++field)
        object.insert(field.key(), field.value());
}

void setAt(QJsonObject &root, const char *path, const QJsonValue &value)
{
    place(root, keysIn(path), value);
}

void mergeAt(QJsonObject &root, const char *path, const QJsonObject &fields)
{
    if (fields.isEmpty())
        return;
    QJsonObject merged = objectAt(root, path);
    overlay(merged, fields);
    setAt(root, path, merged);
}

void appendAt(QJsonObject &root, const char *path, const QJsonArray &items)
{
    if (items.isEmpty())
        return;
    QJsonArray joined = valueAt(root, path).toArray();
    std::ranges::copy(items, std::back_inserter(joined));
    setAt(root, path, joined);
}

QJsonObject picked(const QJsonObject &from, std::initializer_list<QLatin1StringView> keys)
{
    QJsonObject object;
    for (const QLatin1StringView key : keys)
        object.insert(key, from[key]);
    return object;
}

QString kindIn(const QJsonObject &object)
{
    return textAt(object, "kind");
}

QString nameIn(const QJsonObject &object)
{
    return textAt(object, "metadata.name");
}

QString annotationOf(const QJsonObject &object, QLatin1StringView key)
{
    return valueAt(object, "metadata.annotations")[key].toString();
}

QString labelOf(const QJsonObject &object, QLatin1StringView key)
{
    return valueAt(object, "metadata.labels")[key].toString();
}

QJsonObject ourMetadata(const QString &nameSpace, const QString &name)
{
    return {{u"name"_s, name},
            {u"namespace"_s, nameSpace},
            {u"labels"_s, QJsonObject{{u"app.kubernetes.io/managed-by"_s, u"gpuperch"_s}}},
            {u"annotations"_s, QJsonObject{{annotation::format, annotation::currentFormat}}}};
}

QJsonObject dependentMetadata(const QJsonObject &owner, const QString &name)
{
    QJsonObject metadata = ourMetadata(textAt(owner, "metadata.namespace"), name);
    if (const QString uid = textAt(owner, "metadata.uid"); !uid.isEmpty()) {
        QJsonObject reference = picked(owner, {"apiVersion"_L1, "kind"_L1});
        reference["name"_L1] = nameIn(owner);
        reference["uid"_L1] = uid;
        metadata["ownerReferences"_L1] = QJsonArray{reference};
    }
    return metadata;
}

QString escapedForContainer(QString text)
{
    return text.replace("$$"_L1, "$$$$"_L1);
}

QJsonArray containerWords(const QStringList &words)
{
    QJsonArray escaped;
    std::ranges::transform(words, std::back_inserter(escaped), escapedForContainer);
    return escaped;
}

QJsonObject variable(const QString &name, const QString &value)
{
    return {{u"name"_s, name}, {u"value"_s, escapedForContainer(value)}};
}

QJsonObject secretVariable(const QString &name, const QString &secret, const QString &key)
{
    QJsonObject object{{u"name"_s, name}};
    mergeAt(object, "valueFrom.secretKeyRef", {{u"name"_s, secret}, {u"key"_s, key}});
    return object;
}

} // namespace gpuperch::k8s
