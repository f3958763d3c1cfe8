#pragma once

#include "k8s/api/mirrors.h"
#include "k8s/forward/destination.h"

namespace gpuperch::k8s {

/// One job of any kind by its name, with its pods and the events that explain them.
class JobWatch
{
public:
    JobWatch(Mirrors &mirrors, JobRef job);

    /// Why there is no job to decide about, if so. The other members need one.
    [[nodiscard]] std::optional<Destination> whileAbsent();
    [[nodiscard]] Surroundings surroundings() const;
    /// Those of a distributed job's other roles too.
    [[nodiscard]] Pods allPods() const;

private:
    void lookAmongOtherKinds();
    [[nodiscard]] std::optional<Destination> followPods(const QStringList &paths);

    Mirrors &m_mirrors;
    const JobRef m_job;
    const Mirror<JobRecord> *m_jobs;
    QHash<QString, const Mirror<PodRecord> *> m_podsByPath;
    const Mirror<EventRecord> *m_warnings;
    const Mirror<EventRecord> *m_pulls;
    enum class Search { NotBegun, UnderWay, Over } m_search = Search::NotBegun;
    std::optional<Error> m_searchError;
    QObject m_requests;
    bool m_sawJob = false;
};

} // namespace gpuperch::k8s
