#include "models/jobs/jobtablemodel.h"

#include "models/duration.h"

#include <QDateTime>
#include <Qt>

namespace gpuperch {
namespace {

using Column = JobTableModel::Column;

QString cellText(const Job &job, Column column)
{
    switch (column) {
    case Column::Name:
        return job.name;
    case Column::Namespace:
        return job.nameSpace;
    case Column::State:
        return nameOf(job.progress.state);
    case Column::Message:
        return job.progress.message;
    case Column::Gpus:
        return QString::number(job.gpus);
    case Column::Loss: // The view paints it, for the rows on screen.
        return {};
    case Column::Image:
        return job.image;
    case Column::Owner:
        return job.owner;
    case Column::Node:
        return job.nodes.join(u", ");
    default:
        return ageText(job.createdAt);
    }
}

std::partial_ordering compare(const Job &left, const Job &right, Column column)
{
    switch (column) {
    case Column::State:
        return left.progress.state <=> right.progress.state;
    case Column::Gpus:
        return left.gpus <=> right.gpus;
    case Column::Age:
        return right.createdAt <=> left.createdAt;
    case Column::Node:
        return left.nodes.value(0).compare(right.nodes.value(0)) <=> 0;
    default:
        return cellText(left, column).compare(cellText(right, column)) <=> 0;
    }
}

bool mentions(const Job &job, const QString &word)
{
    const auto has = [&word](const QString &text) { return text.contains(word, Qt::CaseInsensitive); };
    return has(job.name) || has(job.nameSpace) || has(job.owner) || has(job.image)
           || (job.kind != u"Job" && has(job.kind)) || has(job.progress.message) || has(nameOf(job.progress.state))
           || std::ranges::any_of(job.nodes, has);
}

} // namespace

JobTableModel::JobTableModel(const JobStore &store, QObject *parent) : QAbstractTableModel(parent), m_store(store)
{
    connect(&store, &JobStore::jobsChanged, this, &JobTableModel::apply);
    connect(&store, &JobStore::cleared, this, &JobTableModel::rebuild);
    rebuild();
}

void JobTableModel::setFilter(const QString &text, StateGroup group)
{
    m_filterWords = text.simplified().split(u' ', Qt::SkipEmptyParts);
    m_group = group;
    rebuild();
}

void JobTableModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = column >= 0 && column < ColumnCount ? static_cast<Column>(column) : Age;
    m_sortOrder = order;
    rebuild();
}

int JobTableModel::rowOf(const QString &id) const
{
    return find(m_rows, m_store.jobsById().value(id));
}

int JobTableModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int JobTableModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant JobTableModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    return cellText(*jobAt(index.row()), static_cast<Column>(index.column()));
}

QVariant JobTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    const QStringList titles{Tr::tr("Name"), Tr::tr("Namespace"), Tr::tr("State"), Tr::tr("Reason"), Tr::tr("GPUs"),
                             Tr::tr("Loss"), Tr::tr("Image"),     Tr::tr("Owner"), Tr::tr("Node"),   Tr::tr("Age")};
    return titles.value(section);
}

bool JobTableModel::accepts(const JobPtr &job) const
{
    return job && isIn(m_group, job->progress.state)
           && std::ranges::all_of(m_filterWords, [&job](const QString &word) { return mentions(*job, word); });
}

// A total order, so that a binary search finds any job's row.
bool JobTableModel::precedes(const JobPtr &left, const JobPtr &right) const
{
    if (const auto order = compare(*left, *right, m_sortColumn); std::is_neq(order))
        return std::is_lt(order) == (m_sortOrder == Qt::AscendingOrder);
    const int byName = left->name.compare(right->name);
    return byName != 0 ? byName < 0 : left->id < right->id;
}

auto JobTableModel::ordering() const
{
    return [this](const JobPtr &left, const JobPtr &right) { return precedes(left, right); };
}

int JobTableModel::find(const Rows &rows, const JobPtr &job) const
{
    if (!job)
        return -1;
    const auto place = std::ranges::lower_bound(rows, job, ordering());
    return place != rows.end() && (*place)->id == job->id ? static_cast<int>(place - rows.begin()) : -1;
}

void JobTableModel::apply(const std::vector<JobChange> &changes)
{
    std::vector<int> leaving;
    Rows arriving;
    int firstEdited = rowCount();
    int lastEdited = -1;
    for (const auto &[before, after] : changes) {
        const int row = find(m_rows, before);
        const bool shown = accepts(after);
        if (row >= 0 && shown && std::is_eq(compare(*before, *after, m_sortColumn)) && before->name == after->name) {
            m_rows[static_cast<size_t>(row)] = after;
            firstEdited = std::min(firstEdited, row);
            lastEdited = std::max(lastEdited, row);
            continue;
        }
        if (row >= 0)
            leaving.push_back(row);
        if (shown)
            arriving.push_back(after);
    }
    if (lastEdited >= 0)
        emit dataChanged(index(firstEdited, 0), index(lastEdited, ColumnCount - 1));
    if (leaving.empty() && arriving.empty())
        return;

    Rows staying = m_rows;
    for (const int row : leaving)
        staying[static_cast<size_t>(row)].reset();
    std::erase(staying, nullptr);

    // Searching for each arrival's place compares far fewer jobs than a plain merge would.
    std::ranges::sort(arriving, ordering());
    Rows merged;
    merged.reserve(staying.size() + arriving.size());
    auto next = staying.begin();
    for (JobPtr &job : arriving) {
        const auto place = std::lower_bound(next, staying.end(), job, ordering());
        std::move(std::exchange(next, place), place, std::back_inserter(merged));
        merged.push_back(std::move(job));
    }
    std::move(next, staying.end(), std::back_inserter(merged));
    replaceRows(std::move(merged));
}

void JobTableModel::rebuild()
{
    Rows rows;
    std::ranges::copy_if(m_store.jobsById(), std::back_inserter(rows),
                         [this](const JobPtr &job) { return accepts(job); });
    std::ranges::sort(rows, ordering());
    replaceRows(std::move(rows));
}

// A layout change may not alter the number of rows, so the table grows or shrinks at its end, around one.
void JobTableModel::replaceRows(Rows rows)
{
    const int oldCount = rowCount();
    const int newCount = static_cast<int>(rows.size());
    if (newCount > oldCount) {
        beginInsertRows({}, oldCount, newCount - 1);
        m_rows.insert(m_rows.end(), rows.begin() + oldCount, rows.end());
        endInsertRows();
    }

    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QModelIndexList from = persistentIndexList();
    QModelIndexList to;
    to.reserve(from.size());
    for (const QModelIndex &old : from) {
        const int row = find(rows, m_store.jobsById().value(jobAt(old.row())->id));
        to.append(row < 0 ? QModelIndex() : index(row, old.column()));
    }
    if (newCount < oldCount)
        rows.insert(rows.end(), m_rows.begin() + newCount, m_rows.end());
    m_rows = std::move(rows);
    changePersistentIndexList(from, to);
    emit layoutChanged({}, VerticalSortHint);

    if (newCount < oldCount) {
        beginRemoveRows({}, newCount, oldCount - 1);
        m_rows.resize(static_cast<size_t>(newCount));
        endRemoveRows();
    }
}

} // namespace gpuperch
