#include "models/tables/jobtablemodel.h"

#include <QPromise>
#include <QThreadPool>

namespace gpuperch {

JobTableModel::JobTableModel(const JobStore &store, QObject *parent) : QAbstractTableModel(parent)
{
    setStores({&store});
}

void JobTableModel::setStores(const QList<const JobStore *> &stores)
{
    if (stores == m_stores)
        return;
    for (const JobStore *store : std::exchange(m_stores, stores))
        store->disconnect(this);
    for (const JobStore *store : stores) {
        connect(store, &JobStore::jobsChanged, this, &JobTableModel::apply);
        connect(store, &JobStore::cleared, this, &JobTableModel::dropForgottenRows);
    }
    m_wanted.searchesContexts = stores.size() > 1;
    dropForgottenRows();
}

void JobTableModel::setFilter(const QString &text, StateGroup group, const QString &context)
{
    m_wanted.words = text.simplified().split(u' ', Qt::SkipEmptyParts);
    m_wanted.group = group;
    m_wanted.context = context;
    rearrange();
}

void JobTableModel::setListsQueues(bool listsQueues)
{
    if (std::exchange(m_listsQueues, listsQueues) != listsQueues)
        emit headerDataChanged(Qt::Horizontal, Namespace, Namespace);
}

void JobTableModel::setLosses(const JobSortFilter::Losses &losses)
{
    if (std::exchange(m_wanted.losses, losses) != losses)
        rearrange();
}

void JobTableModel::sort(int column, Qt::SortOrder order)
{
    m_wanted.column = column >= 0 && column < ColumnCount ? static_cast<Column>(column) : Age;
    m_wanted.order = order;
    rearrange();
}

int JobTableModel::rowOf(const QString &id, const QString &context) const
{
    return m_shown.find(m_rows, stored(id, context));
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
    return JobSortFilter::cellText(*jobAt(index.row()), static_cast<Column>(index.column()));
}

QVariant JobTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    const QStringList titles{Tr::tr("Name"), Tr::tr("Namespace"), Tr::tr("State"),  Tr::tr("Reason"),
                             Tr::tr("GPUs"), Tr::tr("Loss"),      Tr::tr("Image"),  Tr::tr("Owner"),
                             Tr::tr("Node"), Tr::tr("Age"),       Tr::tr("Cluster")};
    return section == Namespace && m_listsQueues ? Tr::tr("Queue") : titles.value(section);
}

void JobTableModel::apply(const std::vector<JobChange> &changes)
{
    std::vector<JobChange> moves;
    int firstEdited = rowCount();
    int lastEdited = -1;
    int newCount = rowCount();
    JobPtr arriving;
    for (const JobChange &change : changes) {
        if (m_pending) {
            const Job &job = *(change.after ? change.after : change.before);
            const std::pair key(job.context, job.id);
            m_pending->missed.insert(key, {m_pending->missed.value(key, change).before, change.after});
        }
        const int row = m_shown.find(m_rows, change.before);
        if (row >= 0 && m_shown.keepsPlace(change)) {
            m_rows[static_cast<size_t>(row)] = change.after;
            firstEdited = std::min(firstEdited, row);
            lastEdited = std::max(lastEdited, row);
        } else if (row >= 0 || m_shown.accepts(change.after)) {
            moves.push_back(change);
            newCount += (m_shown.accepts(change.after) ? 1 : 0) - (row >= 0 ? 1 : 0);
            arriving = change.after ? change.after : arriving;
        }
    }
    if (lastEdited >= 0)
        emit dataChanged(index(firstEdited, 0), index(lastEdited, ColumnCount - 1));
    // The rows are moved and not copied, since copying touches every job's reference count.
    if (!moves.empty())
        changeRows(newCount, arriving, [&](Rows rows) { return m_shown.updated(std::move(rows), moves); });
}

JobPtr JobTableModel::stored(const QString &id, const QString &context) const
{
    for (const JobStore *store : m_stores) {
        if (JobPtr job = store->jobsById().value(id); job && job->context == context)
            return job;
    }
    return nullptr;
}

