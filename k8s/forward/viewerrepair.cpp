#include "k8s/forward/viewerrepair.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/forward/destination.h"
#include "k8s/jobs/kubejobs.h"
#include "k8s/labels.h"
#include "k8s/submit/bucketlogs.h"
#include "k8s/submit/facts.h"
#include "k8s/submit/refusal.h"

#include <Qt>

namespace gpuperch::k8s {
namespace {

// Touches no more than it must, so that an admin's changes to the viewer, such as a higher limit, stay.
QJsonObject patchToward(const QJsonObject &viewer, const ViewerRepair &repair)
{
    QJsonObject patch;
    // In a merge patch, null removes what is there.
    const auto take = [&](const char *path) {
        setAt(patch, path, onlyIf(!valueAt(viewer, path).isUndefined(), valueAt(viewer, path)));
    };
    take("metadata.annotations");
    take("spec.replicas");
    take("spec.template.spec.affinity.podAffinity");
    take("spec.template.spec.affinity.nodeAffinity");
    mergeAt(patch, "metadata.annotations", bucketAnnotations(bucketAccessOf(viewer)));

    const ViewerRecord &old = *repair.existing;
    if (repair.sharedPrefix)
        mergeAt(patch, "metadata.annotations", {{annotation::sharedUrl, QJsonValue()}});
    if (repair.sharedPrefix || old.logDir != annotationOf(viewer, annotation::logDir)
        || old.bucket != bucketAccessOf(viewer)) {
        take("spec.template.spec.containers");
        take("spec.template.spec.volumes");
    }
    if (repair.restarts)
        mergeAt(
            patch, "spec.template.metadata.annotations",
            {{u"kubectl.kubernetes.io/restartedAt"_s, QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs)}});
    return patch;
}

/// One repair's chain of requests; copied from step to step.
struct Repairer
{
    ApiClient *client;
    ViewerRepair repair;
    QObject *owner;
    Callback<Reply> done;
    QJsonObject job;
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
        if (repair.placement.kind != ViewerPlacement::Anywhere || logs.claimName().isEmpty())
            chooseImage();
        else
            client->get(resource::claims.path(repair.job.nameSpace, logs.claimName()), owner,
                        std::bind_front(&Repairer::takeClaim, *this));
    }

    // As its first consumer, the viewer could tie the claim to a node where no job can use it.
    void takeClaim(const Result<Reply> &reply) const
    {
        if (!reply || reply->json().value("status"_L1)["phase"_L1] == "Bound"_L1)
            chooseImage();
        else
            done(failure({Error::Refused,
                          Tr::tr("The job has not run, so there are no logs in the claim %1.").arg(logs.claimName())}));
    }

    void chooseImage() const
    {
        if (const QString image = annotationOf(job, annotation::boardImage); !image.isEmpty()) {
            apply(image);
            return;
        }
        fetchSiteDefaults(*client, repair.job.nameSpace, owner, [self = *this](const Result<SiteDefaults> &site) {
            if (site)
                self.apply(site->boardImage);
            else
                self.done(failure(site.error()));
        });
    }

    void apply(const QString &image) const
    {
        QJsonObject viewer = viewerFor(job, logs, image, repair.placement);
        if (const QString prefix = repair.sharedPrefix.value_or(repair.existing.value_or(ViewerRecord()).sharedPrefix);
            !prefix.isEmpty())
            makePublic(viewer, prefix);
        const auto report = [viewer, done = done](const Result<Reply> &reply) {
            done(reply ? reply : failure(explainRefusal(viewer, reply.error())));
        };
        if (repair.existing) {
            client->mergePatch(resource::deployments.path(repair.job.nameSpace, viewerName(repair.job.name)),
                               patchToward(viewer, repair), owner, report);
        } else {
            client->post(resource::deployments.path(repair.job.nameSpace), viewer, owner, report);
        }
    }
};

} // namespace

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
        const QStringList paths{job.podCollections().last(),
                                resource::deployments.named(job.row.nameSpace, viewerName(job.row.name))};
        client.getAll(paths, owner, [=, &client](const QList<Result<Reply>> &replies) {
            if (const auto failed = std::ranges::find(replies, false, &Result<Reply>::has_value);
                failed != replies.end()) {
                done(*failed);
                return;
            }
            const std::vector<PodRecord> pods = decodeList<PodRecord>(replies[0]->body);
            Surroundings now{job};
            for (const PodRecord &pod : pods) {
                if (pod.belongsTo(job))
                    now.jobPods.push_back(&pod);
            }
            ViewerRepair informed = repair;
            informed.placement = placementFor(now);
            for (const ViewerRecord &viewer : decodeList<ViewerRecord>(replies[1]->body)) {
                if (viewer.ownerUid == job.uid)
                    informed.existing = viewer;
            }
            Repairer{&client, informed, owner, done}.takeJob(object);
        });
    });
}

} // namespace gpuperch::k8s
