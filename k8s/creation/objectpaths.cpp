#include "k8s/creation/objectpaths.h"

#include "base/text.h"
#include "k8s/api/apireader.h"
#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"
#include "models/domain/names.h"

namespace gpuperch::k8s {
namespace {

QString kindKey(const QString &apiVersion, const QString &kind)
{
    return apiVersion + u' ' + kind;
}

QString kindKey(const Json &object)
{
    return kindKey(textAt(object, "apiVersion"), kindIn(object));
}

} // namespace

ObjectPaths::ObjectPaths()
{
    for (const Resource &kind : {resource::jobs, resource::pods, resource::deployments, resource::claims,
                                 resource::services, resource::secrets})
        m_kinds.insert(kindKey(QLatin1StringView(kind.apiVersion), QLatin1StringView(kind.kind)), {kind.plural});
}

void ObjectPaths::discover(ApiReader &reader, const Json &object, QObject *owner, const Callback<void> &done)
{
    if (m_kinds.contains(kindKey(object))) {
        done({});
        return;
    }
    const QString apiVersion = textAt(object, "apiVersion");
    reader.get(discoveryPath(apiVersion), owner, [=, this](const Result<Reply> &reply) {
        for (const Json &served : objectsAt(objectIn(reply), "resources")) {
            if (const QString plural = textAt(served, "name"); isObjectName(plural))
                m_kinds.insert(kindKey(apiVersion, kindIn(served)),
                               {plural.toLatin1(), asBool(valueAt(served, "namespaced"))});
        }
        if (m_kinds.contains(kindKey(object)))
            done({});
        else if (!reply && reply.error().httpStatus != 404)
            done(failure(reply.error()));
        else
            done(failure(
                {Error::Refused,
                 Tr::tr("This cluster has no kind %1 in %2. Check the spelling, or have its operator installed.")
                     .arg(kindIn(object), apiVersion)}));
    });
}

QString ObjectPaths::of(const Json &object) const
{
    return pathOf(object, nameIn(object));
}

QString ObjectPaths::toCreate(const Json &object) const
{
    return withQuery(pathOf(object, {}), "fieldValidation", u"Strict"_s);
}

QString ObjectPaths::pathOf(const Json &object, const QString &name) const
{
    const Kind kind = m_kinds.value(kindKey(object));
    const QByteArray apiVersion = textAt(object, "apiVersion").toLatin1();
    return Resource{"", apiVersion.constData(), kind.plural.constData()}.path(
        kind.isNamespaced ? textAt(object, "metadata.namespace") : QString(), name);
}

} // namespace gpuperch::k8s
