#pragma once

#include "widgets/look/listtable.h"
#include "widgets/look/theme.h"

class QStandardItemModel;

namespace gpuperch {

/// A table of text for a list that is replaced as a whole. The selection stays with its rows. They are in the
/// order of the list until the user sorts them.
class RowTable : public ListTable
{
    Q_OBJECT

public:
    struct Column
    {
        /// A Qualified cell holds "namespace/name", and shows the namespace beneath the name.
        enum Look { Plain, Secondary, Pill, Qualified };

        QString title;
        int leastWidth = 100;
        int shareOfRest = 0;
        Look look = Plain;
        int yieldsAs = 0; ///< See ListTable::ColumnWidth.
    };

    struct Row
    {
        QString id;
        QStringList cells;
        Tone tone = Tone::Neutral;    ///< The colour of the row's pill cell.
        QMap<int, double> sortValues; ///< By column, for cells whose texts do not sort, such as times and sizes.
    };

    explicit RowTable(const QList<Column> &columns);

    void setRows(const QList<Row> &rows);
    /// Returns the selected rows' positions in the list passed to setRows(), regardless of the filter.
    [[nodiscard]] QList<qsizetype> selectedPositions() const;
    /// Selects the row with this id, or none if the filter hides it.
    void selectId(const QString &id);
    /// Returns the position of an index of model(), as for selectedPositions().
    [[nodiscard]] qsizetype positionOf(const QModelIndex &index) const;
    /// Shows only the rows in which every word of `text` occurs somewhere, in any letter case.
    void setFilter(const QString &text);

signals:
    void selectedRowsChanged();

protected:
    [[nodiscard]] QList<ColumnWidth> columnWidths() const override;
    void rowsAboutToBeRemoved(const QModelIndex &parent, int first, int last) override;

private:
    class Arrangement;

    const QList<Column> m_columns;
    QStandardItemModel *m_rows;
    Arrangement *m_filter;
};

} // namespace gpuperch
