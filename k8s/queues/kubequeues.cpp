#include "k8s/queues/kubequeues.h"

#include "base/json.h"
#include "k8s/api/apiclient.h"
#include "k8s/cache/cache.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/metadata.h"
#include "k8s/queues/patchrights.h"
#include "k8s/queues/queuejoin.h"
#include "k8s/queues/queuekinds.h"
#include "k8s/queues/queuesources.h"

namespace gpuperch::k8s {

namespace {

class QueueViewMaker
{
public:
    QueueViewMaker(WatchGroup &watches, const QString &nameSpace)
        : m_sources(watches, nameSpace, QueueSources::Everything),
          m_rights(watches.reader(), [&watches] { watches.touch(); })
    {
    }

    [[nodiscard]] QueueView view()
    {
        const auto [records, status] = m_sources.read();
        // While a source loads, the last whole view stands: half of one would give wrong places.
        if (status.state == FeedStatus::Loading)
            return m_view;
        QueueView view =
            status.isComplete() ? queueViewOf(records, std::bind_front(&PatchRights::allows, &m_rights)) : QueueView();
        view.status = status;
        if (m_view.status.isComplete() || !m_rights.isAsking())
            m_view = view;
        return m_view;
    }

private:
    QueueSources m_sources;
    PatchRights m_rights;
    QueueView m_view;
};

} // namespace

void KubeQueues::watchQueues(const QString &nameSpace, QObject *owner, std::function<void(const QueueView &)> show)
{
    watchView<QueueViewMaker>(m_cache, nameSpace, owner, std::move(show));
}

void KubeQueues::setHeld(const Queue &queue, bool isHeld, QObject *owner, Callback<void> done)
{
    discoverQueueKinds(m_client, owner, [=, this](const Result<QueueKinds> &kinds) {
        const char *plural = queue.kind == Queue::KueueLocal ? "localqueues" : "clusterqueues";
        const QString path = kinds.value_or(QueueKinds()).path(kueueGroup, plural, queue.nameSpace, queue.name);
        Json patch = Json::object();
        setInPatch(patch, "spec.stopPolicy", isHeld ? u"Hold"_s : u"None"_s);
        if (!kinds)
            done(failure(kinds.error()));
        else if (!queue.isOfKueue() || path.isEmpty())
            done(failure({Error::Refused, Tr::tr("Only Kueue's queues can be held.")}));
        else
            m_client.mergePatch(path, patch, owner, outcomeTo(done));
    });
}

// Kueue copies the label to the job's Workload, and would undo a change made there.
void KubeQueues::setPriority(const Waiter &waiter, const Priority &priority, QObject *owner, Callback<void> done)
{
    fetchJob(m_client, waiter.job, owner, [=, this](const Result<Reply> &reply) {
        if (!reply || !priority.isOfQueues) {
            done(reply ? badInput(Tr::tr("%1 is a PriorityClass, which can be given only at submission. Choose one of "
                                         "Kueue's priorities.")
                                      .arg(priority.name))
                       : failure(reply.error()));
            return;
        }
        const Json job = reply->json();
        Json patch = Json::object();
        setInPatch(patch, "metadata.uid", textAt(job, "metadata.uid"));
        setInPatch(patch, "metadata.labels", Json{{kueuePriorityLabel, priority.name}});
        m_client.mergePatch(workloadPath(job), patch, owner, outcomeTo(done));
    });
}

} // namespace gpuperch::k8s
