#pragma once

#include "k8s/cache/watchgroup.h"
#include "k8s/objects/queuerecords.h"

namespace gpuperch::k8s {

struct QueueKinds;

/// Watches the kinds of queue that the cluster has: across it or, where that is forbidden, in one namespace.
class QueueSources
{
public:
    enum Extent { Everything, OnlyKueue };

    /// `watches` must outlive this object, which calls its touch() after each change.
    QueueSources(WatchGroup &watches, QString nameSpace, Extent extent);

    /// Returns the records, which are valid until the next change, and their status. Where a cluster-wide watch was
    /// refused, it also starts one in the namespace.
    [[nodiscard]] std::pair<QueueRecords, FeedStatus> read();

private:
    template <typename Record>
    struct Source
    {
        const Store<Record> *all = nullptr;
        QString ownPath; ///< Empty if there is no namespace to fall back to.
        const Store<Record> *own = nullptr;
    };

    void discover();
    void follow(const QueueKinds &kinds);
    template <typename Record>
    void open(Source<Record> &source, const QString &path, const QString &ownPath = {});
    template <typename Record>
    [[nodiscard]] VisibleRecords<Record> take(Source<Record> &source, FeedStatus &worst);

    WatchGroup &m_watches;
    const QString m_namespace;
    const Extent m_extent;
    FeedStatus m_discovery;
    QTimer m_rediscovery;
    Source<QuotaRecord> m_quotas;
    Source<KueueRecord> m_clusterQueues;
    Source<KueueRecord> m_localQueues;
    Source<WorkloadRecord> m_workloads;
    Source<KaiRecord> m_kaiQueues;
    Source<KaiPodRecord> m_kaiPods;
    Source<PriorityRecord> m_podPriorities;
    Source<PriorityRecord> m_queuePriorities;
    Source<VolcanoRecord> m_volcanoQueues;
    Source<PodGroupRecord> m_podGroups;
};

} // namespace gpuperch::k8s
