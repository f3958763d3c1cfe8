#pragma once

#include "k8s/cache/cache.h"
#include "k8s/rows/jobrow.h"
#include "k8s/rows/ownerlookup.h"

#include <QSet>

namespace gpuperch::k8s {

/// Holds the stores of a scope's workloads, pods and events, and knows which of them make up each row of the job list.
/// A row is a workload whose owner is not a workload or cannot be seen, so nothing is counted twice or lost. A JobIndex
/// owns it, on the worker's thread.
class WorkloadSet
{
public:
    struct Observer
    {
        std::function<void(const QString &)> rowChanged; ///< Also called if the row is gone or now part of another.
        std::function<void(const QString &)> podGone;
        std::function<void(const WorkloadKind &)> ownerSeen;
        std::function<void()> statusChanged;
    };

    WorkloadSet(Cache &cache, Cache::Freshness freshness, Observer observer)
        : m_cache(cache),
          m_freshness(freshness),
          m_observer(std::move(observer)),
          m_owners(cache.reader(), std::bind_front(&WorkloadSet::noteTopOwner, this))
    {
    }

    const StoreBase *addWorkloads(const QString &path);
    const StoreBase *addPods(const QString &path);
    const StoreBase *addEvents(const QString &path);

    [[nodiscard]] bool isLookingForOwners() const { return m_owners.isReading(); }

    // What these return is valid until the next change.
    [[nodiscard]] const JobRecord *workload(const QString &uid) const;
    [[nodiscard]] const PodRecord *pod(const QString &uid) const;
    [[nodiscard]] QStringList workloadUids() const;
    [[nodiscard]] std::vector<const JobRecord *> partsOf(const JobRecord &whole) const;
    [[nodiscard]] Pods podsUnder(const QString &key) const;
    /// Returns the job's pods and those of its parts, unless the parts are roles with a state of their own.
    [[nodiscard]] Pods podsOf(const JobRecord &job) const;
    /// Returns the events about `subject` and its parts, unless the parts are roles with a state of their own.
    [[nodiscard]] Events eventsAbout(const QString &subject) const;
    /// Returns the uid of the row that a workload or a pod is in, or an empty string.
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
    void noteTopOwner(const QString &ownerUid);
    [[nodiscard]] const JobRecord *ownerWithKey(const QString &key) const;
    void touchRowOf(const QString &uid);
    void touchOwnersOf(const PodRecord &pod);

    Cache &m_cache;
    const Cache::Freshness m_freshness;
    const Observer m_observer;
    OwnerLookup m_owners;
    Sources<JobRecord> m_workloads;
    Sources<PodRecord> m_pods;
    Sources<EventRecord> m_events;
    QMultiHash<QString, QString> m_partsByLead;
    QMultiHash<QString, QString> m_workloadsByKey;
    QMultiHash<QString, QString> m_podsByOwner;
    QMultiHash<QString, QString> m_podsByClaim;
    QMultiHash<QString, QString> m_eventsBySubject;
    std::unique_ptr<QObject> m_connections; ///< Disconnects from the stores, which may outlive this object.
};

} // namespace gpuperch::k8s
