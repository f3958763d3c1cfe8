#include "k8s/boards/makeway.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/forward/viewerrepair.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/facts.h"
#include "k8s/submit/scheduling.h"
#include "k8s/submit/steps.h"
#include "k8s/volumes/claimusers.h"

namespace gpuperch::k8s {
namespace {

QStringList claimsWantedBy(const QJsonObject &job)
{
    QStringList claims;
    for (const QJsonObject &pod : podTemplatesOf(job)) {
        for (const QJsonObject &volume : objectsAt(pod, "spec.volumes"))
            claims.append(textAt(volume, "persistentVolumeClaim.claimName"));
    }
    claims.removeAll(QString());
    return claims;
}

/// The names of the jobs whose viewers are all that ties one of `job`'s claims to a node.
QStringList jobsInTheWay(const QJsonObject &job, const QList<QJsonObject> &claims, const QList<QJsonObject> &pods)
{
    QStringList names;
    for (const QJsonObject &claim : claims) {
        const AccessMode access = accessModeIn(valueAt(claim, "spec.accessModes").toVariant().toStringList());
        if (!claimsWantedBy(job).contains(nameIn(claim)) || access == AccessMode::ManyNodes
            || access == AccessMode::ManyReaders)
            continue;
        QList<QJsonObject> users = podsUsing(nameIn(claim), pods);
        // The new job's own pods may have been given a node already.
        users.removeIf([&job](const QJsonObject &pod) {
            return !isRunning(pod) || labelOf(pod, label::viewerOf) == nameIn(job)
                   || labelOf(pod, "app.kubernetes.io/name"_L1) == nameIn(job)
                   || labelOf(pod, "job-name"_L1) == nameIn(job);
        });
        QStringList served;
        std::ranges::transform(users, std::back_inserter(served),
                               [](const QJsonObject &pod) { return labelOf(pod, label::viewerOf); });
        if (!served.contains(QString()))
            names += served;
    }
    names.removeDuplicates();
    return names;
}

void moveAside(ApiClient &client, const JobRef &served, const ViewerRecord &viewer, const QJsonObject &job,
               QObject *owner, const Callback<QString> &done)
{
    const QString path = viewerPath(served, viewer);
    const auto saying = [done](const QString &note) {
        return [done, note](const Result<Reply> &reply) { done(reply.map([&note](const Reply &) { return note; })); };
    };
    const QString stopped =
        Tr::tr("The TensorBoard of %1 was stopped, since this job needs its claim. Connect starts it again.")
            .arg(served.name);
    if (viewer.isJob) {
        // It ends as if by itself, so that anybody who is reading it brings it back.
        client.mergePatch(path, {{u"spec"_s, QJsonObject{{u"activeDeadlineSeconds"_s, 1}}}}, owner, saying(stopped));
    } else if (viewer.sharedPrefix.isEmpty()) {
        client.remove(path, viewer.uid, owner, saying(stopped));
    } else {
        QJsonObject podSpec;
        setAt(podSpec, "affinity.nodeAffinity", QJsonValue());
        requireNeighbour(podSpec, trainerLabels(job));
        QJsonObject patch;
        setAt(patch, "spec.template.spec", podSpec);
        client.mergePatch(path, patch, owner,
                          saying(Tr::tr("The shared TensorBoard of %1 uses the same claim, so it follows this job "
                                        "to its node, and is back when this job starts.")
                                     .arg(served.name)));
    }
}

} // namespace

void makeWayFor(ApiClient &client, const QJsonObject &job, QObject *owner,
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
        auto *steps = new Steps;
        steps->setParent(owner);
        const auto notes = std::make_shared<QStringList>();
        for (const QString &name :
             jobsInTheWay(job, objectsAt(objectIn(replies[0]), "items"), objectsAt(objectIn(replies[1]), "items"))) {
            steps->add([=, &client](const Callback<void> &next) {
                const JobRef served{nameSpace, name};
                fetchViewers(client, served, steps, [=, &client](const Result<std::vector<ViewerRecord>> &viewers) {
                    if (!viewers || viewers->empty()) {
                        next({});
                        return;
                    }
                    moveAside(client, served, viewers->front(), job, steps, [=](const Result<QString> &note) {
                        if (note)
                            notes->append(*note);
                        next({});
                    });
                });
            });
        }
        steps->run([=](const Result<void> &) {
            steps->deleteLater();
            done(*notes);
        });
    });
}

} // namespace gpuperch::k8s
