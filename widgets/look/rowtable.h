#pragma once

#include "widgets/look/theme.h"

#include <QResizeEvent>
#include <QTableView>

class QSortFilterProxyModel;
class QStandardItemModel;

namespace gpuperch {

/// A table of text for a list that is replaced as a whole. The selection stays with its rows.
class RowTable : public QTableView
{
    Q_OBJECT

public:
    struct Column
    {
        enum Look { Plain, Secondary, Pill };

        QString title;
        int leastWidth = 100;
        int shareOfRest = 0;
        Look look = Plain;
    };

    struct Row
    {
        QString id;
        QStringList cells;
        Tone tone = Tone::Neutral; ///< The colour of the row's pill cell.
    };

    explicit RowTable(const QList<Column> &columns);

    void setRows(const QList<Row> &rows);
    /// Returns the selected rows' positions in the list passed to setRows(), regardless of the filter.
    [[nodiscard]] QList<qsizetype> selectedPositions() const;
    /// Selects the row with this id, or none if the filter hides it.
    void selectId(const QString &id);
    void setFilter(const QString &text);
    void setColumnShown(int column, bool isShown);

signals:
    void selectedRowsChanged();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitColumns();

    const QList<Column> m_columns;
    QStandardItemModel *m_rows;
    QSortFilterProxyModel *m_filter;
};

} // namespace gpuperch
