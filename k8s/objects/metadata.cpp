#include "k8s/objects/metadata.h"

#include "k8s/objects/labels.h"

namespace gpuperch::k8s {

QString kindIn(const Json &object)
{
    return textAt(object, "kind");
}

QString nameIn(const Json &object)
{
    return textAt(object, "metadata.name");
}

QString annotationOf(const Json &object, QLatin1StringView key)
{
    return asText(memberOf(valueAt(object, "metadata.annotations"), key));
}

QString labelOf(const Json &object, QLatin1StringView key)
{
    return asText(memberOf(valueAt(object, "metadata.labels"), key));
}

Json ourMetadata(const QString &nameSpace, const QString &name)
{
    return {{u"name"_s, name},
            {u"namespace"_s, nameSpace},
            {u"labels"_s, Json{{"app.kubernetes.io/managed-by", u"gpuperch"_s}}},
            {u"annotations"_s, Json{{annotation::format, annotation::currentFormat}}}};
}

bool isMadeByGpuperch(const Json &object)
{
    return labelOf(object, "app.kubernetes.io/managed-by"_L1) == u"gpuperch";
}

Json dependentMetadata(const Json &owner, const QString &name)
{
    Json metadata = ourMetadata(textAt(owner, "metadata.namespace"), name);
    if (const QString uid = textAt(owner, "metadata.uid"); !uid.isEmpty()) {
        Json reference = picked(owner, {"apiVersion", "kind"});
        reference["name"] = nameIn(owner);
        reference["uid"] = uid;
        metadata["ownerReferences"] = JsonArray{reference};
    }
    return metadata;
}

QString escapedForContainer(QString text)
{
    return text.replace("$$"_L1, "$$$$"_L1);
}

JsonArray containerWords(const QStringList &words)
{
    JsonArray escaped;
    std::ranges::transform(words, std::back_inserter(escaped), escapedForContainer);
    return escaped;
}

Json variable(const QString &name, const QString &value)
{
    return {{u"name"_s, name}, {u"value"_s, escapedForContainer(value)}};
}

Json secretVariable(const QString &name, const QString &secret, const QString &key)
{
    Json object{{"name", name}};
    mergeAt(object, "valueFrom.secretKeyRef", {{"name", secret}, {"key", key}});
    return object;
}

} // namespace gpuperch::k8s
