#include "k8s/boards/kubeboards.h"

#include "k8s/api/resource.h"
#include "k8s/boards/sharing.h"
#include "k8s/boards/standaloneboard.h"
#include "k8s/creation/factgathering.h"
#include "k8s/creation/submission.h"
#include "k8s/creation/viewerrepair.h"
#include "k8s/forward/foreignforward.h"
#include "k8s/jobs/kubejobs.h"
#include "k8s/manifests/facts.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {
namespace {

Json specPatch(const QString &key, const Json &value)
{
    return {{u"spec"_s, Json{{key, value}}}};
}

// A viewer that is not there is as good as stopped or deleted.
Callback<Reply> unlessAbsent(const Callback<void> &done)
{
    return [done](const Result<Reply> &reply) {
        done(reply || reply.error().kind == Error::NotFound ? Result<void>() : failure(reply.error()));
    };
}

void gatherBoardFacts(ApiClient &client, const BoardSpec &spec, BoardFacts facts, QObject *owner,
                      const Callback<BoardFacts> &done)
{
    const auto isMissing = [&facts](const BoardSource &source) {
        return source.kind == BoardSource::Job && !facts.jobs.contains(source.name);
    };
    if (const auto source = std::ranges::find_if(spec.sources, isMissing); source != spec.sources.end()) {
        fetchJob(client, {spec.nameSpace, source->name}, owner,
                 [=, &client, name = source->name](const Result<Reply> &job) mutable {
                     facts.jobs.insert(name, objectIn(job));
                     job ? gatherBoardFacts(client, spec, facts, owner, done) : done(failure(job.error()));
                 });
        return;
    }
    QStringList paths{resource::pods.path(spec.nameSpace), resource::volumes.path()};
    if (spec.usesPipelineStore)
        paths << resource::services.path(spec.nameSpace) << resource::services.path(u"kubeflow"_s);

    client.getAll(paths, owner, [=](QList<Result<Reply>> replies) mutable {
        const auto nextList = [&replies] { return objectsAt(objectIn(replies.takeFirst()), "items"); };
        facts.pods = nextList();
        facts.volumes = nextList();
        while (!replies.isEmpty())
            facts.services += nextList();
        done(facts);
    });
}

} // namespace

void KubeBoards::create(const BoardSpec &spec, QObject *owner, Callback<JobRef> done)
{
    const auto takeFacts = [=, this](const Result<BoardFacts> &facts) {
        if (const Result<Json> job = facts.and_then(std::bind_front(standaloneBoard, spec)))
            createOrReuse(*job, owner, done);
        else
            done(failure(job.error()));
    };
    gatherFacts(m_client, spec.nameSpace, owner, [=, this](const Result<ClusterFacts> &cluster) {
        if (cluster)
            gatherBoardFacts(m_client, spec, {.cluster = *cluster}, owner, takeFacts);
        else
            done(failure(cluster.error()));
    });
}

void KubeBoards::createOrReuse(const Json &job, QObject *owner, const Callback<JobRef> &done)
{
    const JobRef ref{textAt(job, "metadata.namespace"), nameIn(job)};
    const QString path = resource::jobs.path(ref.nameSpace, ref.name);
    const auto submit = [=, this](const Result<Reply> & = {}) {
        new Submission(m_client, {{job}}, Submitter::Mode::Create, owner, [=](const Result<SubmitResult> &receipt) {
            done(receipt.map([&ref](const SubmitResult &) { return ref; }));
        });
    };
    m_client.get(path, owner, [=, this](const Result<Reply> &reply) {
        const auto existing = decodeOne<JobRecord>(reply.value_or(Reply()).body);
        if (!existing.isStandaloneBoard)
            submit();
        else if (decodeOne<ViewerRecord>(reply->body).hasEnded)
            m_client.remove(path, existing.uid, owner, submit);
        else
            done(ref);
    });
}

