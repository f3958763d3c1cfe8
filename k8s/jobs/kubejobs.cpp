#include "k8s/jobs/kubejobs.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/api/worker.h"
#include "k8s/jobs/jobdetails.h"
#include "k8s/jobs/jobindex.h"
#include "k8s/jobs/jobrow.h"
#include "k8s/labels.h"
#include "k8s/submit/bucketlogs.h"
#include "k8s/submit/viewer.h"
#include "models/submit/logdir.h"
#include "net/networkthread.h"

namespace gpuperch::k8s {
namespace {

QByteArray bodyOf(const Result<Reply> &reply)
{
    return reply ? reply->body : QByteArray();
}

QString pathOf(const JobRef &job)
{
    return resource::jobs.path(job.nameSpace, job.name);
}

Callback<Reply> outcomeFor(const JobRef &job, Callback<void> done)
{
    return [job, done = std::move(done)](const Result<Reply> &reply) {
        done(reply ? Result<void>() : failureAbout(job, reply.error()));
    };
}

} // namespace

KubeJobs::KubeJobs(ApiClient &client, Worker &worker, bool mayWrite)
    : m_client(client), m_worker(worker), m_mayWrite(mayWrite)
{
}

void KubeJobs::watch(const JobScope &scope, QObject *owner, std::function<void(const JobBatch &)> onBatch)
{
    m_worker.run(std::make_unique<JobIndex>(m_client, scope, m_mayWrite), owner, std::move(onBatch));
}

void KubeJobs::describe(const JobRef &job, QObject *owner, Callback<JobDetails> done)
{
    m_client.get(pathOf(job), owner, [=, this](const Result<Reply> &object) {
        if (!object) {
            done(failureAbout(job, object.error()));
            return;
        }
        QStringList lists{podsOfJobs(job.nameSpace, job.name)};
        if (const QString group = label::group + u'=' + job.name; labelOf(object->json(), label::group) == job.name)
            lists = {resource::pods.labelled(job.nameSpace, group), resource::jobs.labelled(job.nameSpace, group)};
        m_client.getAll(lists, owner, [=, this](const QList<Result<Reply>> &replies) {
            finishDescription({.job = object->body, .pods = bodyOf(replies[0]), .group = bodyOf(replies.value(1))},
                              owner, done);
        });
    });
}

void KubeJobs::finishDescription(const JobReplies &replies, QObject *owner, const Callback<JobDetails> &done)
{
    const JobDetails details = jobDetails(replies);
    const QString &nameSpace = details.job.nameSpace;
    // Warnings explain only waiting, and a namespace can have many.
    if (isIn(StateGroup::Waiting, details.job.progress.state)) {
        m_client.get(warningsIn(nameSpace), owner, [=](const Result<Reply> &events) {
            done(jobDetails({replies.job, replies.pods, bodyOf(events), replies.group}));
        });
        return;
    }
    for (const JobRecord &part : decodeList<JobRecord>(replies.group)) {
        if (m_mayWrite && part.leadUid == details.job.id && isIdleServer(part, details.job)) {
            m_client.remove(pathOf(part.row.ref()), part.uid, owner, [=](const Result<Reply> &) { done(details); });
            return;
        }
    }
    done(details);
}

void KubeJobs::remove(const JobRef &job, QObject *owner, Callback<void> done)
{
    m_client.remove(pathOf(job), job.id, owner, outcomeFor(job, std::move(done)));
}

void KubeJobs::setLogDir(const JobRef &job, const QString &logDir, const BucketAccess &bucket, QObject *owner,
                         Callback<void> done)
{
    m_client.get(pathOf(job), owner, [=, this](const Result<Reply> &reply) {
        if (!reply) {
            done(failureAbout(job, reply.error()));
            return;
        }
        const QString fault = (logDirTextFault(logDir) + u' ' + bucketAccessFault(bucket)).trimmed();
        const Result<LogMount> mount = fault.isEmpty() ? logMountOf(reply->json(), logDir) : badInput(fault);
        if (!mount) {
            done(failure({Error::BadInput, mount.error().message, {}, 0, Field::LogDir}));
            return;
        }
        // The annotation is all that changes here: whoever is connected sees it, and brings the viewer into line.
        QJsonObject annotations = bucketAnnotations(isBucketUrl(logDir) ? bucket : BucketAccess());
        annotations[annotation::logDir] = mount->logDir;
        annotations[annotation::format] = annotation::currentFormat;
        m_client.mergePatch(pathOf(job), {{u"metadata"_s, QJsonObject{{u"annotations"_s, annotations}}}}, owner,
                            outcomeFor(job, done));
    });
}

Error noSuchJob(const JobRef &job)
{
    return {Error::NotFound,
            Tr::tr("There is no job %1 in %2. Check the name and the namespace.").arg(job.name, job.nameSpace)};
}

// A conflict here means that the uid did not match: the job that was meant is gone.
tl::unexpected<Error> failureAbout(const JobRef &job, const Error &error)
{
    return failure(error.kind == Error::NotFound || error.kind == Error::Taken ? noSuchJob(job) : error);
}

} // namespace gpuperch::k8s
