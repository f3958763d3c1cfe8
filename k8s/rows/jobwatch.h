#pragma once

#include "k8s/cache/watchgroup.h"
#include "k8s/rows/destination.h"
#include "k8s/rows/ownerlookup.h"

namespace gpuperch::k8s {

/// Watches one job of any kind by name, with its pods and the events that explain them. It works on the thread of
/// `watches`, which must outlive it.
class JobWatch
{
public:
    JobWatch(WatchGroup &watches, JobRef job);

    /// Returns a destination that says why the job is not available, or nullopt once it is. Call the other members only
    /// after it has returned nullopt.
    [[nodiscard]] std::optional<Destination> destinationIfMissing();
    [[nodiscard]] JobSnapshot snapshot() const;
    /// Returns the job's pods, including those of a distributed job's other roles.
    [[nodiscard]] Pods allPods() const;

private:
    void lookAmongOtherKinds();
    void lookAgainLater();
    [[nodiscard]] const JobRecord &record() const;
    [[nodiscard]] std::optional<Destination> followOwner();
    [[nodiscard]] std::optional<Destination> followPods(const QStringList &paths);

    WatchGroup &m_watches;
    const JobRef m_job;
    const Store<JobRecord> *m_jobs;
    QHash<QString, const Store<PodRecord> *> m_podsByPath;
    const Store<EventRecord> *m_warnings;
    const Store<EventRecord> *m_notices;
    enum class Search { NotBegun, UnderWay, Over } m_search = Search::NotBegun;
    std::optional<Error> m_searchError;
    std::optional<JobRecord> m_owner; ///< Set if the job is of a learnt kind, which is not watched.
    OwnerLookup m_owners;
    QObject m_requests;
    bool m_sawJob = false;
    bool m_isWaiting = false; ///< It is waiting to search again.
};

} // namespace gpuperch::k8s
