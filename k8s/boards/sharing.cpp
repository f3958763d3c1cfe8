#include "k8s/boards/sharing.h"

#include "base/json.h"
#include "base/steps.h"
#include "k8s/api/resource.h"
#include "k8s/creation/submission.h"
#include "k8s/creation/viewerrepair.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {
namespace {

constexpr int servicePort = 80;

QString exposureName(const JobRef &job)
{
    return serviceName(viewerName(job.name));
}

QString originOf(const QString &host, int port = -1)
{
    QUrl url(u"http://"_s);
    url.setHost(host);
    url.setPort(port);
    return host.isEmpty() ? QString() : url.toString();
}

Json traefikRoute(const Resource &kind, const Json &viewer, const QString &service, const Sharing &sharing)
{
    const QString path = u"PathPrefix(`%1`)"_s.arg(sharing.prefix);
    const Json route{{"kind", u"Rule"_s},
                     {"match", sharing.host.isEmpty() ? path : u"Host(`%1`) && %2"_s.arg(sharing.host, path)},
                     {"services", JsonArray{Json{{"name", service}, {"port", servicePort}}}}};
    return kind.object(
        {{u"metadata"_s, dependentMetadata(viewer, service)}, {u"spec"_s, Json{{"routes", JsonArray{route}}}}});
}

// A namesake that somebody else made stays.
void removeExposure(ApiClient &client, const JobRef &job, QObject *owner, const Callback<void> &done)
{
    QStringList paths;
    for (const Resource &kind :
         {resource::traefikRoutes, resource::oldTraefikRoutes, resource::ingresses, resource::services})
        paths.append(kind.path(job.nameSpace, exposureName(job)));
    client.getAll(paths, owner, [=, &client](const QList<Result<Reply>> &replies) {
        QList<std::pair<QString, QString>> ours;
        for (qsizetype index = 0; index < paths.size(); ++index) {
            if (const Json object = objectIn(replies[index]); labelOf(object, label::viewerOf) == job.name)
                ours.append({paths[index], textAt(object, "metadata.uid")});
        }
        forEachInTurn(
            ours, owner,
            [&client, owner](const std::pair<QString, QString> &pathAndUid, const Callback<void> &next) {
                client.remove(pathAndUid.first, pathAndUid.second, owner,
                              [next](const Result<Reply> &reply) { next(ignoringNotFound(reply)); });
            },
            done);
    });
}

/// One sharing's chain of requests; copied from step to step.
struct Sharer
{
    ApiClient *client;
    JobRef job;
    Sharing sharing;
    QObject *owner;
    Callback<QString> done;
    QString secret; ///< What follows `sharing.prefix` in the path. Only the viewer's own command has it.
    Resource routeKind = resource::traefikRoutes;

    void chooseRouteKind(const QList<Result<Reply>> &served)
    {
        if (!served[0] && served[0].error().kind == Error::Unreachable && served[0].error().httpStatus != 404) {
            done(failure(served[0].error()));
        } else if (!served[0] && !served[1]) {
            done(failure({Error::Refused, Tr::tr("This cluster has no Traefik. Share it another way.")}));
        } else {
            routeKind = served[0] ? resource::traefikRoutes : resource::oldTraefikRoutes;
            begin();
        }
    }

    void begin() const
    {
        removeExposure(*client, job, owner, [self = *this](const Result<void> &removed) {
            if (removed)
                reviseViewer(*self.client, {.job = self.job, .sharedPrefix = self.sharing.prefix + self.secret},
                             self.owner, std::bind_front(&Sharer::expose, self));
            else
                self.done(failure(removed.error()));
        });
    }

