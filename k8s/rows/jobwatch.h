#pragma once

#include "k8s/cache/watchgroup.h"
#include "k8s/rows/destination.h"

namespace gpuperch::k8s {

/// One job of any kind by its name, with its pods and the events that explain them.
class JobWatch
{
public:
    JobWatch(WatchGroup &watches, JobRef job);

    /// Why there is no job to decide about, if so. The other members need one.
    [[nodiscard]] std::optional<Destination> whileAbsent();
    [[nodiscard]] JobSnapshot snapshot() const;
    /// Those of a distributed job's other roles too.
    [[nodiscard]] Pods allPods() const;

private:
    void lookAmongOtherKinds();
    void lookAgainLater();
    [[nodiscard]] std::optional<Destination> followPods(const QStringList &paths);

    WatchGroup &m_watches;
    const JobRef m_job;
    const Store<JobRecord> *m_jobs;
    QHash<QString, const Store<PodRecord> *> m_podsByPath;
    const Store<EventRecord> *m_warnings;
    const Store<EventRecord> *m_pulls;
    enum class Search { NotBegun, UnderWay, Over } m_search = Search::NotBegun;
    std::optional<Error> m_searchError;
    QObject m_requests;
    bool m_sawJob = false;
    bool m_isWaiting = false; ///< For the next search.
};

} // namespace gpuperch::k8s
