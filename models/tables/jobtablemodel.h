#pragma once

#include "models/tables/jobsortfilter.h"

#include <QAbstractTableModel>
#include <QFutureWatcher>

namespace gpuperch {

/// Shows a JobStore's jobs, filtered and sorted. It does both itself, because QSortFilterProxyModel compares through
/// QVariant and signals every scattered row apart; here a batch costs one pass and at most three signals. Persistent
/// indexes follow their job through every change, which keeps a view's selection.
/// It lives on the main thread, and the store must outlive it. A long list takes a new filter or order a moment later,
/// since another thread arranges it.
class JobTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using Column = JobSortFilter::Column;
    using enum JobSortFilter::Column;

    static constexpr qsizetype mostJobsArrangedAtOnce = 2000;

    explicit JobTableModel(const JobStore &store, QObject *parent = nullptr);

    /// Keeps the jobs of `group` in which every word of `text` occurs somewhere, in any letter case.
    void setFilter(const QString &text, StateGroup group);
    /// Sets whether the Namespace column shows queues instead.
    void setListsQueues(bool listsQueues);
    /// Sets the values by which the Loss column sorts, by job id.
    void setLosses(const QHash<QString, double> &losses);
    [[nodiscard]] bool isSortedByLoss() const { return m_wanted.column == Loss; }
    void sort(int column, Qt::SortOrder order) override;

    [[nodiscard]] const JobPtr &jobAt(int row) const { return m_rows[static_cast<size_t>(row)]; }
    /// Returns -1 if the job is not shown.
    [[nodiscard]] int rowOf(const QString &id) const;

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    using Rows = JobSortFilter::Rows;

    /// An arrangement that another thread is making, and what has changed since it began.
    struct Pending
    {
        JobSortFilter arrangement;
        QFutureWatcher<Rows> rows;
        QHash<QString, JobChange> missed;
    };

    void apply(const std::vector<JobChange> &changes);
    void rearrange();
    void finishPending();
    void replaceRows(Rows rows);

    const JobStore &m_store;
    Rows m_rows;
    JobSortFilter m_shown;
    JobSortFilter m_wanted;
    std::unique_ptr<Pending> m_pending;
    bool m_listsQueues = false;
};

} // namespace gpuperch
