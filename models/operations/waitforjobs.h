#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

enum class JobGoal { Done, Running };

/// Returns whether the job has reached the goal. A job that has succeeded has also run.
[[nodiscard]] bool hasReached(JobGoal goal, const Job &job);

/// Waits until each job that the names mean (see runchoice.h) has reached the goal, has failed or has been deleted, and
/// reports the jobs as they last were. `onChange` sees them whenever one changes. It fails at once if a name means no
/// job.
void waitForJobs(Cluster &cluster, const QString &nameSpace, const QStringList &names, JobGoal goal, QObject *owner,
                 const std::function<void(const QList<JobPtr> &)> &onChange, const Callback<QList<JobPtr>> &done);

/// Returns the exit status of the program that made a job fail, or nullopt if something else did.
[[nodiscard]] std::optional<int> exitStatusOfFailed(const Job &job);

} // namespace gpuperch
