#include "k8s/jobs/jobindex.h"

#include "k8s/api/resource.h"
#include "k8s/jobs/jobrow.h"

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

constexpr auto batchInterval = 50ms;
// Keeps the GUI thread's share of one batch within a frame.
constexpr size_t maxBatchRows = 4000;

template <typename Record>
std::vector<const Record *> recordsUnder(const QString &key, const QMultiHash<QString, QString> &uids,
                                         const Mirror<Record> &mirror)
{
    std::vector<const Record *> records;
    for (auto [uid, end] = uids.equal_range(key); uid != end; ++uid)
        records.push_back(mirror.find(*uid));
    return records;
}

template <typename Record>
void refile(QMultiHash<QString, QString> &uids, QString Record::*key, const Record *before, const Record *after)
{
    if (before && after && before->*key == after->*key)
        return;
    if (before)
        uids.remove(before->*key, before->uid);
    if (after && !(after->*key).isEmpty())
        uids.insert(after->*key, after->uid);
}

} // namespace

JobIndex::JobIndex(ApiClient &client, JobScope scope, bool mayWrite)
    : m_client(client), m_scope(std::move(scope)), m_mayWrite(mayWrite)
{
    m_publishing.setSingleShot(true);
    connect(&m_publishing, &QTimer::timeout, this, &JobIndex::publish);
}

void JobIndex::start()
{
    m_jobs.emplace(m_client, usersJobsIn(m_scope.nameSpace), std::bind_front(&JobIndex::noteJob, this));
    m_pods.emplace(m_client, podsOfJobs(m_scope.nameSpace), std::bind_front(&JobIndex::notePod, this));
    m_warnings.emplace(m_client, warningsIn(m_scope.nameSpace), std::bind_front(&JobIndex::noteEvent, this));
    for (const ListWatch *source : std::initializer_list<const ListWatch *>{&*m_jobs, &*m_pods, &*m_warnings})
        connect(source, &ListWatch::statusChanged, this, &JobIndex::schedulePublishing);
}

void JobIndex::noteJob(const JobRecord *before, const JobRecord *after)
{
    refile(m_partsByLead, &JobRecord::leadUid, before, after);
    for (const JobRecord *job : {before, after}) {
        if (job)
            touch(job->leadUid.isEmpty() ? job->uid : job->leadUid);
    }
}

void JobIndex::notePod(const PodRecord *before, const PodRecord *after)
{
    refile(m_podsByOwner, &PodRecord::ownerUid, before, after);
    for (const PodRecord *pod : {before, after}) {
        if (pod && m_jobs->find(pod->ownerUid))
            touch(pod->ownerUid);
    }
}

void JobIndex::noteEvent(const EventRecord *before, const EventRecord *after)
{
    refile(m_eventsBySubject, &EventRecord::subjectUid, before, after);
    const QString &subject = (after ? after : before)->subjectUid;
    const PodRecord *pod = m_pods->find(subject);
    if (const JobRecord *job = m_jobs->find(pod ? pod->ownerUid : subject))
        touch(job->uid);
}

void JobIndex::touch(const QString &jobUid)
{
    const JobRecord *job = m_jobs->find(jobUid);
    m_touched.insert(job && !job->leadUid.isEmpty() ? job->leadUid : jobUid);
    schedulePublishing();
}

void JobIndex::schedulePublishing()
{
    if (!m_publishing.isActive())
        m_publishing.start(batchInterval);
}

void JobIndex::publish()
{
    if (std::exchange(m_couldReadPods, mayReadPods()) != mayReadPods()) {
        for (const JobRecord *job : m_jobs->records())
            m_touched.insert(job->uid);
    }
    const bool knowsPods = m_pods->status().isComplete() || !mayReadPods();

    JobBatch batch;
    auto uid = m_touched.cbegin();
    while (uid != m_touched.cend() && batch.changed.size() < maxBatchRows) {
        const JobRecord *job = m_jobs->find(*uid);
        // Shown before its pods are known, a running job would read as pending.
        if (job && !knowsPods && job->row.progress.state != JobState::Succeeded && !m_podsByOwner.contains(*uid)) {
            ++uid;
            continue;
        }
        if (job && job->leadUid.isEmpty())
            removeIdleServers(*batch.changed.emplace_back(std::make_shared<const Job>(rowFor(*job))));
        else
            batch.removedIds.append(*uid);
        uid = m_touched.erase(uid);
    }

    if (uid == m_touched.cend())
        m_status = status();
    else
        m_publishing.start(0ms);
    batch.status = m_status;
    emit published(batch);
}

bool JobIndex::mayReadPods() const
{
    const FeedStatus &pods = m_pods->status();
    return pods.state != FeedStatus::Unavailable || pods.error->kind != Error::Forbidden;
}

FeedStatus JobIndex::status() const
{
    FeedStatus status = mayReadPods() ? combinedStatus({&*m_jobs, &*m_pods}) : m_jobs->status();
    if (status.error && status.error->kind == Error::Forbidden) {
        status.error->detail = status.error->message;
        status.error->message = m_scope.nameSpace.isEmpty()
                                    ? Tr::tr("You may not see the jobs of all namespaces. Choose one of your own.")
                                    : Tr::tr("You may not see the jobs in %1. Choose another namespace, or ask an "
                                             "admin for list and watch on jobs.")
                                          .arg(m_scope.nameSpace);
    }
    if (status.state != FeedStatus::Live)
        return status;
    // Warnings only add reasons: the list waits for their first answer, but works without them.
    // It waits for removals too, or a command that only lists would end before them.
    if (m_warnings->status().state == FeedStatus::Loading || (m_removalsUnderWay > 0 && !m_status.isComplete()))
        return {FeedStatus::Loading};
    if (!mayReadPods()) {
        status.error = Error{Error::Forbidden, Tr::tr("You may not list pods here, so reasons and nodes are missing."),
                             m_pods->status().error->message};
    }
    return status;
}

Job JobIndex::rowFor(const JobRecord &job) const
{
    const Pods pods = recordsUnder(job.uid, m_podsByOwner, *m_pods);
    Job row = jobRow(job, mayReadPods() ? &pods : nullptr,
                     [this](const QString &uid) { return recordsUnder(uid, m_eventsBySubject, *m_warnings); });
    for (const JobRecord *part : recordsUnder(job.uid, m_partsByLead, *m_jobs))
        absorb(row, rowFor(*part), part->role);
    return row;
}

// Once each: somebody who may only read would be refused for ever.
void JobIndex::removeIdleServers(const Job &row)
{
    for (const JobRecord *part : recordsUnder(row.id, m_partsByLead, *m_jobs)) {
        if (!m_mayWrite || !isIdleServer(*part, row) || m_removalsTried.contains(part->uid))
            continue;
        m_removalsTried.insert(part->uid);
        ++m_removalsUnderWay;
        m_client.remove(resource::jobs.path(row.nameSpace, part->row.name), part->uid, this,
                        [this](const Result<Reply> &) {
                            --m_removalsUnderWay;
                            schedulePublishing();
                        });
    }
}

} // namespace gpuperch::k8s
