#pragma once

#include "models/rules/classes/standing.h"

namespace gpuperch {

class Cluster;
class JobController;

/// A request to end a class, for all of its students or for some.
struct ClassEnding
{
    QString className;
    QList<Seat> seats;
    bool deletesVolumes = false;
    bool keepsLogs = true; ///< As in JobController::Request.
};

/// Returns sentences that say who would lose access, whose jobs would be stopped, and what becomes of the volumes.
[[nodiscard]] QString endingConsequences(const QList<Standing> &standings, bool deletesVolumes);

/// Withdraws the students' access, deletes their jobs that have not ended, and reports once nothing of theirs runs.
/// `jobs` saves those jobs' logs, and must outlive the call. After a failure, the same call completes the rest.
/// `cluster` must have a ClassControl.
void endClass(const std::shared_ptr<Cluster> &cluster, JobController &jobs, const ClassEnding &ending, QObject *owner,
              const std::function<void(const QString &progress)> &onProgress, const Callback<void> &done);

} // namespace gpuperch
