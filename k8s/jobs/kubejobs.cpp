#include "k8s/jobs/kubejobs.h"

#include "base/steps.h"
#include "k8s/cache/cache.h"
#include "k8s/creation/viewerrepair.h"
#include "k8s/jobs/jobdetails.h"
#include "k8s/jobs/jobindex.h"
#include "k8s/jobs/timeline.h"
#include "k8s/manifests/bucketlogs.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/gputime.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/domain/board.h"
#include "models/rules/input/logdir.h"

namespace gpuperch::k8s {

namespace {

Callback<Reply> outcomeFor(const JobRef &job, Callback<void> done)
{
    return [job, done = std::move(done)](const Result<Reply> &reply) {
        done(reply ? Result<void>() : failureAbout(job, reply.error()));
    };
}

template <typename T>
std::function<void(const Error &)> failing(const Callback<T> &done)
{
    return [done](const Error &error) { done(failure(error)); };
}

Result<Json> suspensionPatch(const JobRecord &job, bool isSuspended)
{
    const auto refusal = [&job](const QString &sentence) {
        return failure({Error::Refused, sentence.arg(job.row.name)});
    };
    if (job.row.progress.state >= JobState::Succeeded)
        return refusal(Tr::tr("%1 has ended. To start it afresh, run it again."));
    if (!job.kind->suspendPath)
        return refusal(Tr::tr("%1 is of a kind that cannot be suspended."));
    if (job.row.progress.reason == Reason::Incomplete)
        return failure({Error::Refused, job.row.name + ": "_L1 + job.row.progress.message});
    if (!job.whyNotSuspendable.isEmpty())
        return refusal(job.whyNotSuspendable);
    if (!job.row.canBeSuspended)
        return refusal(Tr::tr("%1 is in a Kueue queue, which alone decides when it runs."));
    const bool isTime = std::string_view(job.kind->suspendPath).starts_with("metadata.");
    Json patch = Json::object();
    setInPatch(patch, job.kind->suspendPath,
               isTime ? onlyIf(isSuspended, QDateTime::currentDateTimeUtc().toString(Qt::ISODate)) : isSuspended);
    return patch;
}

} // namespace

KubeJobs::KubeJobs(ApiClient &client, Cache &cache, QString context)
    : m_client(client), m_cache(cache), m_context(std::move(context))
{
}

void KubeJobs::withJob(const JobRef &job, QObject *owner, const std::function<void(const Error &)> &fail,
                       const std::function<void(const Reply &)> &found)
{
    fetchJob(m_client, job, owner, [=](const Result<Reply> &reply) { reply ? found(*reply) : fail(reply.error()); });
}

void KubeJobs::watch(const JobScope &scope, QObject *owner, std::function<void(const JobBatch &)> onBatch)
{
    m_cache.worker().run<JobBatch>(std::make_unique<JobIndex>(m_cache, m_context, scope), owner, std::move(onBatch));
}

void KubeJobs::describe(const JobRef &job, QObject *owner, Callback<JobDetails> done)
{
    fetchJob(m_client, job, owner, [this, done](const Result<Reply> &reply) {
        done(reply.map([this](const Reply &found) {
            JobDetails details = jobDetails(found.body);
            details.job.context = m_context;
            return details;
        }));
    });
}

void KubeJobs::diagnose(const JobRef &job, QObject *owner, Callback<Job> done)
{
    withJob(job, owner, failing(done), [=, this](const Reply &reply) {
        auto record = decodeOne<JobRecord>(reply.body);
        record.row.context = m_context;
        auto *request = new QObject(owner);
        // Somebody who may get a job but not list it has only the object to go by.
        m_cache.worker().run<JobBatch>(
            std::make_unique<JobIndex>(m_cache, m_context, JobScope{job.nameSpace}, record), request,
            [request, done, row = std::optional(jobRow(record, nullptr, {}))](const JobBatch &batch) mutable {
                if (row && !batch.changed.empty())
                    row = *batch.changed.back();
                if (!row || batch.status.state == FeedStatus::Loading)
                    return;
                request->deleteLater();
                const Job found = *std::exchange(row, std::nullopt);
                // Without an answer about its pods, the job would pass for one that has none.
                const bool isCutOff =
                    batch.status.state == FeedStatus::Unavailable && batch.status.error->kind == Error::Unreachable;
                done(isCutOff ? Result<Job>(failure(*batch.status.error)) : found);
            });
    });
}

void KubeJobs::watchEvents(const JobRef &job, QObject *owner, std::function<void(const Listing<JobEvent> &)> show)
{
    watchTimeline(m_cache, job, owner, std::move(show));
}

void KubeJobs::remove(const JobRef &job, QObject *owner, Callback<void> done)
{
    withJob(job, owner, failing(done), [=, this](const Reply &reply) {
        m_client.remove(workloadPath(reply.json()), textAt(reply.json(), "metadata.uid"), owner, outcomeFor(job, done));
    });
}

void KubeJobs::suspend(const JobRef &job, const QString &reason, QObject *owner, Callback<void> done)
{
    withJob(job, owner, failing(done), [=, this](const Reply &reply) {
        const auto record = decodeOne<JobRecord>(reply.body);
        const Result<Json> patch = suspensionPatch(record, true);
        if (!patch) {
            done(failure(patch.error()));
            return;
        }
        if (record.row.progress.state == JobState::Suspended) {
            patchWithRoles(job, reply, *patch, {}, owner, done);
            return;
        }
        diagnose(record.row.ref(), owner, [=, this](const Result<Job> &row) {
            if (!row) {
                done(failure(row.error()));
                return;
            }
            Json annotations = {{annotation::suspendedBecause, reason.isEmpty() ? Json() : Json(reason)}};
            // Somebody who may not read the pods writes no record, so that the time is known to be unknown.
            if (!row->replicas.isEmpty() || row->progress.state != JobState::Running)
                annotations[jsonKey(annotation::gpuTime)] =
                    gpuTimeRecord(reply.json(), *row, QDateTime::currentSecsSinceEpoch());
            patchWithRoles(job, reply, *patch, annotations, owner, done);
        });
    });
}

void KubeJobs::resume(const JobRef &job, QObject *owner, Callback<void> done)
{
    withJob(job, owner, failing(done), [=, this](const Reply &reply) {
        const auto record = decodeOne<JobRecord>(reply.body);
        const Result<Json> patch = suspensionPatch(record, false);
        if (!patch) {
            done(failure(patch.error()));
            return;
        }
        const bool restartsViewer = record.row.progress.state == JobState::Suspended && record.usesViewer();
        const Json annotations = {{annotation::suspendedBecause, Json()}};
        patchWithRoles(job, reply, *patch, annotations, owner, [=, this](const Result<void> &resumed) {
            // Its viewer has ended meanwhile, or has its claim on a node that the job may not get again. The job
            // runs whatever comes of that, and Connect tries again.
            if (resumed && restartsViewer)
                reviseViewer(m_client, {.job = record.row.ref(), .restarts = true}, owner,
                             [done](const Result<Reply> &) { done({}); });
            else
                done(resumed);
        });
    });
}

void KubeJobs::patchWithRoles(const JobRef &job, const Reply &object, const Json &patch, const Json &annotations,
                              QObject *owner, const Callback<void> &done)
{
    const auto record = decodeOne<JobRecord>(object.body);
    const auto patchAll = [=, this](const QStringList &roles) {
        Json own = patch;
        mergeAt(own, "metadata.annotations", annotations);
        const QString lead = workloadPath(object.json());
        forEachInTurn(
            QStringList{lead} + roles, owner,
            [=, this](const QString &path, const Callback<void> &next) {
                m_client.mergePatch(path, path == lead ? own : patch, owner, outcomeFor(job, next));
            },
            done);
    };
    if (record.role.isEmpty()) {
        patchAll({});
        return;
    }
    m_client.get(resource::jobs.labelled(job.nameSpace, label::group + u'=' + job.name), owner,
                 [=](const Result<Reply> &group) {
                     QStringList roles;
                     for (const JobRecord &part : decodeList<JobRecord>(group.value_or(Reply()).body)) {
                         if (part.leadUid == record.uid)
                             roles.append(resource::jobs.path(job.nameSpace, part.row.name));
                     }
                     group ? patchAll(roles) : done(failure(group.error()));
                 });
}

void KubeJobs::setLogDir(const JobRef &job, const QString &logDir, const BucketAccess &bucket, QObject *owner,
                         Callback<void> done)
{
    withJob(job, owner, failing(done), [=, this](const Reply &reply) {
        const QString fault = (logDirTextFault(logDir) + u' ' + bucketAccessFault(bucket)).trimmed();
        const Result<LogMount> mount = fault.isEmpty() ? logMountOf(reply.json(), logDir) : badInput(fault);
        if (!mount) {
            done(failure({Error::BadInput, mount.error().message, {}, 0, Field::LogDir}));
            return;
        }
        // The annotation is all that changes here: whoever is connected sees it, and brings the viewer into line.
        Json annotations = bucketAnnotations(isBucketUrl(logDir) ? bucket : BucketAccess());
        annotations[jsonKey(annotation::logDir)] = mount->logDir;
        annotations[jsonKey(annotation::format)] = annotation::currentFormat;
        m_client.mergePatch(workloadPath(reply.json()), {{u"metadata"_s, Json{{"annotations", annotations}}}}, owner,
                            outcomeFor(job, done));
    });
}

} // namespace gpuperch::k8s
