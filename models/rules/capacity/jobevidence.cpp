#include "models/rules/capacity/jobevidence.h"

namespace gpuperch {

namespace {

qint64 lastPodStartOf(const Job &job)
{
    qint64 start = 0;
    for (const Replica &replica : job.replicas)
        start = std::max(start, replica.startedAt);
    return start;
}

std::optional<qint64> successfulDurationOf(const Job &job)
{
    const qint64 start = job.progress.state == JobState::Succeeded ? lastPodStartOf(job) : 0;
    return start > 0 ? std::optional(job.finishedAt - start) : std::nullopt;
}

} // namespace

void JobEvidence::add(const JobPtr &job)
{
    if (const std::optional<qint64> duration = successfulDurationOf(*job))
        m_durations[likenessOf(*job)].insert(*duration);
    for (const Replica &replica : hasEnded(job->progress.state) ? QList<Replica>() : job->replicas)
        m_jobsByPod.insert({job->nameSpace, replica.name}, job);
}

void JobEvidence::remove(const JobPtr &job)
{
    if (const std::optional<qint64> duration = successfulDurationOf(*job)) {
        const auto similar = m_durations.find(likenessOf(*job));
        similar->second.extract(*duration);
        if (similar->second.empty())
            m_durations.erase(similar);
    }
    for (const Replica &replica : job->replicas) {
        // A pod may have passed to another row, which was added first.
        if (const std::pair pod(job->nameSpace, replica.name); m_jobsByPod.value(pod) == job)
            m_jobsByPod.remove(pod);
    }
}

std::optional<Departure> JobEvidence::departureOf(const PodLoad &load, qint64 now) const
{
    const JobPtr job = jobOf(load);
    if (!job)
        return std::nullopt;
    const qint64 limit = job->deadlineAt > 0 ? std::max<qint64>(job->deadlineAt - now, 0) : INT_MAX;
    const qint64 start = lastPodStartOf(*job);
    const auto similar = m_durations.find(likenessOf(*job));
    if (job->type == JobType::Training && start > 0 && similar != m_durations.end()) {
        // Runs shorter than this one has been say nothing of it, and one earlier run is an anecdote.
        const qint64 elapsed = now - start;
        const std::multiset<qint64> &durations = similar->second;
        if (const auto longer = durations.upper_bound(elapsed);
            longer != durations.end() && std::next(longer) != durations.end())
            return Departure{&load, std::min(*longer - elapsed, limit), std::min(*durations.rbegin() - elapsed, limit),
                             true};
    }
    return job->deadlineAt > 0 ? std::optional(Departure{&load, 0, limit}) : std::nullopt;
}

} // namespace gpuperch
