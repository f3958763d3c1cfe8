#include "widgets/look/rowtable.h"

#include "base/matching.h"
#include "widgets/look/celldelegate.h"

#include <QHeaderView>
#include <QSet>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>

namespace gpuperch {
namespace {

constexpr int idRole = Qt::UserRole;
constexpr int toneRole = Qt::UserRole + 1;
constexpr int sortValueRole = Qt::UserRole + 2;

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
        if (const QString text = index.data().toString(); look == RowTable::Column::Qualified)
            return {.elision = Qt::ElideMiddle, .footnote = text.section(u'/', 0, -2), .text = text.section(u'/', -1)};
        // The names of one family differ at the end.
        return {.isSecondary = look == RowTable::Column::Secondary,
                .elision = index.column() == 0 ? Qt::ElideMiddle : Qt::ElideRight};
    }

    const QList<RowTable::Column> m_columns;
};

} // namespace

class RowTable::Arrangement : public QSortFilterProxyModel
{
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    void setWords(const QStringList &words)
    {
        m_words = words;
        invalidateRowsFilter();
    }

protected:
    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex &) const override
    {
        QString texts;
        for (int column = 0; column < sourceModel()->columnCount() && !m_words.isEmpty(); ++column)
            texts += sourceModel()->index(row, column).data().toString() + u'\n';
        return std::ranges::all_of(m_words,
                                   [&texts](const QString &word) { return texts.contains(word, Qt::CaseInsensitive); });
    }

    [[nodiscard]] bool lessThan(const QModelIndex &left, const QModelIndex &right) const override
    {
        if (const double one = left.data(sortValueRole).toDouble(), other = right.data(sortValueRole).toDouble();
            one != other)
            return one < other;
        return std::is_lt(compareNaturally(left.data().toString(), right.data().toString()));
    }

private:
    QStringList m_words;
};

RowTable::RowTable(const QList<Column> &columns)
    : m_columns(columns), m_rows(new QStandardItemModel(this)), m_filter(new Arrangement(this))
{
    QStringList titles;
    std::ranges::transform(columns, std::back_inserter(titles), &Column::title);
    m_rows->setHorizontalHeaderLabels(titles);
    m_filter->setSourceModel(m_rows);
    setModel(m_filter);
    setItemDelegate(new RowDelegate(columns, this));
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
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
            if (!ids.contains(idAt(position)))
                m_rows->removeRow(position);
        }
        for (int position = 0; position < rows.size(); ++position) {
            const auto &[id, cells, tone, sortValues] = rows[position];
            if (idAt(position) != id)
                m_rows->insertRow(position);
            m_rows->setData(m_rows->index(position, 0), id, idRole);
            m_rows->setData(m_rows->index(position, 0), static_cast<int>(tone), toneRole);
            for (int column = 0; column < cells.size(); ++column) {
                m_rows->setItemData(m_rows->index(position, column),
                                    {{Qt::DisplayRole, cells[column]}, {sortValueRole, sortValues.value(column)}});
            }
        }
        // A row that has moved up was inserted anew, and its old place is among those that are cut off here.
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
        positions.append(positionOf(index));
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

qsizetype RowTable::positionOf(const QModelIndex &index) const
{
    return m_filter->mapToSource(index).row();
}

void RowTable::setFilter(const QString &text)
{
    m_filter->setWords(wordsOfQuery(text));
}

// Otherwise the view would select a neighbour, which the next click on Delete would hit.
void RowTable::rowsAboutToBeRemoved(const QModelIndex &parent, int first, int last)
{
    if (const int current = currentIndex().row(); current >= first && current <= last)
        selectionModel()->clearCurrentIndex();
    ListTable::rowsAboutToBeRemoved(parent, first, last);
}

QList<ListTable::ColumnWidth> RowTable::columnWidths() const
{
    QList<ColumnWidth> widths;
    for (const Column &column : m_columns)
        widths.append({column.leastWidth, column.shareOfRest, column.yieldsAs});
    return widths;
}

} // namespace gpuperch
