#include "widgets/results/resultstable.h"

#include "base/matching.h"
#include "base/text.h"
#include "widgets/charts/marks.h"
#include "widgets/look/celldelegate.h"
#include "widgets/look/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QSortFilterProxyModel>

namespace gpuperch {

namespace {

constexpr int headingPadding = 30;

class RunOrder : public QSortFilterProxyModel
{
public:
    RunOrder(const ResultsTableModel &model, QObject *parent) : QSortFilterProxyModel(parent), m_model(model) {}

    void setWords(const QStringList &wanted)
    {
        m_words = wanted;
        invalidateRowsFilter();
    }

protected:
    [[nodiscard]] bool lessThan(const QModelIndex &left, const QModelIndex &right) const override
    {
        const auto keyOf = [this](const QModelIndex &index) {
            const QVariant value = index.data(ResultsTableModel::SortRole);
            const bool isText = value.typeId() == QMetaType::QString;
            return std::tuple(value.isValid() == (sortOrder() == Qt::DescendingOrder), isText,
                              isText ? 0 : value.toDouble(), isText ? value.toString() : QString());
        };
        return keyOf(left) < keyOf(right);
    }

    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex &) const override
    {
        const Run &run = m_model.runs()[row];
        QStringList texts{run.record.sweep, run.record.owner};
        for (int column = 0; column < m_model.columnCount(); ++column)
            texts.append(m_model.index(row, column).data().toString());
        for (const auto [name, value] : run.params.asKeyValueRange())
            texts.append(name + u'=' + value);
        return std::ranges::all_of(m_words, [all = texts.join(u'\n')](const QString &word) {
            return all.contains(word, Qt::CaseInsensitive);
        });
    }

private:
    const ResultsTableModel &m_model;
    QStringList m_words;
};

class RunDelegate : public CellDelegate
{
public:
    RunDelegate(const ResultsTableModel &model, ResultsTable *table)
        : CellDelegate(table), m_model(model), m_table(*table)
    {
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        CellDelegate::paint(painter, option, index);
        if (index.column() == 0)
            painter->fillRect(QRect(option.rect.left() + 3, option.rect.top() + 8, 4, option.rect.height() - 17),
                              seriesPen(m_table.penOf(m_table.runAt(index).id())).color());
    }

private:
    [[nodiscard]] Look lookOf(const QModelIndex &index) const override
    {
        const ResultsTableModel::Column::Kind kind = m_model.columns()[index.column()].kind;
        const Run &run = m_table.runAt(index);
        if (kind != ResultsTableModel::Column::State)
            return {.isSecondary = kind >= ResultsTableModel::Column::Duration,
                    .elision = Qt::ElideMiddle,
                    .footnote = index.data(ResultsTableModel::RemarkRole).toString()};
        const bool isBad = run.hasDiverged() || (!run.job && run.times.outcome == RunTimes::Failed);
        return {.pill = isBad ? Tone::Bad : run.job ? toneOf(run.job->progress) : Tone::Neutral};
    }

    const ResultsTableModel &m_model;
    const ResultsTable &m_table;
};

} // namespace

ResultsTable::ResultsTable(ResultsTableModel &model) : m_model(model), m_order(new RunOrder(model, this))
{
    setAccessibleName(Tr::tr("Results"));
    m_order->setSourceModel(&model);
    setModel(m_order);
    setItemDelegate(new RunDelegate(model, this));
    horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
    setSortingEnabled(true);
}

void ResultsTable::setFilter(const QString &text)
{
    static_cast<RunOrder *>(m_order)->setWords(wordsOfQuery(text));
}

QList<Run> ResultsTable::shownRuns() const
{
    QList<Run> runs;
    for (int row = 0; row < m_order->rowCount(); ++row)
        runs.append(runAt(m_order->index(row, 0)));
    return runs;
}

QList<Run> ResultsTable::selectedRuns() const
{
    QList<Run> runs;
    for (int row = 0; row < m_order->rowCount(); ++row) {
        if (const QModelIndex index = m_order->index(row, 0); selectionModel()->isSelected(index))
            runs.append(runAt(index));
    }
    return runs;
}

const Run &ResultsTable::runAt(const QModelIndex &index) const
{
    return m_model.runs()[m_order->mapToSource(index).row()];
}

void ResultsTable::refresh()
{
    QList<Run> byAge = m_model.runs();
    std::ranges::stable_sort(byAge, {}, &Run::createdAt);
    if (byAge.isEmpty())
        m_pens.clear();
    for (const Run &run : std::as_const(byAge))
        m_pens.insert(run.id(), m_pens.value(run.id(), m_pens.size()));
    sortByColumn(std::max(horizontalHeader()->sortIndicatorSection(), 0), horizontalHeader()->sortIndicatorOrder());
    fitColumns();
}

// The parameters and the latest figures must be whole. The other columns give way if that spares the scroll bar.
QList<ListTable::ColumnWidth> ResultsTable::columnWidths() const
{
    using Column = ResultsTableModel::Column;
    const QList<Column::Kind> yielding{Column::Code, Column::Size, Column::GpuHours, Column::Duration, Column::Best};
    QList<ColumnWidth> widths;
    int needed = 0;
    for (int column = 0; column < m_model.columnCount(); ++column) {
        // The header's own hint is zero for a column that has given way.
        const QString heading = m_model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        const int wanted = std::max(sizeHintForColumn(column), fontMetrics().size(0, heading).width() + headingPadding);
        const int turn = static_cast<int>(yielding.indexOf(m_model.columns()[column].kind)) + 1;
        widths.append({std::clamp(wanted, column == 0 ? 140 : 50, 200), column == 0 ? 3 : 1, turn});
        needed += turn == 0 ? widths.last().least : 0;
    }
    for (ColumnWidth &width : widths)
        width.yieldsAs = needed <= viewport()->width() ? width.yieldsAs : 0;
    return widths;
}

} // namespace gpuperch
