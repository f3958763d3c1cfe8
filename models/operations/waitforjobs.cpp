#include "models/operations/waitforjobs.h"

#include "base/text.h"
#include "models/feeds/jobstore.h"
#include "models/results/runchoice.h"

namespace gpuperch {

namespace {

/// Returns the row that follows `before`, where `now` is null if the job has gone. One that is to be deleted as soon as
/// it has finished is never seen to have finished, so its pods tell how it went.
JobPtr successorOf(const Job &before, const JobPtr &now)
{
    if (now && now->progress.state != JobState::Deleting)
        return now;
    Job last = before;
    last.progress = {JobState::Deleting, Reason::None, Tr::tr("It has been deleted.")};
    const auto hasExited = [](const Replica &replica) { return replica.containers.value(0).hasEnded; };
    if (now && now->finishedAt > 0 && !now->replicas.isEmpty())
        last.replicas = now->replicas;
    if ((!now || now->finishedAt > 0) && !last.replicas.isEmpty() && std::ranges::all_of(last.replicas, hasExited))
        last.progress = {exitStatusOfFailed(last) ? JobState::Failed : JobState::Succeeded};
    return std::make_shared<const Job>(last);
}

/// One call of waitForJobs(). It deletes itself when it has reported.
class JobsWait : public JobStore
{
public:
    JobsWait(QStringList names, JobGoal goal, QObject *owner, std::function<void(const QList<JobPtr> &)> onChange,
             Callback<QList<JobPtr>> done)
        : JobStore(owner),
          m_names(std::move(names)),
          m_goal(goal),
          m_onChange(std::move(onChange)),
          m_done(std::move(done))
    {
        connect(this, &JobStore::jobsChanged, this, &JobsWait::reconsider, Qt::QueuedConnection);
        connect(this, &JobStore::statusChanged, this, &JobsWait::reconsider, Qt::QueuedConnection);
    }

private:
    [[nodiscard]] Result<void> findJobs()
    {
        for (const QString &name : m_names) {
            const auto isMeant = [&name](const JobPtr &job) { return isMeantBy(name, *job); };
            if (std::ranges::none_of(jobsById(), isMeant))
                return failure({Error::NotFound,
                                Tr::tr("There is no job or sweep “%1”. “gpuperch list” shows the jobs.").arg(name)});
            std::ranges::copy_if(jobsById(), std::back_inserter(m_jobs), isMeant);
        }
        std::ranges::sort(m_jobs, {}, [](const JobPtr &job) { return std::tie(job->name, job->id); });
        m_jobs.erase(std::ranges::unique(m_jobs).begin(), m_jobs.end());
        return {};
    }

    [[nodiscard]] bool isSettled(const JobPtr &job) const
    {
        return hasReached(m_goal, *job) || hasEnded(job->progress.state) || job->progress.state == JobState::Deleting;
    }

    void reconsider()
    {
        if (status().state == FeedStatus::Unavailable)
            finish(failure(*status().error));
        if (!m_done || !status().isComplete())
            return;
        if (const Result<void> found = m_jobs.isEmpty() ? findJobs() : Result<void>(); !found) {
            finish(failure(found.error()));
            return;
        }
        for (JobPtr &job : m_jobs) {
            if (isSettled(job))
                continue;
            job = successorOf(*job, jobsById().value(job->id));
        }
        m_onChange(m_jobs);
        if (std::ranges::all_of(m_jobs, std::bind_front(&JobsWait::isSettled, this)))
            finish(m_jobs);
    }

    void finish(const Result<QList<JobPtr>> &jobs)
    {
        deleteLater();
        if (m_done)
            std::exchange(m_done, nullptr)(jobs);
    }

    const QStringList m_names;
    const JobGoal m_goal;
    const std::function<void(const QList<JobPtr> &)> m_onChange;
    Callback<QList<JobPtr>> m_done;
    QList<JobPtr> m_jobs;
};

} // namespace

bool hasReached(JobGoal goal, const Job &job)
{
    return job.progress.state == JobState::Succeeded
           || (goal == JobGoal::Running && job.progress.state == JobState::Running);
}

void waitForJobs(Cluster &cluster, const QString &nameSpace, const QStringList &names, JobGoal goal, QObject *owner,
                 const std::function<void(const QList<JobPtr> &)> &onChange, const Callback<QList<JobPtr>> &done)
{
    (new JobsWait(names, goal, owner, onChange, done))->follow(cluster.jobs(), {nameSpace});
}

std::optional<int> exitStatusOfFailed(const Job &job)
{
    // The first to fail is the cause. The others were stopped because of it.
    const Replica *first = nullptr;
    for (const Replica &replica : job.replicas) {
        if (!replica.isSuperseded && replica.containers.value(0).exitStatus != 0
            && (!first || replica.endedAt < first->endedAt))
            first = &replica;
    }
    return first ? std::optional<int>(first->containers.first().exitStatus) : std::nullopt;
}

} // namespace gpuperch
