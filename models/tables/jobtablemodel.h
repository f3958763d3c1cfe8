#pragma once

#include "models/tables/jobsortfilter.h"

#include <QAbstractTableModel>
#include <QFutureWatcher>

namespace gpuperch {

/// Shows the jobs of a JobStore for each cluster, filtered and sorted. It does both itself, because
/// QSortFilterProxyModel compares through QVariant and signals every scattered row apart; here a batch costs one pass
/// and at most three signals. Persistent indexes follow their job through every change, which keeps a view's selection.
/// It lives on the main thread, and each store must live for as long as it is shown. A long list takes a new filter or
/// order a moment later, since another thread arranges it.
class JobTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using Column = JobSortFilter::Column;
    using enum JobSortFilter::Column;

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

    [[nodiscard]] const JobPtr &jobAt(int row) const { return m_rows[static_cast<size_t>(row)]; }
    /// Returns -1 if the job is not shown.
    [[nodiscard]] int rowOf(const QString &id, const QString &context = {}) const;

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
        QHash<std::pair<QString, QString>, JobChange> missed; ///< By context and id.
    };

    void apply(const std::vector<JobChange> &changes);
    [[nodiscard]] JobPtr stored(const QString &id, const QString &context) const;
    void dropForgottenRows();
    void rearrange();
    void finishPending();
    void replaceRows(Rows rows);
    /// `change` is given the rows, and must return `newCount`. `standIn` is any job, and is needed if the table grows.
    void changeRows(int newCount, JobPtr standIn, const std::function<Rows(Rows)> &change);

    QList<const JobStore *> m_stores;
    Rows m_rows;
    JobSortFilter m_shown;
    JobSortFilter m_wanted;
    std::unique_ptr<Pending> m_pending;
    bool m_listsQueues = false;
};

} // namespace gpuperch
