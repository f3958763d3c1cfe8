#include "k8s/jobs/kubejobs.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/jobs/jobdetails.h"
#include "k8s/jobs/jobindex.h"
#include "k8s/labels.h"
#include "k8s/submit/viewer.h"
#include "models/submit/logdir.h"
#include "net/networkthread.h"

namespace gpuperch::k8s {
namespace {

/// Ties an index on the worker thread to its owner on the main one.
class Subscription : public QObject
{
public:
    Subscription(JobIndex *index, QObject *owner) : QObject(owner), m_index(index) {}

private:
    net::Remote<JobIndex> m_index;
};

QString pathOf(const JobRef &job)
{
    return resource::jobs.path(job.nameSpace, job.name);
}

// A conflict here means that the uid did not match: the job that was meant is gone.
tl::unexpected<Error> failureAbout(const JobRef &job, const Error &error)
{
    return failure(error.kind == Error::NotFound || error.kind == Error::Taken ? noSuchJob(job) : error);
}

Callback<Reply> outcomeFor(const JobRef &job, Callback<void> done)
{
    return [job, done = std::move(done)](const Result<Reply> &reply) {
        done(reply ? Result<void>() : failureAbout(job, reply.error()));
    };
}

} // namespace

KubeJobs::KubeJobs(ApiClient &client) : m_client(client)
{
    m_worker.setObjectName("job index");
}

KubeJobs::~KubeJobs()
{
    m_worker.quit();
    m_worker.wait();
}

void KubeJobs::watch(const JobScope &scope, QObject *owner, std::function<void(const JobBatch &)> onBatch)
{
    m_worker.start();
    auto *index = new JobIndex(m_client, scope);
    index->moveToThread(&m_worker);
    QObject::connect(index, &JobIndex::published, new Subscription(index, owner), std::move(onBatch));
    QMetaObject::invokeMethod(index, &JobIndex::start);
}

void KubeJobs::describe(const JobRef &job, QObject *owner, Callback<JobDetails> done)
{
    const auto bodyOf = [](const Result<Reply> &reply) { return reply.value_or(Reply()).body; };
    m_client.get(pathOf(job), owner, [=, this](const Result<Reply> &object) {
        if (!object) {
            done(failureAbout(job, object.error()));
            return;
        }
        m_client.get(podsOfJobs(job.nameSpace, job.name), owner, [=, this](const Result<Reply> &pods) {
            const JobDetails details = jobDetails(object->body, bodyOf(pods), {});
            // Warnings explain only waiting, and a namespace can have many.
            if (!isIn(StateGroup::Waiting, details.job.progress.state)) {
                done(details);
                return;
            }
            m_client.get(warningsIn(job.nameSpace), owner, [=](const Result<Reply> &events) {
                done(jobDetails(object->body, bodyOf(pods), bodyOf(events)));
            });
        });
    });
}

void KubeJobs::remove(const JobRef &job, QObject *owner, Callback<void> done)
{
    m_client.remove(pathOf(job), job.id, owner, outcomeFor(job, std::move(done)));
}

void KubeJobs::setLogDir(const JobRef &job, const QString &logDir, QObject *owner, Callback<void> done)
{
    m_client.get(pathOf(job), owner, [=, this](const Result<Reply> &reply) {
        if (!reply) {
            done(failureAbout(job, reply.error()));
            return;
        }
        const QString fault = logDirTextFault(logDir);
        const Result<LogMount> mount = fault.isEmpty() ? logMountOf(reply->json(), logDir) : badInput(fault);
        if (!mount) {
            done(failure({Error::BadInput, mount.error().message, {}, 0, Field::LogDir}));
            return;
        }
        // The annotation is all that changes here: whoever is connected sees it, and brings the viewer into line.
        const QJsonObject annotations{{annotation::logDir, mount->logDir},
                                      {annotation::format, annotation::currentFormat}};
        m_client.mergePatch(pathOf(job), {{u"metadata"_s, QJsonObject{{u"annotations"_s, annotations}}}}, owner,
                            outcomeFor(job, done));
    });
}

Error noSuchJob(const JobRef &job)
{
    return {Error::NotFound,
            Tr::tr("There is no job %1 in %2. Check the name and the namespace.").arg(job.name, job.nameSpace)};
}

} // namespace gpuperch::k8s
