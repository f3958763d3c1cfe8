#pragma once

#include "models/feeds/jobstore.h"

namespace gpuperch {

/// Which jobs a table shows, and in what order. A plain value, so any thread may arrange rows by it.
struct JobSortFilter
{
    enum Column { Name, Namespace, State, Message, Gpus, Loss, Image, Owner, Node, Age, ColumnCount };
    using Rows = std::vector<JobPtr>;

    QStringList words; ///< Each must occur somewhere in a job, in any letter case.
    StateGroup group = StateGroup::All;
    Column column = Age;
    Qt::SortOrder order = Qt::AscendingOrder;
    QHash<QString, double> losses; ///< By job id, while the column is Loss. Jobs without one come last in either order.

    [[nodiscard]] Rows rowsOf(const QHash<QString, JobPtr> &jobs) const;
    /// Returns `rows` with `changes` applied. Each job occurs once in `changes`.
    [[nodiscard]] Rows updated(Rows rows, const std::vector<JobChange> &changes) const;
    /// Returns the job's index in `rows`, or -1.
    [[nodiscard]] int find(const Rows &rows, const JobPtr &job) const;
    /// Returns whether a job that is shown stays in its row after the change.
    [[nodiscard]] bool keepsPlace(const JobChange &change) const;
    [[nodiscard]] bool accepts(const JobPtr &job) const;

    [[nodiscard]] static QString cellText(const Job &job, Column column);
    bool operator==(const JobSortFilter &) const = default;
};

} // namespace gpuperch
