#include "k8s/jobs/workloadset.h"

namespace gpuperch::k8s {

namespace {

// Nothing stops objects from owning each other.
constexpr int maxOwnerDepth = 8;

template <typename Record>
const Record *findIn(const std::vector<std::shared_ptr<Store<Record>>> &stores, const QString &uid)
{
    for (const auto &store : stores) {
        if (const Record *record = store->find(uid))
            return record;
    }
    return nullptr;
}

template <typename Record>
std::vector<const Record *> recordsUnder(const QString &key, const QMultiHash<QString, QString> &uids,
                                         const std::vector<std::shared_ptr<Store<Record>>> &stores)
{
    std::vector<const Record *> records;
    for (auto [uid, end] = uids.equal_range(key); uid != end; ++uid) {
        if (const Record *record = findIn(stores, *uid))
            records.push_back(record);
    }
    return records;
}

template <typename Record, typename Key>
void refile(QMultiHash<QString, QString> &uids, const Key &keysOf, const Record *before, const Record *after)
{
    const QStringList oldKeys = before ? QStringList{std::invoke(keysOf, *before)} : QStringList();
    const QStringList newKeys = after ? QStringList{std::invoke(keysOf, *after)} : QStringList();
    if (oldKeys == newKeys)
        return;
    for (const QString &key : oldKeys)
        uids.remove(key, before->uid);
    for (const QString &key : newKeys) {
        if (!key.isEmpty())
            uids.insert(key, after->uid);
    }
}

QStringList claimSubjectsOf(const PodRecord &pod)
{
    QStringList subjects;
    std::ranges::transform(pod.claims, std::back_inserter(subjects), std::bind_front(claimSubject, pod.nameSpace));
    return subjects;
}

} // namespace

template <typename Record>
const StoreBase *WorkloadSet::add(Sources<Record> &sources, const QString &path,
                                  void (WorkloadSet::*note)(const Record *, const Record *))
{
    if (!m_connections)
        m_connections = std::make_unique<QObject>();
    const Store<Record> *source = sources.emplace_back(m_cache.store<Record>(path, m_freshness)).get();
    source->observe(m_connections.get(), std::bind_front(note, this));
    QObject::connect(source, &StoreBase::statusChanged, m_connections.get(), m_observer.statusChanged);
    m_observer.statusChanged();
    return source;
}

const StoreBase *WorkloadSet::addWorkloads(const QString &path)
{
    return add(m_workloads, path, &WorkloadSet::noteWorkload);
}

const StoreBase *WorkloadSet::addPods(const QString &path)
{
    return add(m_pods, path, &WorkloadSet::notePod);
}

const StoreBase *WorkloadSet::addEvents(const QString &path)
{
    return add(m_events, path, &WorkloadSet::noteEvent);
}

const JobRecord *WorkloadSet::workload(const QString &uid) const
{
    if (const JobRecord *record = findIn(m_workloads, uid))
        return record;
    const PodRecord *itself = pod(uid);
    return itself ? itself->alone.get() : m_owners.find(uid);
}

const JobRecord *WorkloadSet::ownerWithKey(const QString &key) const
{
    const JobRecord *top = m_owners.above(key);
    return top ? top : workload(m_workloadsByKey.value(key, key));
}

const PodRecord *WorkloadSet::pod(const QString &uid) const
{
    return findIn(m_pods, uid);
}

QStringList WorkloadSet::workloadUids() const
{
    QStringList uids;
    for (const auto &store : m_workloads)
        std::ranges::transform(store->records(), std::back_inserter(uids), &JobRecord::uid);
    return uids;
}

std::vector<const JobRecord *> WorkloadSet::partsOf(const JobRecord &whole) const
{
    return recordsUnder(whole.uid, m_partsByLead, m_workloads);
}

std::vector<const JobRecord *> WorkloadSet::familyOf(const JobRecord &job) const
{
    std::vector<const JobRecord *> family{&job};
    for (size_t next = 0; job.kind != &jobKind() && next < family.size(); ++next)
        std::ranges::copy_if(partsOf(*family[next]), std::back_inserter(family),
                             [&job](const JobRecord *part) { return part != &job; });
    return family;
}

Pods WorkloadSet::podsUnder(const QString &key) const
{
    return recordsUnder(key, m_podsByOwner, m_pods);
}

Pods WorkloadSet::podsOf(const JobRecord &job) const
{
    if (job.kind == &podKind())
        return {pod(job.uid)};
    QStringList keys = m_owners.ownersBelow(job.uid);
    for (const JobRecord *member : familyOf(job))
        keys << member->uid << member->strayKey;
    keys.removeDuplicates();
    Pods pods;
    for (const QString &key : std::as_const(keys))
        std::ranges::copy(podsUnder(key), std::back_inserter(pods));
    return pods;
}

Events WorkloadSet::eventsAbout(const QString &subject) const
{
    const JobRecord *job = findIn(m_workloads, subject);
    if (!job)
        return recordsUnder(subject, m_eventsBySubject, m_events);
    Events events;
    for (const JobRecord *member : familyOf(*job))
        std::ranges::copy(recordsUnder(member->uid, m_eventsBySubject, m_events), std::back_inserter(events));
    return events;
}

QString WorkloadSet::rowOf(const QString &uid) const
{
    const JobRecord *job = workload(uid);
    if (const PodRecord *member = job ? nullptr : pod(uid))
        job = ownerWithKey(member->ownerKey);
    for (int depth = 0; job && depth < maxOwnerDepth; ++depth) {
        const JobRecord *lead = ownerWithKey(job->leadUid);
        if (!lead)
            return job->uid;
        job = lead;
    }
    return {};
}

void WorkloadSet::noteWorkload(const JobRecord *before, const JobRecord *after)
{
    refile(m_partsByLead, &JobRecord::leadUid, before, after);
    refile(m_workloadsByKey, &JobRecord::strayKey, before, after);
    refile(m_workloadsByKey, &JobRecord::viewerKey, before, after);
    const JobRecord &job = after ? *after : *before;
    m_observer.rowChanged(job.uid);
    for (const JobRecord *version : {before, after}) {
        if (version && !version->leadUid.isEmpty())
            touchRowOf(version->leadUid);
    }
    if (!before && job.leadKind)
        m_observer.ownerSeen(*job.leadKind);
    if (before && after && before->strayKey == after->strayKey)
        return;
    // What it owns stops or starts being a row.
    for (const JobRecord *part : partsOf(job))
        m_observer.rowChanged(part->uid);
    for (const QString &key : {job.uid, job.strayKey}) {
        for (const PodRecord *member : podsUnder(key)) {
            if (member->alone)
                m_observer.rowChanged(member->uid);
        }
    }
}

void WorkloadSet::noteTopOwner(const QString &ownerUid)
{
    for (const PodRecord *member : podsUnder(ownerUid))
        touchOwnersOf(*member);
    m_observer.statusChanged();
}

void WorkloadSet::notePod(const PodRecord *before, const PodRecord *after)
{
    refile(m_podsByOwner, &PodRecord::ownerKey, before, after);
    refile(m_podsByClaim, claimSubjectsOf, before, after);
    for (const PodRecord *version : {before, after}) {
        if (version)
            touchOwnersOf(*version);
    }
    if (!before && after->ownerKind)
        m_observer.ownerSeen(*after->ownerKind);
    if (after)
        m_owners.ask(*after);
    if (before && before->otherOwner && !m_podsByOwner.contains(before->ownerKey))
        m_owners.forget(before->ownerKey);
    if (!after)
        m_observer.podGone(before->uid);
}

void WorkloadSet::noteEvent(const EventRecord *before, const EventRecord *after)
{
    refile(m_eventsBySubject, &EventRecord::subject, before, after);
    const QString &subject = (after ? after : before)->subject;
    touchRowOf(subject);
    for (const QString &uid : m_podsByClaim.values(subject))
        touchRowOf(uid);
}

void WorkloadSet::touchRowOf(const QString &uid)
{
    if (const QString row = rowOf(uid); !row.isEmpty())
        m_observer.rowChanged(row);
}

void WorkloadSet::touchOwnersOf(const PodRecord &pod)
{
    if (pod.alone)
        m_observer.rowChanged(pod.uid);
    const JobRecord *top = m_owners.above(pod.ownerKey);
    touchRowOf(top ? top->uid : pod.ownerKey);
    for (const QString &uid : m_workloadsByKey.values(pod.ownerKey))
        touchRowOf(uid);
}

} // namespace gpuperch::k8s
