#pragma once

#include "models/feeds/jobstore.h"

namespace gpuperch {

/// Which jobs a table shows, and in what order. A plain value, so any thread may arrange rows by it.
struct JobSortFilter
{
    // The settings store these numbers, so a new column goes last wherever it is shown.
    enum Column { Name, Namespace, State, Message, Gpus, Loss, Image, Owner, Node, Age, Context, ColumnCount };
    using Rows = std::vector<JobPtr>;
    using Losses = QHash<QString, QHash<QString, double>>; ///< By context, then by job id.

    QStringList words; ///< Each must occur somewhere in a job, in any letter case.
    StateGroup group = StateGroup::All;
    Column column = Age;
    Qt::SortOrder order = Qt::AscendingOrder;
    Losses losses;                 ///< Set while the column is Loss. Jobs without one come last in either order.
    QString context;               ///< If set, only this cluster's jobs are shown.
    bool searchesContexts = false; ///< A word may also occur in the name of the job's cluster.

    [[nodiscard]] Rows rowsOf(const QList<QHash<QString, JobPtr>> &clusters) const;
    [[nodiscard]] Rows sorted(const QList<JobPtr> &jobs) const;
    /// Counts the jobs that the words and the context let through, whatever the group.
    [[nodiscard]] StateCounts countsOf(const QList<QHash<QString, JobPtr>> &clusters) const;
    void recount(StateCounts &counts, const JobChange &change) const;
    /// Returns `rows` with `changes` applied. Each job occurs once in `changes`.
    [[nodiscard]] Rows updated(Rows rows, const std::vector<JobChange> &changes) const;
    /// Returns the job's index in `rows`, or -1.
    [[nodiscard]] int find(const Rows &rows, const JobPtr &job) const;
    /// Returns whether a job that is shown stays in its row after the change.
    [[nodiscard]] bool keepsPlace(const JobChange &change) const;
    /// Returns whether a job or a sweep has a row that is under no other.
    [[nodiscard]] bool accepts(const JobPtr &job) const;

    [[nodiscard]] static QString cellText(const Job &job, Column column);
    bool operator==(const JobSortFilter &) const = default;
};

} // namespace gpuperch
