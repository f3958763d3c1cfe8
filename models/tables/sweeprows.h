#pragma once

#include "models/feeds/jobstore.h"

namespace gpuperch {

/// Keeps a row for each sweep, under which a table folds its runs. Such a row is a Job that no cluster has, so it must
/// never reach an action.
class SweepRows
{
public:
    [[nodiscard]] static bool isSweep(const Job &row);
    /// Returns the id of the row that a run is folded under.
    [[nodiscard]] static QString idFor(const Job &run);

    /// Forgets everything, and finds the sweeps among the jobs of `stores`.
    void reset(const QList<const JobStore *> &stores);
    /// Takes note of changes to jobs, and returns the changes to the sweeps' rows that follow from them.
    [[nodiscard]] std::vector<JobChange> apply(const std::vector<JobChange> &changes);

    /// Returns the rows, under keys that mean nothing to the caller.
    [[nodiscard]] const QHash<QString, JobPtr> &rows() const { return m_rows; }
    /// Returns null if there is no such sweep.
    [[nodiscard]] JobPtr row(const QString &id, const QString &context) const;
    [[nodiscard]] QList<JobPtr> runsOf(const Job &row) const;

private:
    QHash<QString, JobPtr> m_rows;
    QHash<QString, QHash<QString, JobPtr>> m_runs; ///< By the key of their row, and then by id.
};

} // namespace gpuperch
