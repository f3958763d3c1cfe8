#pragma once

#include "models/tables/jobsortfilter.h"
#include "models/tables/sweeprows.h"

#include <QAbstractTableModel>
#include <QFutureWatcher>
#include <QSet>

namespace gpuperch {

/// Shows the jobs of a JobStore for each cluster, filtered and sorted. It does both itself, because
/// QSortFilterProxyModel compares through QVariant and signals every scattered row apart; here a batch costs one pass
/// and at most three signals. Persistent indexes follow their job through every change, which keeps a view's selection.
/// It lives on the main thread, and each store must live for as long as it is shown. A long list takes a new filter or
/// order a moment later, since another thread arranges it.
///
/// A sweep's runs and a job's replicas are folded under one row. The model is a table all the same, since a QTreeView
/// lays out every row at each change.
class JobTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using Column = JobSortFilter::Column;
    using enum JobSortFilter::Column;

    enum class Fold { None, Closed, Open };

    static constexpr qsizetype mostJobsArrangedAtOnce = 2000;

    explicit JobTableModel(const JobStore &store, QObject *parent = nullptr);

    /// No two of the stores may follow the same context.
    void setStores(const QList<const JobStore *> &stores);
    /// Keeps the jobs of `group` in which every word of `text` occurs somewhere, in any letter case. If `context` is
    /// given, it keeps only that cluster's.
    void setFilter(const QString &text, StateGroup group, const QString &context = {});
    /// Sets whether the Namespace column shows queues instead.
    void setListsQueues(bool listsQueues);
    /// Sets the values by which the Loss column sorts.
    void setLosses(const JobSortFilter::Losses &losses);
    [[nodiscard]] bool isSortedByLoss() const { return m_wanted.column == Loss; }
    void sort(int column, Qt::SortOrder order) override;
    /// Returns how many jobs the filter would keep if its group were `group`.
    [[nodiscard]] int count(StateGroup group) const { return m_counts.of(group); }

    /// Returns what a row shows. For a sweep or a replica, that is a Job which no cluster has.
    [[nodiscard]] const JobPtr &shownAt(int row) const { return lineAt(row).shown; }
    /// Returns whether shownAt() is a real job.
    [[nodiscard]] bool isJob(int row) const;
    /// Returns the jobs that a row stands for: a sweep's runs, a replica's job, or the job itself.
    [[nodiscard]] QList<JobPtr> jobsAt(int row) const;
    /// Returns -1 if the job is not shown.
    [[nodiscard]] int rowOf(const QString &id, const QString &context = {}) const;

    /// Returns the row that `row` is folded under, or -1.
    [[nodiscard]] int parentOf(int row) const { return lineAt(row).parentRow; }
    [[nodiscard]] Fold foldOf(int row) const;
    void setOpen(int row, bool isOpen);
    /// Opens the sweep of this job, if it has one.
    void unfold(const QString &id, const QString &context);

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    using Rows = JobSortFilter::Rows;
    using Key = std::pair<QString, QString>; ///< A context and an id.

    /// A row that is open, and the rows under it.
    struct Branch
    {
        JobPtr parent;
        Rows children;
        int top = 0; ///< The parent's index in m_tops.
    };

    struct Line
    {
        const JobPtr &shown;
        int parentRow = -1;
    };

    /// An arrangement that another thread is making, and what has changed since it began.
    struct Pending
    {
        JobSortFilter arrangement;
        QFutureWatcher<std::pair<Rows, StateCounts>> result;
        QHash<Key, JobChange> missed;
    };

    void apply(std::vector<JobChange> changes);
    [[nodiscard]] JobPtr stored(const QString &id, const QString &context) const;
    [[nodiscard]] Line lineAt(int row) const;
    [[nodiscard]] int rowOfTop(int top) const;
    [[nodiscard]] Rows childrenOf(const Job &parent) const;
    [[nodiscard]] std::vector<Branch> openBranches() const;
    void setOpen(const Key &key, bool isOpen);
    void dropForgottenRows();
    void rearrange();
    void finishPending();
    void replaceTops(Rows tops);
    /// `change` is given m_tops, and must return `topCount` rows.
    void changeTops(int topCount, const std::function<Rows(Rows)> &change);

    QList<const JobStore *> m_stores;
    SweepRows m_sweeps;
    Rows m_tops; ///< The rows that are under no other.
    QSet<Key> m_open;
    std::vector<Branch> m_branches; ///< In the order of m_tops.
    int m_rowCount = 0;
    StateCounts m_counts;
    JobSortFilter m_shown;
    JobSortFilter m_wanted;
    std::unique_ptr<Pending> m_pending;
    bool m_listsQueues = false;
};

} // namespace gpuperch
