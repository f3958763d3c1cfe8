#include "k8s/queues/queuesources.h"

#include "k8s/api/resource.h"
#include "k8s/queues/queuekinds.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr Resource priorityResource{"PriorityClass", "scheduling.k8s.io/v1", "priorityclasses"};

bool failsWith(const StoreBase &source, Error::Kind kind)
{
    const std::optional<Error> &error = source.status().error;
    return error && error->kind == kind;
}

int distrustOf(const FeedStatus &status)
{
    static const QList<FeedStatus::State> order{FeedStatus::Live, FeedStatus::Stale, FeedStatus::Loading,
                                                FeedStatus::Unavailable};
    return static_cast<int>(order.indexOf(status.state));
}

QString unplacedKaiPodsIn(const QString &nameSpace)
{
    return withQuery(resource::pods.labelled(nameSpace, kaiQueueLabel), "fieldSelector",
                     u"spec.nodeName=,status.phase=Pending"_s);
}

} // namespace

template <typename Record>
void QueueSources::open(Source<Record> &source, const QString &path, const QString &ownPath)
{
    if (!source.all && !path.isEmpty())
        source = {m_watches.add<Record>(path), ownPath == path ? QString() : ownPath};
}

template <typename Record>
VisibleRecords<Record> QueueSources::take(Source<Record> &source, FeedStatus &worst)
{
    const Store<Record> *store = source.all;
    if (store && failsWith(*store, Error::Forbidden) && !source.ownPath.isEmpty()) {
        if (!source.own)
            source.own = m_watches.add<Record>(source.ownPath);
        store = source.own;
    }
    // A kind is not found once its operator has been removed.
    if (!store || failsWith(*store, Error::NotFound))
        return {};
    if (failsWith(*store, Error::Forbidden) && !store->status().isComplete())
        return {.reach = Reach::Nowhere};
    if (distrustOf(store->status()) > distrustOf(worst))
        worst = store->status();
    return {store->records(), store == source.all ? Reach::Everywhere : Reach::OwnNamespace};
}

QueueSources::QueueSources(WatchGroup &watches, QString nameSpace, Extent extent)
    : m_watches(watches), m_namespace(std::move(nameSpace)), m_extent(extent)
{
    if (extent == Everything) {
        open(m_quotas, quotaResource.path(), quotaResource.path(m_namespace));
        open(m_podPriorities, priorityResource.path());
    }
    m_rediscovery.setSingleShot(true);
    m_rediscovery.callOnTimeout([this] { discover(); });
    discover();
}

std::pair<QueueRecords, FeedStatus> QueueSources::read()
{
    FeedStatus status = m_discovery;
    const QueueRecords records{take(m_quotas, status),        take(m_clusterQueues, status),
                               take(m_localQueues, status),   take(m_workloads, status),
                               take(m_kaiQueues, status),     take(m_kaiPods, status),
                               take(m_podPriorities, status), take(m_queuePriorities, status),
                               take(m_volcanoQueues, status), take(m_podGroups, status)};
    return {records, status};
}

// Again and again, so that an operator that is installed later is found.
void QueueSources::discover()
{
    discoverQueueKinds(m_watches.reader(), &m_rediscovery, [this](const Result<QueueKinds> &kinds) {
        if (kinds)
            follow(*kinds);
        if (!m_discovery.isComplete())
            m_discovery = kinds ? FeedStatus{FeedStatus::Live} : FeedStatus{FeedStatus::Unavailable, kinds.error()};
        m_rediscovery.start(kinds ? 60s : 5s);
        m_watches.touch();
    });
}

void QueueSources::follow(const QueueKinds &kinds)
{
    open(m_clusterQueues, kinds.path(kueueGroup, "clusterqueues"));
    open(m_localQueues, kinds.path(kueueGroup, "localqueues"), kinds.path(kueueGroup, "localqueues", m_namespace));
    open(m_workloads, kinds.path(kueueGroup, "workloads"), kinds.path(kueueGroup, "workloads", m_namespace));
    if (m_extent == OnlyKueue)
        return;
    open(m_queuePriorities, kinds.path(kueueGroup, "workloadpriorityclasses"));
    open(m_volcanoQueues, kinds.path(volcanoGroup, "queues"));
    open(m_podGroups, kinds.path(volcanoGroup, "podgroups"), kinds.path(volcanoGroup, "podgroups", m_namespace));
    open(m_kaiQueues, kinds.path(kaiGroup, "queues"));
    if (m_kaiQueues.all)
        open(m_kaiPods, unplacedKaiPodsIn({}), unplacedKaiPodsIn(m_namespace));
}

} // namespace gpuperch::k8s
