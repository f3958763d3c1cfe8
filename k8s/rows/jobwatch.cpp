#include "k8s/rows/jobwatch.h"

#include "base/text.h"
#include "k8s/objects/discovery.h"
#include "models/domain/names.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

// Most jobs are Jobs, so their watches start at once; and a Job may yet come by that name.
JobWatch::JobWatch(WatchGroup &watches, JobRef job)
    : m_watches(watches),
      m_job(std::move(job)),
      m_jobs(watches.add<JobRecord>(resource::jobs.named(m_job.nameSpace, m_job.name))),
      m_warnings(watches.add<EventRecord>(warningsIn(m_job.nameSpace))),
      m_notices(watches.add<EventRecord>(noticesIn(m_job.nameSpace))),
      m_owners(watches.reader(), [&watches](const QString &) { watches.touch(); })
{
    const QString pods = podsOfJob(m_job.nameSpace, m_job.name);
    m_podsByPath.insert(pods, watches.add<PodRecord>(pods));
}

std::optional<Destination> JobWatch::destinationIfMissing()
{
    // The name goes into selectors, which have a syntax of their own.
    if (!isObjectName(m_job.name))
        return endedBy(noSuchJob(m_job));
    if (m_owner)
        return followOwner();
    if (auto unknown = whileUnknown(m_jobs->status()))
        return unknown;
    const std::vector<const JobRecord *> jobs = m_jobs->records();
    const bool isMeant =
        !jobs.empty()
        && (m_job.kind.isEmpty() ? jobs.front()->leadUid.isEmpty()
                                 : m_job.kind.compare(jobs.front()->row.kind, Qt::CaseInsensitive) == 0);
    if (!isMeant && !m_sawJob && m_search != Search::Over) {
        lookAmongOtherKinds();
        return whileUnknown({FeedStatus::Loading, m_searchError});
    }
    // A store that others share may not have heard yet of a job that the server has just shown.
    if (jobs.empty() && !m_sawJob && !m_searchError) {
        lookAgainLater();
        return whileUnknown({FeedStatus::Loading});
    }
    if (jobs.empty() || (!isMeant && m_searchError))
        return endedBy(m_sawJob ? Error{Error::NotFound, Tr::tr("The job %1 was deleted.").arg(m_job.name)}
                                : m_searchError.value_or(noSuchJob(m_job)));
    m_sawJob = true;
    return followPods(jobs.front()->podCollections());
}

void JobWatch::lookAmongOtherKinds()
{
    if (std::exchange(m_search, Search::UnderWay) == Search::UnderWay)
        return;
    fetchJob(m_watches.reader(), {m_job.nameSpace, m_job.name, {}, m_job.kind}, &m_requests,
             [this](const Result<Reply> &reply) {
                 m_searchError = reply ? std::nullopt : std::optional(reply.error());
                 if (const ServedKind served = servedKindOf(objectIn(reply)); served.kind && served.kind->isLearnt)
                     m_owner = decodeOne<JobRecord>(reply->body);
                 else if (served.kind)
                     m_jobs = m_watches.add<JobRecord>(served.resource().named(m_job.nameSpace, m_job.name));
                 if (reply || reply.error().kind != Error::Unreachable)
                     m_search = Search::Over;
                 else
                     lookAgainLater();
                 m_watches.touch();
             });
}

void JobWatch::lookAgainLater()
{
    if (std::exchange(m_isWaiting, true))
        return;
    QTimer::singleShot(2s, &m_requests, [this] {
        m_isWaiting = false;
        m_search = Search::NotBegun;
        m_watches.touch();
    });
}

std::optional<Destination> JobWatch::followPods(const QStringList &paths)
{
    std::optional<Destination> unknown;
    for (const QString &path : paths) {
        const Store<PodRecord> *&pods = m_podsByPath[path];
        pods = pods ? pods : m_watches.add<PodRecord>(path);
        unknown = unknown ? unknown : whileUnknown(pods->status());
    }
    return unknown;
}

std::optional<Destination> JobWatch::followOwner()
{
    const QStringList paths = m_owner->podCollections();
    if (auto unknown = followPods(paths))
        return unknown;
    for (const PodRecord *pod : m_podsByPath.value(paths.first())->records())
        m_owners.ask(*pod);
    if (!allPods().empty() && (m_sawJob || !m_owners.isReading())) {
        m_sawJob = true;
        return std::nullopt;
    }
    return m_owners.isReading()
               ? whileUnknown({FeedStatus::Loading})
               : endedBy({Error::NotFound, Tr::tr("%1 has no pod with GPUs any more.").arg(m_job.name)});
}

const JobRecord &JobWatch::record() const
{
    return m_owner ? *m_owner : *m_jobs->records().front();
}

Pods JobWatch::allPods() const
{
    const JobRecord &job = record();
    Pods pods;
    for (const QString &path : job.podCollections())
        std::ranges::copy_if(m_podsByPath.value(path)->records(), std::back_inserter(pods), [&](const PodRecord *pod) {
            return m_owner ? m_owners.ownersBelow(job.uid).contains(pod->ownerKey) : pod->belongsTo(job);
        });
    return pods;
}

JobSnapshot JobWatch::snapshot() const
{
    const JobRecord &job = record();
    JobSnapshot now{.job = job, .jobPods = allPods(), .events = m_warnings->records()};
    if (job.kind == &jobKind())
        std::erase_if(now.jobPods, [&job](const PodRecord *pod) { return pod->ownerKey != job.uid; });
    std::ranges::copy(m_notices->records(), std::back_inserter(now.events));
    return now;
}

} // namespace gpuperch::k8s
