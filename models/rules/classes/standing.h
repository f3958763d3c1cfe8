#pragma once

#include "models/domain/classes.h"

namespace gpuperch {

/// How one student is getting on.
struct Standing
{
    enum State { NotStarted, Running, Waiting, Stuck, Idle, Ended };

    Seat seat;
    State state = NotStarted;
    QString message;    ///< Why they wait or are stuck.
    JobPtr job;         ///< The job that explains the state, if one does.
    QList<JobPtr> jobs; ///< All of theirs, the newest first.
    double gpus = 0;    ///< What their running jobs hold.

    /// Returns the state's name, which is part of the command line's contract.
    [[nodiscard]] QString stateName() const;
    [[nodiscard]] QString stateTitle() const;
};

/// Returns a standing for each seat, in their order. `jobs` may include those of other namespaces.
[[nodiscard]] QList<Standing> standingsOf(const QList<Seat> &seats, const QList<JobPtr> &jobs, qint64 now);

/// Returns a sentence such as "30 students: 2 stuck, 12 running, 16 not started."
[[nodiscard]] QString standingsSummary(const QList<Standing> &standings);
[[nodiscard]] QByteArray standingsCsv(const QList<Standing> &standings);
/// Returns a text such as "1 student" or "30 students".
[[nodiscard]] QString studentCountText(qsizetype count);

} // namespace gpuperch