void KubeBoards::findServer(const JobRef &board, QObject *owner, const Callback<void> &refuse,
                            const std::function<void(const Server &)> &found)
{
    const QString jobPath = resource::jobs.path(board.nameSpace, board.name);
    fetchJob(m_client, board, owner, [=, this](const Result<Reply> &reply) {
        const auto job = decodeOne<JobRecord>(reply.value_or(Reply()).body);
        if (isForeignBoard(board))
            refuse(failure({Error::Refused,
                            Tr::tr("%1 was made by another tool, so gpuperch only connects to it.").arg(board.name)}));
        else if (!reply)
            refuse(failureAbout(board, reply.error()));
        else if (job.isStandaloneBoard)
            found({jobPath, false, true, !labelOf(reply->json(), label::kueueQueue).isEmpty()});
        else if (job.usesViewer())
            findViewer(job, owner, refuse, found);
        else if (job.row.hasBoard)
            refuse(failure({Error::Refused,
                            Tr::tr("This TensorBoard runs in the pod of %1 itself, so it starts and ends with that "
                                   "job. To let others in, submit the job with a service type (--service-type).")
                                .arg(board.name)}));
        else
            refuse(failure(
                {Error::Refused,
                 Tr::tr("The job %1 has no TensorBoard. Give it a logs directory to get one.").arg(board.name)}));
    });
}

// Another tool may have given the same name to an object of its own.
void KubeBoards::findViewer(const JobRecord &job, QObject *owner, const Callback<void> &refuse,
                            const std::function<void(const Server &)> &found)
{
    fetchViewers(m_client, job.row.ref(), owner, [=](const Result<std::vector<ViewerRecord>> &viewers) {
        if (!viewers)
            refuse(failure(viewers.error()));
        else if (const ViewerRecord *own = viewerAmong(*viewers, job.uid))
            found({viewerPath(job.row.ref(), *own), true, own->isJob, own->isQueued});
        else if (viewers->empty())
            found({});
        else
            refuse(failure({Error::Taken, Tr::tr("%1 does not belong to this job, so gpuperch leaves it alone.")
                                              .arg(viewerName(job.row.name))}));
    });
}

void KubeBoards::stop(const JobRef &board, QObject *owner, Callback<void> done)
{
    findServer(board, owner, done, [=, this](const Server &server) {
        if (server.path.isEmpty())
            done({});
        else
            stopServer(m_client, server.path, server.isJob, server.isQueued, owner, unlessAbsent(done));
    });
}

void KubeBoards::restart(const JobRef &board, QObject *owner, Callback<void> done)
{
    findServer(board, owner, done, [=, this](const Server &server) {
        if (server.isViewer)
            reviseViewer(m_client, {.job = board, .restarts = true}, owner, outcomeTo(done));
        else
            restartStandalone(board, owner, done);
    });
}

// A Job's template cannot be changed, but it replaces a pod that is deleted.
void KubeBoards::restartStandalone(const JobRef &board, QObject *owner, const Callback<void> &done)
{
    m_client.get(podsOfJob(board.nameSpace, board.name), owner, [=, this](const Result<Reply> &reply) {
        const std::vector<PodRecord> pods = decodeList<PodRecord>(reply.value_or(Reply()).body);
        if (!reply)
            done(failure(reply.error()));
        else if (const auto pod = std::ranges::find_if(pods, &PodRecord::isActive); pod != pods.end())
            m_client.remove(resource::pods.path(board.nameSpace, pod->name), pod->uid, owner, unlessAbsent(done));
        else
            m_client.mergePatch(resource::jobs.path(board.nameSpace, board.name), specPatch(u"suspend"_s, false), owner,
                                outcomeTo(done));
    });
}

void KubeBoards::remove(const JobRef &board, QObject *owner, Callback<void> done)
{
    findServer(board, owner, done, [=, this](const Server &server) {
        if (server.path.isEmpty())
            done({});
        else
            m_client.remove(server.path, {}, owner, unlessAbsent(done));
    });
}

void KubeBoards::share(const JobRef &board, const Sharing &sharing, QObject *owner, Callback<QString> done)
{
    const auto refuse = [done](const Result<void> &refusal) { done(failure(refusal.error())); };
    findServer(board, owner, refuse, [=, this](const Server &server) {
        const Result<Sharing> checked = sharing.checked();
        if (!checked)
            done(failure(checked.error()));
        else if (!server.isViewer)
            done(failure({Error::Refused, Tr::tr("%1 is a temporary TensorBoard that expires by itself, so it cannot "
                                                 "be shared. Share a job's own TensorBoard.")
                                              .arg(board.name)}));
        else
            shareViewer(m_client, board, *checked, owner, done);
    });
}

void KubeBoards::unshare(const JobRef &board, QObject *owner, Callback<void> done)
{
    findServer(board, owner, done, [=, this](const Server &) { unshareViewer(m_client, board, owner, done); });
}

} // namespace gpuperch::k8s
