#include "models/tables/resultstablemodel.h"

#include "base/duration.h"
#include "base/text.h"
#include "models/results/comparison.h"
#include "models/rules/metrics/series.h"

#include <QDateTime>

#include <cmath>

namespace gpuperch {

namespace {

using ResultColumn = ResultsTableModel::Column;

constexpr qsizetype usualMetricCount = 2;
constexpr qsizetype maxParamColumns = 30;
// What a sweep varies belongs beside the name, but a long list of parameters would push the figures out of sight.
constexpr qsizetype paramsBeforeMetrics = 2;
constexpr int resultDigits = 4;

std::optional<double> figureOf(const Run &run, const ResultColumn &column)
{
    const ScalarSummary *summary =
        column.kind == ResultColumn::Last || column.kind == ResultColumn::Best ? run.metric(column.key) : nullptr;
    return summary ? std::optional(column.kind == ResultColumn::Last ? summary->last : bestOf(*summary)) : std::nullopt;
}

QString cellTextOf(const Run &run, const ResultColumn &column)
{
    switch (column.kind) {
    case ResultColumn::Name:
        return run.name();
    case ResultColumn::State:
        return run.hasDiverged() ? Tr::tr("%1 · NaN").arg(run.stateName()) : run.stateName();
    case ResultColumn::Param:
        return run.params.value(column.key);
    case ResultColumn::Duration:
        return run.times.startedAt > 0 ? durationText(std::chrono::seconds(run.times.seconds)) : QString();
    case ResultColumn::GpuHours:
        return QLocale().toString(run.times.gpuHours, 'f', 2);
    case ResultColumn::Size:
        return run.bytes ? QLocale().formattedDataSize(*run.bytes, 1) : QString();
    case ResultColumn::Code:
        return run.record.code.left(8);
    default:
        const std::optional<double> figure = figureOf(run, column);
        return figure ? scalarText(*figure, resultDigits) : QString();
    }
}

QVariant sortKeyOf(const Run &run, const ResultColumn &column)
{
    if (const std::optional<double> figure = figureOf(run, column))
        return std::isnan(*figure) ? QVariant() : *figure;
    if (column.kind == ResultColumn::Duration)
        return static_cast<double>(run.times.seconds);
    if (column.kind == ResultColumn::GpuHours)
        return run.times.gpuHours;
    if (column.kind == ResultColumn::Size && run.bytes)
        return static_cast<double>(*run.bytes);
    const QString text = cellTextOf(run, column);
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return text.isEmpty()                                                            ? QVariant()
           : isNumber && std::isfinite(number) && column.kind == ResultColumn::Param ? QVariant(number)
                                                                                     : text;
}

} // namespace

void ResultsTableModel::setRuns(const QList<Run> &runs)
{
    QHash<QString, const Run *> wanted;
    for (const Run &run : runs)
        wanted.insert(run.id(), &run);
    for (int row = rowCount() - 1; row >= 0; --row) {
        if (const Run *run = wanted.take(m_runs[row].id())) {
            m_runs[row] = *run;
        } else {
            beginRemoveRows({}, row, row);
            m_runs.removeAt(row);
            endRemoveRows();
        }
    }
    if (!wanted.isEmpty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(wanted.size()) - 1);
        std::ranges::copy_if(runs, std::back_inserter(m_runs),
                             [&wanted](const Run &run) { return wanted.value(run.id()) == &run; });
        endInsertRows();
    }
    updateColumns();
}

void ResultsTableModel::setMetrics(const std::optional<QStringList> &names)
{
    m_metrics = names;
    updateColumns();
}

void ResultsTableModel::setBaseline(const QString &runId)
{
    m_baselineId = runId;
    updateColumns();
}

QStringList ResultsTableModel::shownMetrics() const
{
    return m_metrics.value_or(mainMetrics(metricNamesOf(m_runs), usualMetricCount));
}

const Run *ResultsTableModel::baseline() const
{
    const auto found = m_baselineId.isEmpty() ? m_runs.end() : std::ranges::find(m_runs, m_baselineId, &Run::id);
    return found == m_runs.end() ? nullptr : &*found;
}

int ResultsTableModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_runs.size());
}

int ResultsTableModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant ResultsTableModel::data(const QModelIndex &index, int role) const
{
    const Run &run = m_runs[index.row()];
    const Column &column = m_columns[index.column()];
    if (role == Qt::DisplayRole)
        return cellTextOf(run, column);
    return role == SortRole ? sortKeyOf(run, column) : role == RemarkRole ? remarkOn(run, column) : QVariant();
}

QVariant ResultsTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const Column column = m_columns.value(section);
    if (orientation == Qt::Horizontal && role == Qt::AccessibleTextRole && column.kind == Column::Best)
        return Tr::tr("Best %1").arg(column.key);
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    const QString key = oneLine(column.key, 40);
    // In the order of Column::Kind.
    return QStringList{Tr::tr("Run"),
                       Tr::tr("State"),
                       key,
                       key,
                       (isLowerBetter(column.key) ? Tr::tr("Lowest\n%1") : Tr::tr("Highest\n%1")).arg(key),
                       Tr::tr("Run time"),
                       Tr::tr("GPU-hours"),
                       Tr::tr("Size"),
                       Tr::tr("Code")}
        .at(column.kind);
}

void ResultsTableModel::updateColumns()
{
    QList<Column> wanted{{Column::Name}, {Column::State}};
    const QStringList params = differingParams(m_runs).mid(0, maxParamColumns);
    for (const QString &name : params.mid(0, paramsBeforeMetrics))
        wanted.append({Column::Param, name});
    for (const QString &name : shownMetrics())
        wanted += {{Column::Last, name}, {Column::Best, name}};
    for (const QString &name : params.mid(paramsBeforeMetrics))
        wanted.append({Column::Param, name});
    wanted += {{Column::Duration}, {Column::GpuHours}, {Column::Size}, {Column::Code}};
    // Column by column, so that the view stays sorted by the one that it was.
    for (int place = columnCount() - 1; place >= 0; --place) {
        const qsizetype later = place + 1 < columnCount() ? wanted.indexOf(m_columns[place + 1]) : wanted.size();
        if (!wanted.first(later).contains(m_columns[place])) {
            beginRemoveColumns({}, place, place);
            m_columns.removeAt(place);
            endRemoveColumns();
        }
    }
    for (int place = 0; place < wanted.size(); ++place) {
        if (place == columnCount() || m_columns[place] != wanted[place]) {
            beginInsertColumns({}, place, place);
            m_columns.insert(place, wanted[place]);
            endInsertColumns();
        }
    }
    if (!m_runs.isEmpty())
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

QString ResultsTableModel::remarkOn(const Run &run, const Column &column) const
{
    const Run *base = baseline();
    if (column.kind == Column::Name) {
        const QString started =
            QLocale().toString(QDateTime::fromSecsSinceEpoch(run.createdAt()), QLocale::ShortFormat);
        QStringList remarks{&run == base ? Tr::tr("Baseline") : QString(),
                            run.job ? QString() : Tr::tr("Job deleted · %1").arg(started)};
        remarks.removeAll(QString());
        return remarks.join(u" · ");
    }
    const double difference = base && base != &run
                                  ? figureOf(run, column).value_or(qQNaN()) - figureOf(*base, column).value_or(qQNaN())
                                  : qQNaN();
    return !std::isfinite(difference) ? QString()
           : difference < 0           ? scalarText(difference)
                                      : u'+' + scalarText(difference);
}

} // namespace gpuperch