    void expose(const Result<Reply> &viewer) const
    {
        if (!viewer) {
            done(failure(viewer.error()));
            return;
        }
        const QString name = exposureName(job);
        const QString type = sharing.way == Sharing::NodePort       ? u"NodePort"_s
                             : sharing.way == Sharing::LoadBalancer ? u"LoadBalancer"_s
                                                                    : u"ClusterIP"_s;
        const Json port{{"name", u"http"_s}, {"port", servicePort}, {"targetPort", BoardCommand().port}};
        Manifests manifests{{serviceFor(viewer->json(), name, type, {{label::viewerOf, job.name}}, {port})}};
        if (sharing.way == Sharing::Ingress)
            manifests.objects +=
                ingressFor(viewer->json(), name, {{sharing.prefix, servicePort}}, sharing.host, sharing.ingressClass);
        if (sharing.way == Sharing::Traefik)
            manifests.objects += traefikRoute(routeKind, viewer->json(), name, sharing);
        for (Json &object : manifests.objects)
            mergeAt(object, "metadata.labels", {{label::viewerOf, job.name}});
        new Submission(*client, manifests, Submitter::Mode::Create, owner,
                       std::bind_front(&Sharer::findAddress, *this));
    }

    void findAddress(const Result<SubmitResult> &receipt) const
    {
        if (!receipt) {
            // The viewer must not stay open to the cluster after a refusal.
            reviseViewer(*client, {.job = job, .sharedPrefix = QString()}, owner,
                         [done = done, receipt](const Result<Reply> &) { done(failure(receipt.error())); });
        } else if (sharing.way == Sharing::NodePort) {
            client->getAll(
                {resource::services.path(job.nameSpace, exposureName(job)), podsOfJob(job.nameSpace, job.name)}, owner,
                std::bind_front(&Sharer::takeNodePort, *this));
        } else {
            note(originOf(sharing.host));
        }
    }

    // Any node will do, and a user who may not read nodes still sees the address of the job's own.
    void takeNodePort(const QList<Result<Reply>> &replies) const
    {
        const QString node = textAt(objectsAt(objectIn(replies[1]), "items").value(0), "status.hostIP");
        const int port = asInt(valueAt(objectsAt(objectIn(replies[0]), "spec.ports").value(0), "nodePort"), -1);
        note(originOf(node.isEmpty() ? u"any-node"_s : node, port));
    }

    void note(const QString &origin) const
    {
        const QString url = origin + sharing.prefix + secret + u'/';
        Json patch = Json::object();
        mergeAt(patch, "metadata.annotations", {{annotation::sharedUrl, QString(origin + sharing.prefix + u'/')}});
        client->mergePatch(
            resource::deployments.path(job.nameSpace, viewerName(job.name)), patch, owner,
            [done = done, url](const Result<Reply> &reply) { done(reply.map([&url](const Reply &) { return url; })); });
    }
};

} // namespace

void shareViewer(ApiClient &client, const JobRef &job, const Sharing &sharing, QObject *owner,
                 const Callback<QString> &done)
{
    Sharer sharer{&client, job, sharing, owner, done};
    if (sharing.prefix.isEmpty()) {
        sharer.sharing.prefix = publicPrefixFor(job.name);
        sharer.secret = u'/' + newPathSecret();
    }
    if (sharing.way != Sharing::Traefik) {
        sharer.begin();
        return;
    }
    const QStringList versions{discoveryPath(QLatin1StringView(resource::traefikRoutes.apiVersion)),
                               discoveryPath(QLatin1StringView(resource::oldTraefikRoutes.apiVersion))};
    client.getAll(versions, owner, std::bind_front(&Sharer::chooseRouteKind, sharer));
}

void unshareViewer(ApiClient &client, const JobRef &job, QObject *owner, const Callback<void> &done)
{
    reviseViewer(client, {.job = job, .sharedPrefix = QString()}, owner, [=, &client](const Result<Reply> &viewer) {
        if (viewer)
            removeExposure(client, job, owner, done);
        else
            done(failure(viewer.error()));
    });
}

BalancerRecord BalancerRecord::decode(const JsonView &service)
{
    const JsonView metadata = service["metadata"];
    BalancerRecord record{metadata["uid"].string(),
                          {metadata["namespace"].string(), metadata["labels"].at(label::viewerOf).string()}};
    for (const JsonView &address : service["status"]["loadBalancer"]["ingress"].items())
        record.origin = originOf(address[address["ip"].exists() ? "ip" : "hostname"].string());
    return record;
}

} // namespace gpuperch::k8s