// It cannot wait for another thread, since no row may outlive its cluster.
void JobTableModel::dropForgottenRows()
{
    m_pending.reset();
    QStringList contexts;
    for (const JobStore *store : std::as_const(m_stores)) {
        if (!store->jobsById().isEmpty())
            contexts.append(store->jobsById().begin().value()->context);
    }
    Rows kept;
    std::ranges::copy_if(m_rows, std::back_inserter(kept),
                         [&](const JobPtr &job) { return contexts.contains(job->context); });
    replaceRows(std::move(kept));
    rearrange();
}

void JobTableModel::rearrange()
{
    QList<QHash<QString, JobPtr>> jobs;
    qsizetype count = 0;
    for (const JobStore *store : std::as_const(m_stores))
        count += jobs.emplace_back(store->jobsById()).size();
    if (count <= mostJobsArrangedAtOnce) {
        m_pending.reset();
        m_shown = m_wanted;
        replaceRows(m_shown.rowsOf(jobs));
    } else if (!m_pending) {
        m_pending = std::make_unique<Pending>(m_wanted);
        const auto promise = std::make_shared<QPromise<Rows>>();
        connect(&m_pending->rows, &QFutureWatcherBase::finished, this, &JobTableModel::finishPending,
                Qt::QueuedConnection);
        m_pending->rows.setFuture(promise->future());
        promise->start();
        QThreadPool::globalInstance()->start([promise, arrangement = m_wanted, jobs] {
            promise->addResult(arrangement.rowsOf(jobs));
            promise->finish();
        });
    }
}

void JobTableModel::finishPending()
{
    if (!m_pending || !m_pending->rows.isFinished())
        return;
    const std::unique_ptr<Pending> done = std::move(m_pending);
    m_shown = done->arrangement;
    replaceRows(m_shown.updated(done->rows.future().takeResult(), {done->missed.cbegin(), done->missed.cend()}));
    if (m_shown != m_wanted)
        rearrange();
}

void JobTableModel::replaceRows(Rows rows)
{
    const JobPtr any = rows.empty() ? nullptr : rows.back();
    changeRows(static_cast<int>(rows.size()), any, [&rows](const Rows &) { return std::move(rows); });
}

// A layout change may not alter the number of rows, so the table grows or shrinks at its end, around one. Meanwhile
// those rows show a stand-in.
void JobTableModel::changeRows(int newCount, JobPtr standIn, const std::function<Rows(Rows)> &change)
{
    const int oldCount = rowCount();
    if (newCount > oldCount) {
        beginInsertRows({}, oldCount, newCount - 1);
        m_rows.resize(static_cast<size_t>(newCount), standIn);
        endInsertRows();
    } else if (newCount < oldCount) {
        standIn = m_rows.back();
    }

    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QModelIndexList from = persistentIndexList();
    Rows tracked;
    for (const QModelIndex &old : from)
        tracked.push_back(stored(jobAt(old.row())->id, jobAt(old.row())->context));
    m_rows.resize(static_cast<size_t>(oldCount));
    m_rows = change(std::move(m_rows));
    Q_ASSERT(std::cmp_equal(m_rows.size(), newCount));
    QModelIndexList to;
    to.reserve(from.size());
    for (qsizetype each = 0; each < from.size(); ++each) {
        const int row = m_shown.find(m_rows, tracked[static_cast<size_t>(each)]);
        to.append(row < 0 ? QModelIndex() : createIndex(row, from[each].column()));
    }
    m_rows.resize(static_cast<size_t>(std::max(oldCount, newCount)), standIn);
    changePersistentIndexList(from, to);
    emit layoutChanged({}, VerticalSortHint);

    if (newCount < oldCount) {
        beginRemoveRows({}, newCount, oldCount - 1);
        m_rows.resize(static_cast<size_t>(newCount));
        endRemoveRows();
    }
}

} // namespace gpuperch
