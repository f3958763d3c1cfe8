#pragma once

#include "models/tables/resultstablemodel.h"
#include "widgets/look/listtable.h"

class QSortFilterProxyModel;

namespace gpuperch {

/// The table of runs. Each run has a colour, which it keeps however the table is sorted or filtered. `model` must
/// outlive it.
class ResultsTable : public ListTable
{
    Q_OBJECT

public:
    explicit ResultsTable(ResultsTableModel &model);

    /// Shows only the runs that have all the words, in any cell or as NAME=VALUE of a parameter.
    void setFilter(const QString &text);
    /// Both are in the table's order.
    [[nodiscard]] QList<Run> shownRuns() const;
    [[nodiscard]] QList<Run> selectedRuns() const;
    /// Returns the number of the run's colour, for seriesPen().
    [[nodiscard]] qsizetype penOf(const QString &runId) const { return m_pens.value(runId); }
    [[nodiscard]] const Run &runAt(const QModelIndex &index) const;
    /// Call it when the model has changed.
    void refresh();

protected:
    [[nodiscard]] QList<ColumnWidth> columnWidths() const override;

private:
    const ResultsTableModel &m_model;
    QSortFilterProxyModel *m_order;
    QHash<QString, qsizetype> m_pens;
};

} // namespace gpuperch
