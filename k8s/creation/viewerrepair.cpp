#include "k8s/creation/viewerrepair.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/creation/factgathering.h"
#include "k8s/creation/refusal.h"
#include "k8s/creation/submission.h"
#include "k8s/manifests/bucketlogs.h"
#include "k8s/manifests/claimusers.h"
#include "k8s/manifests/facts.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/rows/destination.h"

#include <QUuid>
#include <Qt>

namespace gpuperch::k8s {
namespace {

// Touches no more than it must, so that an admin's changes to the viewer, such as a higher limit, stay.
Json patchToward(const Json &viewer, const ViewerRepair &repair)
{
    Json patch = Json::object();
    // In a merge patch, null removes what is there.
    const auto take = [&](const char *path) { setInPatch(patch, path, valueAt(viewer, path)); };
    take("metadata.annotations");
    take("spec.replicas");
    take("spec.template.metadata.annotations");
    take("spec.template.spec.affinity.podAffinity");
    take("spec.template.spec.affinity.nodeAffinity");
    mergeAt(patch, "metadata.annotations", bucketAnnotations(bucketAccessOf(viewer)));

    const ViewerRecord &old = *repair.existing;
    if (repair.sharedPrefix)
        mergeAt(patch, "metadata.annotations", {{annotation::sharedUrl, Json()}});
    if (repair.sharedPrefix || old.logDir != annotationOf(viewer, annotation::logDir)
        || old.bucket != bucketAccessOf(viewer)) {
        take("spec.template.spec.containers");
        take("spec.template.spec.volumes");
    }
    if (repair.restarts)
        mergeAt(patch, "spec.template.metadata.annotations",
                {{"kubectl.kubernetes.io/restartedAt", QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs)}});
    return patch;
}

/// One repair's chain of requests; copied from step to step.
struct Repairer
{
    ApiClient *client;
    ViewerRepair repair;
    QObject *owner;
    Callback<Reply> done;
    Json job = Json::object();
    LogMount logs;

    void takeJob(const Result<Reply> &reply)
    {
        job = reply.value_or(Reply()).json();
        const Result<LogMount> mount =
            reply.and_then([this](const Reply &) { return logMountOf(job, annotationOf(job, annotation::logDir)); });
        if (!mount) {
            done(failure(mount.error()));
            return;
        }
        logs = *mount;
        if (repair.placement.kind == ViewerPlacement::BesideTrainer || logs.claimName().isEmpty())
            fetchFacts();
        else
            client->getAll({resource::claims.path(repair.job.nameSpace, logs.claimName()),
                            resource::pods.labelled(repair.job.nameSpace, u'!' + label::viewerOf)},
                           owner, std::bind_front(&Repairer::takeClaim, *this));
    }

    void takeClaim(const QList<Result<Reply>> &replies)
    {
        const Json claim = objectIn(replies[0]);
        const Result<QString> holder =
            nodeHolding({logs.claimName(), accessModeIn(asTexts(valueAt(claim, "spec.accessModes")))},
                        objectsAt(objectIn(replies[1]), "items"));
        // As its first consumer, the viewer could tie the claim to a node where no job can use it.
        if (replies[0] && textAt(claim, "status.phase") != u"Bound") {
            done(failure({Error::Refused,
                          Tr::tr("The job has not run, so there are no logs in the claim %1.").arg(logs.claimName())}));
            return;
        }
        if (holder && !holder->isEmpty())
            repair.placement = {ViewerPlacement::BesideHolder, *holder};
        fetchFacts();
    }

    void fetchFacts() const
    {
        gatherFacts(*client, repair.job.nameSpace, owner, [self = *this](const Result<ClusterFacts> &facts) {
            if (facts)
                self.apply(*facts);
            else
                self.done(failure(facts.error()));
        });
    }

    void apply(const ClusterFacts &facts) const
    {
        const SiteDefaults &site = facts.site;
        const QString image = annotationOf(job, annotation::boardImage);
        const ViewerSetup setup{image.isEmpty() ? site.boardImage : image,
                                repair.placement,
                                viewerIdleTime(site),
                                asBool(valueAt(job, "spec.suspend")),
                                u'-' + QUuid::createUuid().toString(QUuid::Id128).first(5),
                                facts};
        const QString prefix = repair.sharedPrefix.value_or(repair.existing.value_or(ViewerRecord()).sharedPrefix);
        if (!prefix.isEmpty()) {
            share(sharedViewerFor(job, logs, setup, prefix));
            return;
        }
        const Json viewer = viewerFor(job, logs, setup);
        // A Job's pod cannot be changed, so a new Job takes its name.
        if (repair.existing && repair.existing->isJob)
            removeOld([self = *this, viewer](const Result<Reply> &removed) {
                removed ? self.create(viewer) : self.done(removed);
            });
        else
            create(viewer);
    }

