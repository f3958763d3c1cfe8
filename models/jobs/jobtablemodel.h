#pragma once

#include "models/jobs/jobstore.h"

#include <QAbstractTableModel>

namespace gpuperch {

/// The store's jobs, filtered and sorted. It does both itself, because QSortFilterProxyModel compares through
/// QVariant and signals every scattered row apart; here a batch costs one pass and at most three signals.
/// Persistent indexes follow their job through every change, which keeps a view's selection.
class JobTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { Name, Namespace, State, Message, Gpus, Loss, Image, Owner, Node, Age, ColumnCount };

    explicit JobTableModel(const JobStore &store, QObject *parent = nullptr);

    /// Keeps the jobs of `group` in which every word of `text` occurs somewhere, in any letter case.
    void setFilter(const QString &text, StateGroup group);
    void sort(int column, Qt::SortOrder order) override;

    [[nodiscard]] const JobPtr &jobAt(int row) const { return m_rows[static_cast<size_t>(row)]; }
    /// -1 if the job is not shown.
    [[nodiscard]] int rowOf(const QString &id) const;

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    using Rows = std::vector<JobPtr>;

    [[nodiscard]] bool accepts(const JobPtr &job) const;
    [[nodiscard]] bool precedes(const JobPtr &left, const JobPtr &right) const;
    [[nodiscard]] auto ordering() const;
    [[nodiscard]] int find(const Rows &rows, const JobPtr &job) const;
    void apply(const std::vector<JobChange> &changes);
    void rebuild();
    void replaceRows(Rows rows);

    const JobStore &m_store;
    Rows m_rows;
    QStringList m_filterWords;
    StateGroup m_group = StateGroup::All;
    Column m_sortColumn = Age;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace gpuperch
