#include "k8s/queues/queuekinds.h"

#include "base/json.h"
#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/queuerecords.h"

namespace gpuperch::k8s {

namespace {

// The server lists the preferred version first.
QStringList queueDiscoveryPaths(const Json &groupList)
{
    QStringList paths;
    for (const Json &group : objectsAt(groupList, "groups")) {
        if (const QString name = textAt(group, "name"); name != kueueGroup && name != kaiGroup && name != volcanoGroup)
            continue;
        for (const Json &version : objectsAt(group, "versions"))
            paths.append(discoveryPath(textAt(version, "groupVersion")));
    }
    return paths;
}

Result<QueueKinds> queueKindsIn(const QList<Result<Reply>> &resourceLists)
{
    QueueKinds kinds;
    for (const Result<Reply> &reply : resourceLists) {
        if (!reply && reply.error().kind != Error::NotFound)
            return failure(reply.error());
        const Json list = objectIn(reply);
        const QString version = textAt(list, "groupVersion");
        for (const Json &resource : objectsAt(list, "resources")) {
            const QString key = version.section(u'/', 0, 0) + u'/' + textAt(resource, "name");
            if (!kinds.versions.contains(key))
                kinds.versions.insert(key, version.toLatin1());
        }
    }
    return kinds;
}

} // namespace

QString QueueKinds::path(QLatin1StringView group, const char *plural, const QString &nameSpace,
                         const QString &name) const
{
    const QByteArray version = versions.value(QString(group) + u'/' + QLatin1StringView(plural));
    return version.isEmpty() ? QString() : Resource{"", version.constData(), plural}.path(nameSpace, name);
}

void discoverQueueKinds(ApiReader &reader, QObject *owner, const Callback<QueueKinds> &done)
{
    reader.get(u"/apis"_s, owner, [=, &reader](const Result<Reply> &groups) {
        const QStringList paths = queueDiscoveryPaths(objectIn(groups));
        if (!groups && groups.error().kind != Error::Forbidden)
            done(failure(groups.error()));
        else if (paths.isEmpty())
            done(QueueKinds());
        else
            reader.getAll(paths, owner, [done](const QList<Result<Reply>> &lists) { done(queueKindsIn(lists)); });
    });
}

} // namespace gpuperch::k8s
