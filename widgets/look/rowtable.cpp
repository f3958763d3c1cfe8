#include "widgets/look/rowtable.h"

#include "widgets/look/celldelegate.h"

#include <QSet>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>

namespace gpuperch {
namespace {

constexpr int idRole = Qt::UserRole;
constexpr int toneRole = Qt::UserRole + 1;

class RowDelegate : public CellDelegate
{
public:
    RowDelegate(QList<RowTable::Column> columns, QObject *parent) : CellDelegate(parent), m_columns(std::move(columns))
    {
    }

private:
    [[nodiscard]] Look lookOf(const QModelIndex &index) const override
    {
        const RowTable::Column::Look look = m_columns[index.column()].look;
        if (look == RowTable::Column::Pill)
            return {.pill = static_cast<Tone>(index.siblingAtColumn(0).data(toneRole).toInt())};
        return {.isSecondary = look == RowTable::Column::Secondary};
    }

    const QList<RowTable::Column> m_columns;
};

} // namespace

RowTable::RowTable(const QList<Column> &columns)
    : m_columns(columns), m_rows(new QStandardItemModel(this)), m_filter(new QSortFilterProxyModel(this))
{
    QStringList titles;
    std::ranges::transform(columns, std::back_inserter(titles), &Column::title);
    m_rows->setHorizontalHeaderLabels(titles);
    m_filter->setSourceModel(m_rows);
    m_filter->setFilterKeyColumn(-1);
    m_filter->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setModel(m_filter);
    setItemDelegate(new RowDelegate(columns, this));
    setUpList(this);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &RowTable::selectedRowsChanged);
}

void RowTable::setRows(const QList<Row> &rows)
{
    {
        // Until the end, positions do not match the caller's list.
        const QSignalBlocker quiet(this);
        QSet<QString> ids;
        for (const Row &row : rows)
            ids.insert(row.id);
        const auto idAt = [this](int position) { return m_rows->index(position, 0).data(idRole).toString(); };
        QSet<QString> selectedIds;
        for (const qsizetype position : selectedPositions())
            selectedIds.insert(idAt(static_cast<int>(position)));
        for (int position = m_rows->rowCount() - 1; position >= 0; --position) {
            if (ids.contains(idAt(position)))
                continue;
            // Otherwise the view would select a neighbour, which the next click on Delete would hit.
            if (m_filter->mapToSource(currentIndex()).row() == position)
                selectionModel()->clearCurrentIndex();
            m_rows->removeRow(position);
        }
        for (int position = 0; position < rows.size(); ++position) {
            const auto &[id, cells, tone] = rows[position];
            if (idAt(position) != id)
                m_rows->insertRow(position);
            m_rows->setData(m_rows->index(position, 0), id, idRole);
            m_rows->setData(m_rows->index(position, 0), static_cast<int>(tone), toneRole);
            for (int column = 0; column < cells.size(); ++column)
                m_rows->setData(m_rows->index(position, column), cells[column]);
        }
        // A row that has moved up was inserted anew, and its old place is among those that are cut off here.
        if (m_filter->mapToSource(currentIndex()).row() >= rows.size())
            selectionModel()->clearCurrentIndex();
        m_rows->setRowCount(static_cast<int>(rows.size()));
        for (int position = 0; position < rows.size(); ++position) {
            if (selectedIds.contains(rows[position].id))
                selectionModel()->select(m_filter->mapFromSource(m_rows->index(position, 0)),
                                         QItemSelectionModel::Select | QItemSelectionModel::Rows);
        }
    }
    emit selectedRowsChanged();
}

QList<qsizetype> RowTable::selectedPositions() const
{
    QList<qsizetype> positions;
    for (const QModelIndex &index : selectionModel()->selectedRows())
        positions.append(m_filter->mapToSource(index).row());
    return positions;
}

void RowTable::selectId(const QString &id)
{
    const QModelIndex found = m_filter->match(m_filter->index(0, 0), idRole, id, 1, Qt::MatchExactly).value(0);
    if (found.isValid())
        selectRow(found.row());
    else
        clearSelection();
}

void RowTable::setFilter(const QString &text)
{
    m_filter->setFilterFixedString(text.trimmed());
}

void RowTable::setColumnShown(int column, bool isShown)
{
    setColumnHidden(column, !isShown);
    fitColumns();
}

void RowTable::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void RowTable::fitColumns()
{
    QList<ColumnWidth> widths;
    for (const Column &column : m_columns)
        widths.append({column.leastWidth, column.shareOfRest});
    shareWidth(this, widths);
}

} // namespace gpuperch