    void create(const Json &viewer) const
    {
        new Submission(*client, {{viewer}}, Submitter::Mode::Create, owner,
                       [self = *this](const Result<SubmitResult> &receipt) {
                           if (receipt && self.repair.existing && !self.repair.existing->isJob)
                               self.removeOld(self.done);
                           else
                               self.done(receipt.map([](const SubmitResult &) { return Reply(); }));
                       });
    }

    void share(const Json &viewer) const
    {
        const auto report = [viewer, self = *this](const Result<Reply> &reply) {
            if (reply && self.repair.existing && self.repair.existing->isJob)
                self.removeOld([done = self.done, reply](const Result<Reply> &) { done(reply); });
            else
                self.done(reply ? reply : failure(explainRefusal(viewer, reply.error())));
        };
        if (repair.existing && !repair.existing->isJob)
            client->mergePatch(viewerPath(repair.job, *repair.existing), patchToward(viewer, repair), owner, report);
        else
            client->post(resource::deployments.path(repair.job.nameSpace), viewer, owner, report);
    }

    void removeOld(const Callback<Reply> &then) const
    {
        client->remove(viewerPath(repair.job, *repair.existing), repair.existing->uid, owner,
                       [then](const Result<Reply> &reply) {
                           then(reply || reply.error().kind == Error::NotFound ? Result<Reply>() : reply);
                       });
    }
};

} // namespace

QStringList viewerCollections(const JobRef &job)
{
    return {resource::deployments.named(job.nameSpace, viewerName(job.name)),
            resource::jobs.named(job.nameSpace, viewerJobName(job.name))};
}

void fetchViewers(ApiClient &client, const JobRef &job, QObject *owner, const Callback<std::vector<ViewerRecord>> &done)
{
    client.getAll(viewerCollections(job), owner, [done](const QList<Result<Reply>> &replies) {
        std::vector<ViewerRecord> viewers;
        for (const Result<Reply> &reply : replies) {
            // Somebody who may not read Deployments cannot have shared it.
            if (!reply && reply.error().kind != Error::Forbidden) {
                done(failure(reply.error()));
                return;
            }
            std::ranges::copy(decodeList<ViewerRecord>(reply.value_or(Reply()).body), std::back_inserter(viewers));
        }
        done(viewers);
    });
}

const ViewerRecord *viewerAmong(const std::vector<ViewerRecord> &viewers, const QString &jobUid)
{
    const auto rank = [](const ViewerRecord &viewer) {
        return std::pair(!viewer.sharedPrefix.isEmpty(), viewer.isJob);
    };
    const ViewerRecord *best = nullptr;
    for (const ViewerRecord &viewer : viewers) {
        if (viewer.ownerUid == jobUid && (!best || rank(viewer) > rank(*best)))
            best = &viewer;
    }
    return best;
}

QString viewerPath(const JobRef &job, const ViewerRecord &viewer)
{
    return viewer.isJob ? resource::jobs.path(job.nameSpace, viewerJobName(job.name))
                        : resource::deployments.path(job.nameSpace, viewerName(job.name));
}

void stopServer(ApiClient &client, const QString &path, bool isJob, bool isQueued, QObject *owner,
                const Callback<Reply> &done)
{
    // Kueue would resume a Job that it has admitted.
    if (isQueued)
        client.remove(path, {}, owner, done);
    else
        client.mergePatch(path, {{u"spec"_s, isJob ? Json{{"suspend", true}} : Json{{"replicas", 0}}}}, owner, done);
}

void repairViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done)
{
    fetchJob(client, repair.job, owner, std::bind_front(&Repairer::takeJob, Repairer{&client, repair, owner, done}));
}

void reviseViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<Reply> &done)
{
    fetchJob(client, repair.job, owner, [=, &client](const Result<Reply> &object) {
        const auto job = decodeOne<JobRecord>(object.value_or(Reply()).body);
        if (!object || !job.usesViewer()) {
            const QString refusal =
                job.row.hasBoard ? Tr::tr("This TensorBoard runs in the pod of %1 itself, which cannot be changed.")
                                 : Tr::tr("The job %1 has no TensorBoard. Give it a logs directory to get one.");
            done(failure(object ? Error{Error::Refused, refusal.arg(job.row.name)} : object.error()));
            return;
        }
        fetchViewers(client, repair.job, owner, [=, &client](const Result<std::vector<ViewerRecord>> &viewers) {
            client.get(job.podCollections().last(), owner, [=, &client](const Result<Reply> &list) {
                if (!viewers || !list) {
                    done(failure(list ? viewers.error() : list.error()));
                    return;
                }
                const std::vector<PodRecord> pods = decodeList<PodRecord>(list->body);
                JobSnapshot now{job};
                for (const PodRecord &pod : pods) {
                    if (pod.belongsTo(job))
                        now.jobPods.push_back(&pod);
                }
                ViewerRepair informed = repair;
                informed.placement = placementFor(now);
                if (const ViewerRecord *viewer = viewerAmong(*viewers, job.uid))
                    informed.existing = *viewer;
                Repairer{&client, informed, owner, done}.takeJob(object);
            });
        });
    });
}

} // namespace gpuperch::k8s
