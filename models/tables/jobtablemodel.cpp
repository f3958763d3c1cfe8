#include "models/tables/jobtablemodel.h"

#include "base/matching.h"

#include <QPromise>
#include <QThreadPool>

namespace gpuperch {

namespace {

bool hasSeveralReplicas(const Job &job)
{
    return std::ranges::count(job.replicas, false, &Replica::isSuperseded) > 1;
}

JobPtr rowOfReplica(const Job &job, const Replica &replica)
{
    return std::make_shared<const Job>(Job{.id = job.id + u'/' + replica.name,
                                           .name = replica.title,
                                           .kind = u"Job"_s,
                                           .progress = replica.progress,
                                           .gpus = replica.gpus,
                                           .nodes = replica.node.isEmpty() ? QStringList() : QStringList{replica.node},
                                           .createdAt = replica.startedAt > 0 ? replica.startedAt : job.createdAt,
                                           .context = job.context});
}

} // namespace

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
    m_wanted.words = wordsOfQuery(text);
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

bool JobTableModel::isJob(int row) const
{
    const auto [shown, parentRow] = lineAt(row);
    return parentRow >= 0 ? !shown->sweep.isEmpty() : !shown->id.isEmpty() && !SweepRows::isSweep(*shown);
}

QList<JobPtr> JobTableModel::jobsAt(int row) const
{
    const auto [shown, parentRow] = lineAt(row);
    if (isJob(row))
        return {shown};
    if (!SweepRows::isSweep(*shown))
        return parentRow < 0 ? QList<JobPtr>() : QList{shownAt(parentRow)};
    const Rows runs = childrenOf(*shown);
    return {runs.begin(), runs.end()};
}

int JobTableModel::rowOf(const QString &id, const QString &context) const
{
    for (const auto &[parent, children, top] : m_branches) {
        const auto child = parent->context == context ? std::ranges::find(children, id, &Job::id) : children.end();
        if (child != children.end())
            return rowOfTop(top) + 1 + static_cast<int>(child - children.begin());
    }
    const int top = m_shown.find(m_tops, stored(id, context));
    return top < 0 ? -1 : rowOfTop(top);
}

JobTableModel::Fold JobTableModel::foldOf(int row) const
{
    const auto [shown, parentRow] = lineAt(row);
    if (parentRow >= 0 || (!SweepRows::isSweep(*shown) && !hasSeveralReplicas(*shown)))
        return Fold::None;
    return m_open.contains({shown->context, shown->id}) ? Fold::Open : Fold::Closed;
}

void JobTableModel::setOpen(int row, bool isOpen)
{
    if (foldOf(row) != Fold::None)
        setOpen({shownAt(row)->context, shownAt(row)->id}, isOpen);
}

void JobTableModel::unfold(const QString &id, const QString &context)
{
    if (const JobPtr job = stored(id, context); job && !job->sweep.isEmpty())
        setOpen({context, SweepRows::idFor(*job)}, true);
}

int JobTableModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : m_rowCount;
}

int JobTableModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant JobTableModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    return JobSortFilter::cellText(*shownAt(index.row()), static_cast<Column>(index.column()));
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

void JobTableModel::apply(std::vector<JobChange> changes)
{
    std::ranges::move(m_sweeps.apply(changes), std::back_inserter(changes));
    std::vector<JobChange> moves;
    int firstEdited = static_cast<int>(m_tops.size());
    int lastEdited = -1;
    int topCount = static_cast<int>(m_tops.size());
    bool changesBranch = false;
    for (const JobChange &change : changes) {
        const Job &job = *(change.after ? change.after : change.before);
        const Key key(job.context, job.id);
        if (m_pending)
            m_pending->missed.insert(key, {m_pending->missed.value(key, change).before, change.after});
        changesBranch |= m_open.contains(key);
        if (!change.after)
            m_open.remove(key);
        m_shown.recount(m_counts, change);
        const int top = m_shown.find(m_tops, change.before);
        if (top >= 0 && m_shown.keepsPlace(change)) {
            m_tops[static_cast<size_t>(top)] = change.after;
            firstEdited = std::min(firstEdited, top);
            lastEdited = std::max(lastEdited, top);
        } else if (top >= 0 || m_shown.accepts(change.after)) {
            moves.push_back(change);
            topCount += (m_shown.accepts(change.after) ? 1 : 0) - (top >= 0 ? 1 : 0);
        }
    }
    if (lastEdited >= 0)
        emit dataChanged(index(rowOfTop(firstEdited), 0), index(rowOfTop(lastEdited), ColumnCount - 1));
    // The rows are moved and not copied, since copying touches every job's reference count.
    if (!moves.empty() || changesBranch)
        changeTops(topCount, [&](Rows tops) { return m_shown.updated(std::move(tops), moves); });
}

JobPtr JobTableModel::stored(const QString &id, const QString &context) const
{
    for (const JobStore *store : m_stores) {
        if (JobPtr job = store->jobsById().value(id); job && job->context == context)
            return job;
    }
    return m_sweeps.row(id, context);
}

JobTableModel::Line JobTableModel::lineAt(int row) const
{
    // The rows that changeTops() adds or is about to remove show this for a moment.
    static const JobPtr blank = std::make_shared<const Job>();
    int childrenAbove = 0;
    for (const auto &[parent, children, top] : m_branches) {
        const int parentRow = top + childrenAbove;
        if (row <= parentRow)
            break;
        if (row - parentRow <= std::ssize(children))
            return {children[static_cast<size_t>(row - parentRow - 1)], parentRow};
        childrenAbove += static_cast<int>(children.size());
    }
    const auto top = static_cast<size_t>(row - childrenAbove);
    return {top < m_tops.size() ? m_tops[top] : blank};
}

