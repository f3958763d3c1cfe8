#pragma once

#include "k8s/api/mirrors.h"
#include "k8s/forward/destination.h"

namespace gpuperch::k8s {

/// One Job by its name, with its pods and the events that explain them.
class JobWatch
{
public:
    JobWatch(Mirrors &mirrors, JobRef job);

    /// Why there is no job to decide about, if so. The other members need one.
    [[nodiscard]] std::optional<Destination> whileAbsent();
    [[nodiscard]] Surroundings surroundings() const;

private:
    const JobRef m_job;
    const Mirror<JobRecord> *m_jobs;
    const Mirror<PodRecord> *m_pods;
    const Mirror<EventRecord> *m_warnings;
    const Mirror<EventRecord> *m_pulls;
    bool m_sawJob = false;
};

} // namespace gpuperch::k8s
