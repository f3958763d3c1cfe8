#include "k8s/forward/viewerrepair.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/labels.h"
#include "k8s/submit/facts.h"
#include "k8s/submit/refusal.h"

namespace gpuperch::k8s {
namespace {

// Touches no more than it must, so that an admin's changes to the viewer, such as a higher limit, stay.
QJsonObject patchToward(const QJsonObject &viewer, bool logsMoved)
{
    const QJsonValue wanted = viewer["spec"_L1]["template"_L1]["spec"_L1];
    // In a merge patch, null removes what is there.
    const auto orNull = [](const QJsonValue &value) { return value.isUndefined() ? QJsonValue() : value; };
    QJsonObject podSpec{
        {u"affinity"_s, QJsonObject{{u"podAffinity"_s, orNull(wanted["affinity"_L1]["podAffinity"_L1])},
                                    {u"nodeAffinity"_s, orNull(wanted["affinity"_L1]["nodeAffinity"_L1])}}}};
    if (logsMoved) {
        podSpec["containers"_L1] = wanted["containers"_L1];
        podSpec["volumes"_L1] = wanted["volumes"_L1];
    }
    return {{u"metadata"_s, QJsonObject{{u"annotations"_s, viewer["metadata"_L1]["annotations"_L1]}}},
            {u"spec"_s, QJsonObject{{u"replicas"_s, 1}, {u"template"_s, QJsonObject{{u"spec"_s, podSpec}}}}}};
}

/// One repair's chain of requests; copied from step to step.
struct Repairer
{
    ApiClient *client;
    ViewerRepair repair;
    QObject *owner;
    Callback<void> done;
    QJsonObject job;
    LogMount logs;

    void takeJob(const Result<Reply> &reply)
    {
        job = reply.value_or(Reply()).json();
        const Result<LogMount> mount =
            reply.and_then([this](const Reply &) { return logMountOf(job, noted(annotation::logDir)); });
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
        if (const QString image = noted(annotation::boardImage); !image.isEmpty()) {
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
        const QJsonObject viewer = viewerFor(job, logs, image, repair.placement);
        const auto report = [viewer, done = done](const Result<Reply> &reply) {
            done(reply ? Result<void>() : failure(explainRefusal(viewer, reply.error())));
        };
        if (repair.existing) {
            client->mergePatch(resource::deployments.path(repair.job.nameSpace, viewerName(repair.job.name)),
                               patchToward(viewer, repair.existing->logDir != logs.logDir), owner, report);
        } else {
            client->post(resource::deployments.path(repair.job.nameSpace), viewer, owner, report);
        }
    }

    [[nodiscard]] QString noted(QLatin1StringView key) const
    {
        return job["metadata"_L1]["annotations"_L1][key].toString();
    }
};

} // namespace

void repairViewer(ApiClient &client, const ViewerRepair &repair, QObject *owner, const Callback<void> &done)
{
    client.get(resource::jobs.path(repair.job.nameSpace, repair.job.name), owner,
               std::bind_front(&Repairer::takeJob, Repairer{&client, repair, owner, done}));
}

} // namespace gpuperch::k8s
