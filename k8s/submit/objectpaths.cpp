#include "k8s/submit/objectpaths.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "models/submit/inputrules.h"
#include "models/text.h"

namespace gpuperch::k8s {
namespace {

QString kindKey(const QString &apiVersion, const QString &kind)
{
    return apiVersion + u' ' + kind;
}

QString kindKey(const QJsonObject &object)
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

void ObjectPaths::discover(ApiClient &client, const QJsonObject &object, QObject *owner, const Callback<void> &done)
{
    if (m_kinds.contains(kindKey(object))) {
        done({});
        return;
    }
    const QString apiVersion = textAt(object, "apiVersion");
    client.get(discoveryPath(apiVersion), owner, [=, this](const Result<Reply> &reply) {
        for (const QJsonObject &served : objectsAt(objectIn(reply), "resources")) {
            if (const QString plural = textAt(served, "name"); isObjectName(plural))
                m_kinds.insert(kindKey(apiVersion, kindIn(served)),
                               {plural.toLatin1(), served["namespaced"_L1].toBool()});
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

QString ObjectPaths::of(const QJsonObject &object) const
{
    return pathOf(object, nameIn(object));
}

QString ObjectPaths::toCreate(const QJsonObject &object) const
{
    return withQuery(pathOf(object, {}), "fieldValidation", u"Strict"_s);
}

QString ObjectPaths::pathOf(const QJsonObject &object, const QString &name) const
{
    const Kind kind = m_kinds.value(kindKey(object));
    const QByteArray apiVersion = textAt(object, "apiVersion").toLatin1();
    return Resource{"", apiVersion.constData(), kind.plural.constData()}.path(
        kind.isNamespaced ? textAt(object, "metadata.namespace") : QString(), name);
}

} // namespace gpuperch::k8s