int JobTableModel::rowOfTop(int top) const
{
    int row = top;
    for (const Branch &branch : m_branches)
        row += branch.top < top ? static_cast<int>(branch.children.size()) : 0;
    return row;
}

JobTableModel::Rows JobTableModel::childrenOf(const Job &parent) const
{
    if (SweepRows::isSweep(parent))
        return m_shown.sorted(m_sweeps.runsOf(parent));
    Rows replicas;
    for (const Replica &replica : hasSeveralReplicas(parent) ? parent.replicas : QList<Replica>()) {
        if (!replica.isSuperseded)
            replicas.push_back(rowOfReplica(parent, replica));
    }
    return replicas;
}

std::vector<JobTableModel::Branch> JobTableModel::openBranches() const
{
    std::vector<Branch> branches;
    for (const auto &[context, id] : m_open) {
        if (const JobPtr parent = stored(id, context); m_shown.accepts(parent))
            branches.push_back({parent, childrenOf(*parent)});
    }
    return branches;
}

void JobTableModel::setOpen(const Key &key, bool isOpen)
{
    if (m_open.contains(key) == isOpen)
        return;
    if (isOpen)
        m_open.insert(key);
    else
        m_open.remove(key);
    changeTops(static_cast<int>(m_tops.size()), std::identity());
}

// It cannot wait for another thread, since no row may outlive its cluster.
void JobTableModel::dropForgottenRows()
{
    m_pending.reset();
    m_sweeps.reset(m_stores);
    m_open.removeIf([this](const Key &key) { return !stored(key.second, key.first); });
    QStringList contexts;
    for (const JobStore *store : std::as_const(m_stores)) {
        if (!store->jobsById().isEmpty())
            contexts.append(store->jobsById().begin().value()->context);
    }
    Rows kept;
    std::ranges::copy_if(m_tops, std::back_inserter(kept),
                         [&](const JobPtr &job) { return contexts.contains(job->context); });
    replaceTops(std::move(kept));
    rearrange();
}

void JobTableModel::rearrange()
{
    QList<QHash<QString, JobPtr>> jobs{m_sweeps.rows()};
    qsizetype count = 0;
    for (const JobStore *store : std::as_const(m_stores))
        count += jobs.emplace_back(store->jobsById()).size();
    if (count <= mostJobsArrangedAtOnce) {
        m_pending.reset();
        m_shown = m_wanted;
        m_counts = m_shown.countsOf(jobs);
        replaceTops(m_shown.rowsOf(jobs));
    } else if (!m_pending) {
        m_pending = std::make_unique<Pending>(m_wanted);
        const auto promise = std::make_shared<QPromise<std::pair<Rows, StateCounts>>>();
        connect(&m_pending->result, &QFutureWatcherBase::finished, this, &JobTableModel::finishPending,
                Qt::QueuedConnection);
        m_pending->result.setFuture(promise->future());
        promise->start();
        QThreadPool::globalInstance()->start([promise, arrangement = m_wanted, jobs] {
            promise->addResult(std::pair(arrangement.rowsOf(jobs), arrangement.countsOf(jobs)));
            promise->finish();
        });
    }
}

void JobTableModel::finishPending()
{
    if (!m_pending || !m_pending->result.isFinished())
        return;
    const std::unique_ptr<Pending> done = std::move(m_pending);
    auto [tops, counts] = done->result.future().takeResult();
    m_shown = done->arrangement;
    m_counts = counts;
    for (const JobChange &change : std::as_const(done->missed))
        m_shown.recount(m_counts, change);
    replaceTops(m_shown.updated(std::move(tops), {done->missed.cbegin(), done->missed.cend()}));
    if (m_shown != m_wanted)
        rearrange();
}

void JobTableModel::replaceTops(Rows tops)
{
    changeTops(static_cast<int>(tops.size()), [&tops](Rows former) {
        // Letting go of a long list touches every job's reference count, which takes longer than a frame.
        if (std::ssize(former) > mostJobsArrangedAtOnce)
            QThreadPool::globalInstance()->start([held = std::make_shared<Rows>(std::move(former))] { held->clear(); });
        return std::move(tops);
    });
}

// A layout change may not alter the number of rows, so the table grows or shrinks at its end, around one.
void JobTableModel::changeTops(int topCount, const std::function<Rows(Rows)> &change)
{
    std::vector<Branch> branches = openBranches();
    int newCount = topCount;
    for (const Branch &branch : branches)
        newCount += static_cast<int>(branch.children.size());
    if (newCount > m_rowCount) {
        beginInsertRows({}, m_rowCount, newCount - 1);
        m_rowCount = newCount;
        endInsertRows();
    }

    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QModelIndexList from = persistentIndexList();
    Rows tracked;
    for (const QModelIndex &old : from)
        tracked.push_back(shownAt(old.row()));
    m_tops = change(std::move(m_tops));
    Q_ASSERT(std::cmp_equal(m_tops.size(), topCount));
    for (Branch &branch : branches)
        branch.top = m_shown.find(m_tops, branch.parent);
    std::ranges::sort(branches, {}, &Branch::top);
    m_branches = std::move(branches);
    QModelIndexList to;
    to.reserve(from.size());
    for (qsizetype each = 0; each < from.size(); ++each) {
        const Job &job = *tracked[static_cast<size_t>(each)];
        const int row = rowOf(job.id, job.context);
        to.append(row < 0 ? QModelIndex() : createIndex(row, from[each].column()));
    }
    changePersistentIndexList(from, to);
    emit layoutChanged({}, VerticalSortHint);

    if (newCount < m_rowCount) {
        beginRemoveRows({}, newCount, m_rowCount - 1);
        m_rowCount = newCount;
        endRemoveRows();
    }
}

} // namespace gpuperch
