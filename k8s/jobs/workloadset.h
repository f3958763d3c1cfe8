#pragma once

#include "k8s/cache/cache.h"
#include "k8s/rows/jobrow.h"

#include <QSet>

namespace gpuperch::k8s {

/// The mirrored workloads, pods and events of a scope, and which of them make up which row.
/// A row is a workload whose owner is no workload, or cannot be seen; so nothing is counted twice, or lost.
class WorkloadSet
{
public:
    struct Observer
    {
        std::function<void(const QString &)> rowChanged; ///< Also for one that is gone, or has become a part.
        std::function<void(const QString &)> podGone;
        std::function<void(const WorkloadKind &)> ownerSeen;
        std::function<void()> statusChanged;
    };

    WorkloadSet(Cache &cache, Observer observer) : m_cache(cache), m_observer(std::move(observer)) {}

    const StoreBase *addWorkloads(const QString &path);
    const StoreBase *addPods(const QString &path);
    const StoreBase *addEvents(const QString &path);

    // What these give is valid until the next change.
    [[nodiscard]] const JobRecord *workload(const QString &uid) const;
    [[nodiscard]] const PodRecord *pod(const QString &uid) const;
    [[nodiscard]] QStringList workloadUids() const;
    [[nodiscard]] std::vector<const JobRecord *> partsOf(const JobRecord &whole) const;
    [[nodiscard]] Pods podsUnder(const QString &key) const;
    /// With those of its parts, unless these are roles with a state of their own.
    [[nodiscard]] Pods podsOf(const JobRecord &job) const;
    /// With those about its parts, likewise.
    [[nodiscard]] Events eventsAbout(const QString &subject) const;
    /// The uid of the row that a workload or a pod is in; empty if there is none.
    [[nodiscard]] QString rowOf(const QString &uid) const;

private:
    template <typename Record>
    using Sources = std::vector<std::shared_ptr<Store<Record>>>;

    template <typename Record>
    const StoreBase *add(Sources<Record> &sources, const QString &path,
                         void (WorkloadSet::*note)(const Record *, const Record *));
    [[nodiscard]] std::vector<const JobRecord *> familyOf(const JobRecord &job) const;
    void noteWorkload(const JobRecord *before, const JobRecord *after);
    void notePod(const PodRecord *before, const PodRecord *after);
    void noteEvent(const EventRecord *before, const EventRecord *after);
    void touchRowOf(const QString &uid);
    void touchOwnersOf(const PodRecord &pod);

    Cache &m_cache;
    const Observer m_observer;
    Sources<JobRecord> m_workloads;
    Sources<PodRecord> m_pods;
    Sources<EventRecord> m_events;
    QMultiHash<QString, QString> m_partsByLead;
    QMultiHash<QString, QString> m_workloadsByKey;
    QMultiHash<QString, QString> m_podsByOwner;
    QMultiHash<QString, QString> m_podsByClaim;
    QMultiHash<QString, QString> m_eventsBySubject;
    std::unique_ptr<QObject> m_connections; ///< Others may keep the stores alive, which must then not call this.
};

} // namespace gpuperch::k8s
