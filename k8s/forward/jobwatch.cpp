#include "k8s/forward/jobwatch.h"

#include "k8s/api/resource.h"
#include "k8s/jobs/kubejobs.h"

namespace gpuperch::k8s {

JobWatch::JobWatch(Mirrors &mirrors, JobRef job)
    : m_job(std::move(job)),
      m_jobs(mirrors.add<JobRecord>(resource::jobs.named(m_job.nameSpace, m_job.name))),
      m_pods(mirrors.add<PodRecord>(podsOfJobs(m_job.nameSpace, m_job.name))),
      m_warnings(mirrors.add<EventRecord>(warningsIn(m_job.nameSpace))),
      m_pulls(mirrors.add<EventRecord>(resource::events.selected(m_job.nameSpace, u"reason=Pulling"_s)))
{
}

std::optional<Destination> JobWatch::whileAbsent()
{
    if (auto unknown = whileUnknown(combinedStatus({m_jobs, m_pods})))
        return unknown;
    if (m_jobs->records().empty())
        return endedBy(m_sawJob ? Error{Error::NotFound, Tr::tr("The job %1 was deleted.").arg(m_job.name)}
                                : noSuchJob(m_job));
    m_sawJob = true;
    return std::nullopt;
}

Surroundings JobWatch::surroundings() const
{
    const JobRecord &job = *m_jobs->records().front();
    Surroundings now{.job = job, .jobPods = m_pods->records(), .events = m_warnings->records()};
    std::erase_if(now.jobPods, [&job](const PodRecord *pod) { return pod->ownerUid != job.uid; });
    std::ranges::copy(m_pulls->records(), std::back_inserter(now.events));
    return now;
}

} // namespace gpuperch::k8s
