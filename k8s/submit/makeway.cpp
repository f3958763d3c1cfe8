#include "k8s/submit/makeway.h"

#include "base/steps.h"
#include "k8s/api/resource.h"
#include "k8s/creation/viewerrepair.h"
#include "k8s/manifests/claimusers.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"

namespace gpuperch::k8s {
namespace {

QStringList claimsWantedBy(const Json &job)
{
    QStringList claims;
    for (const Json &pod : podTemplatesOf(job)) {
        for (const Json &volume : objectsAt(pod, "spec.volumes"))
            claims.append(textAt(volume, "persistentVolumeClaim.claimName"));
    }
    claims.removeAll(QString());
    return claims;
}

/// The names of the jobs whose viewers are all that ties one of `job`'s claims to a node.
QStringList jobsInTheWay(const Json &job, const QList<Json> &claims, const QList<Json> &pods)
{
    QStringList names;
    for (const Json &claim : claims) {
        const AccessMode access = accessModeIn(asTexts(valueAt(claim, "spec.accessModes")));
        if (!claimsWantedBy(job).contains(nameIn(claim)) || access == AccessMode::ManyNodes
            || access == AccessMode::ManyReaders)
            continue;
        QList<Json> users = podsUsing(nameIn(claim), pods);
        // The new job's own pods may have been given a node already.
        users.removeIf([&job](const Json &pod) {
            return !isRunning(pod) || labelOf(pod, label::viewerOf) == nameIn(job)
                   || labelOf(pod, "app.kubernetes.io/name"_L1) == nameIn(job)
                   || labelOf(pod, "job-name"_L1) == nameIn(job);
        });
        QStringList served;
        std::ranges::transform(users, std::back_inserter(served),
                               [](const Json &pod) { return labelOf(pod, label::viewerOf); });
        if (!served.contains(QString()))
            names += served;
    }
    names.removeDuplicates();
    return names;
}

void moveAside(ApiClient &client, const JobRef &served, const ViewerRecord &viewer, const Json &job, QObject *owner,
               const Callback<QString> &done)
{
    const QString path = viewerPath(served, viewer);
    const auto saying = [done](const QString &note) {
        return [done, note](const Result<Reply> &reply) { done(reply.map([&note](const Reply &) { return note; })); };
    };
    const QString stopped = Tr::tr("The TensorBoard of %1 was stopped, since this job needs its storage (claim). "
                                   "Connecting to it starts it again.")
                                .arg(served.name);
    if (viewer.isJob) {
        // It ends as if by itself, so that anybody who is reading it brings it back.
        client.mergePatch(path, {{u"spec"_s, Json{{"activeDeadlineSeconds", 1}}}}, owner, saying(stopped));
    } else if (viewer.sharedPrefix.isEmpty()) {
        client.remove(path, viewer.uid, owner, saying(stopped));
    } else {
        Json podSpec = Json::object();
        setInPatch(podSpec, "affinity.nodeAffinity", nullptr);
        requireNeighbour(podSpec, trainerLabels(job));
        Json patch = Json::object();
        setInPatch(patch, "spec.template.spec", podSpec);
        client.mergePatch(path, patch, owner,
                          saying(Tr::tr("The shared TensorBoard of %1 uses the same storage (claim), so it follows "
                                        "this job to its node, and is back when this job starts.")
                                     .arg(served.name)));
    }
}

} // namespace

void makeWayFor(ApiClient &client, const Json &job, QObject *owner,
                const std::function<void(const QStringList &notes)> &done)
{
    if (claimsWantedBy(job).isEmpty()) {
        done({});
        return;
    }
    const QString nameSpace = textAt(job, "metadata.namespace");
    const QStringList lists{resource::claims.path(nameSpace),
                            resource::pods.selected(nameSpace, u"status.phase!=Succeeded,status.phase!=Failed"_s)};
    client.getAll(lists, owner, [=, &client](const QList<Result<Reply>> &replies) {
        const auto notes = std::make_shared<QStringList>();
        const auto makeWay = [=, &client](const QString &name, const Callback<void> &next) {
            const JobRef served{nameSpace, name};
            fetchViewers(client, served, owner, [=, &client](const Result<std::vector<ViewerRecord>> &viewers) {
                if (!viewers || viewers->empty()) {
                    next({});
                    return;
                }
                moveAside(client, served, viewers->front(), job, owner, [=](const Result<QString> &note) {
                    if (note)
                        notes->append(*note);
                    next({});
                });
            });
        };
        forEachInTurn(
            jobsInTheWay(job, objectsAt(objectIn(replies[0]), "items"), objectsAt(objectIn(replies[1]), "items")),
            owner, makeWay, [=](const Result<void> &) { done(*notes); });
    });
}

} // namespace gpuperch::k8s
