#include "models/operations/historyrecorder.h"

#include "base/plainlog.h"
#include "models/domain/cluster.h"
#include "models/rules/input/outputnote.h"

namespace gpuperch {
namespace {

constexpr int savedLogLines = 200;
constexpr qsizetype maxReplicasTried = 3;
// Pods that are on their way out cannot wait their turn; those of jobs that ended long ago can.
constexpr int maxUrgentRequests = 16;
constexpr int maxIdleRequests = 3;

/// Those that have a log, the most telling first.
QList<Replica> replicasToAsk(const Job &job)
{
    QList<Replica> replicas = job.replicas;
    replicas.removeIf([](const Replica &replica) {
        return !replica.containers.isEmpty() && std::ranges::none_of(replica.containers, [](const Container &part) {
            return part.hasStarted || part.restarts > 0;
        });
    });
    std::ranges::stable_sort(replicas, {}, [&job](const Replica &replica) {
        // A job that succeeded is not explained by an attempt that failed.
        const JobState telling = job.progress.state == JobState::Succeeded ? JobState::Succeeded : JobState::Failed;
        return std::tuple(replica.isSuperseded, replica.progress.state != telling,
                          replica.progress.reason != job.progress.reason);
    });
    return replicas.mid(0, maxReplicasTried);
}

} // namespace

HistoryRecorder::HistoryRecorder(const JobStore &store, History &history)
    : m_store(store), m_history(history), m_hasWholeList(store.status().isComplete())
{
    m_nextTurn.setSingleShot(true);
    connect(&m_nextTurn, &QTimer::timeout, this, [this] {
        if (std::exchange(m_mustFindEnded, false))
            findEndedJobs();
        work();
    });
    connect(&store, &JobStore::jobsChanged, this, &HistoryRecorder::noteChanges);
    connect(&store, &JobStore::statusChanged, this, &HistoryRecorder::noteStatus);
    connect(&store, &JobStore::cleared, this, &HistoryRecorder::forgetList);
}

void HistoryRecorder::follow(const std::shared_ptr<Cluster> &cluster, const QString &user)
{
    if (cluster == m_cluster && user == m_user)
        return;
    if (cluster != m_cluster) {
        m_requests = std::make_unique<QObject>();
        m_underWay = 0;
        m_urgent.clear();
        m_caughtLogs.clear();
    }
    m_cluster = cluster;
    m_user = user;
    m_foundEnded.clear();
    // Not at once: the store may still hold the jobs of the last cluster.
    m_mustFindEnded = true;
    m_nextTurn.start();
}

bool HistoryRecorder::isIdle() const
{
    return !m_mustFindEnded && m_underWay == 0 && m_urgent.empty() && m_foundEnded.empty();
}

void HistoryRecorder::forgetList()
{
    m_hasWholeList = false;
    m_seenRunning.clear();
    m_foundEnded.clear();
    if (m_urgent.empty())
        m_caughtLogs.clear();
}

void HistoryRecorder::noteStatus()
{
    if (m_hasWholeList || !m_store.status().isComplete())
        return;
    m_hasWholeList = true;
    m_mustFindEnded = true;
    m_nextTurn.start();
}

bool HistoryRecorder::isMine(const Job &job) const
{
    return m_cluster && !m_user.isEmpty() && job.owner == m_user;
}

void HistoryRecorder::noteChanges(const std::vector<JobChange> &changes)
{
    for (const JobChange &change : changes) {
        const Job &job = change.after ? *change.after : *change.before;
        if (!isMine(job))
            continue;
        // The earlier row may have come before the user's name did.
        for (const JobPtr &row : {change.before, change.after}) {
            if (row && row->progress.state == JobState::Running)
                m_seenRunning.insert(job.id);
        }
        planFor(change);
        if (!change.after)
            m_seenRunning.remove(job.id);
    }
    work();
}

void HistoryRecorder::planFor(const JobChange &change)
{
    const auto &[before, after] = change;
    const Job &job = after ? *after : *before;
    const JobState state = after ? after->progress.state : JobState::Deleting;
    if (before && after && before->progress == after->progress && before->finishedAt == after->finishedAt)
        return;
    if (before ? hasEnded(before->progress.state) : !m_hasWholeList) {
        // Not an ending, but the cluster may have learnt more about one.
        if (before && hasEnded(state) && m_hasWholeList)
            m_foundEnded.push_back(after);
        return;
    }

    PendingEntry pending{job.ref()};
    const bool wasRunning = before && before->progress.state == JobState::Running;
    const bool isStopped =
        (state == JobState::Suspended || state == JobState::Deleting) && before && before->progress.state != state;
    if (hasEnded(state)) {
        pending.entry = HistoryEntry::of(job);
    } else if (isStopped && (m_seenRunning.contains(job.id) || m_history.find(m_cluster->context(), job.id))) {
        pending.entry = HistoryEntry::of(job);
        pending.entry->state = state;
        pending.entry->reason = pending.entry->message = pending.entry->evidence = QString();
    } else if (!wasRunning) {
        return;
    }
    if (pending.entry && pending.entry->finishedAt == 0)
        pending.entry->finishedAt = QDateTime::currentSecsSinceEpoch();
    pending.replicas = replicasToAsk(job);
    if (pending.replicas.isEmpty() && before)
        pending.replicas = replicasToAsk(*before);
    m_urgent.push_back(pending);
}

void HistoryRecorder::findEndedJobs()
{
    if (!m_hasWholeList)
        return;
    std::vector<JobPtr> ended;
    std::ranges::copy_if(m_store.jobsById(), std::back_inserter(ended),
                         [this](const JobPtr &job) { return hasEnded(job->progress.state) && isMine(*job); });
    const auto last = ended.begin() + std::min(std::ssize(ended), static_cast<std::ptrdiff_t>(m_history.capacity()));
    std::ranges::partial_sort(ended, last, std::greater(),
                              [](const JobPtr &job) { return std::max(job->finishedAt, job->createdAt); });
    m_foundEnded.assign(ended.begin(), last);
}

std::optional<HistoryRecorder::PendingEntry> HistoryRecorder::entryForEnded(const Job &job) const
{
    const HistoryEntry entry = HistoryEntry::of(job);
    const std::optional<HistoryEntry> known = m_history.find(m_cluster->context(), job.id);
    if (!known && !m_history.isMissing(entry))
        return std::nullopt;
    const bool isSameEnding = known && known->state == entry.state;
    // Without its pods, a job can give only a vaguer cause than it did with them.
    if (isSameEnding && job.replicas.isEmpty() && !known->reason.isEmpty())
        return std::nullopt;
    const bool hasLog =
        isSameEnding && !known->log.text.isEmpty() && (entry.reason.isEmpty() || entry.reason == known->reason);
    return PendingEntry{job.ref(), entry, hasLog ? QList<Replica>() : replicasToAsk(job)};
}

void HistoryRecorder::work()
{
    // Each errand writes a file, so a long queue is spread over turns of the event loop.
    for (int started = 0; started < maxUrgentRequests && m_underWay < maxUrgentRequests && !m_urgent.empty();
         ++started) {
        const PendingEntry pending = m_urgent.front();
        m_urgent.pop_front();
        start(pending);
    }
    if (m_urgent.empty() && m_underWay < maxIdleRequests && !m_foundEnded.empty()) {
        const JobPtr job = m_foundEnded.front();
        m_foundEnded.pop_front();
        if (const std::optional<PendingEntry> pending = entryForEnded(*job))
            start(*pending);
    }
    if (m_urgent.empty() ? !m_foundEnded.empty() && m_underWay < maxIdleRequests : m_underWay < maxUrgentRequests)
        m_nextTurn.start();
    if (isIdle()) {
        m_caughtLogs.removeIf([this](const auto &caught) {
            const JobPtr job = m_store.jobsById().value(caught.key());
            return !job || hasEnded(job->progress.state);
        });
    }
}

void HistoryRecorder::start(PendingEntry pending)
{
    pending.serial = ++m_lastSerial;
    if (pending.entry) {
        // The cause is saved first, in case the log never comes.
        pending.entry->log = m_caughtLogs.value(pending.job.id).log;
        std::ignore = m_history.record(*pending.entry);
    }
    fetchLog(std::move(pending));
}

void HistoryRecorder::fetchLog(PendingEntry pending)
{
    if (pending.replicas.isEmpty() || !m_cluster->logs())
        return;
    const Replica replica = pending.replicas.takeFirst();
    ++m_underWay;
    m_cluster->logs()->tail(pending.job.nameSpace, replica, savedLogLines, m_requests.get(),
                            [this, pending, name = replica.name](const Result<QByteArray> &tail) {
                                --m_underWay;
                                const QString text = plainLog(withoutOutputNotes(tail.value_or(QByteArray())));
                                if (text.isEmpty())
                                    fetchLog(pending);
                                else
                                    keepLog(pending, {name, text});
                                work();
                            });
}

void HistoryRecorder::keepLog(const PendingEntry &pending, const SavedLog &log)
{
    CaughtLog &caught = m_caughtLogs[pending.job.id];
    // Replies overtake each other.
    if (pending.serial > caught.serial ? !caught.log.givesWayTo(log) : log.givesWayTo(caught.log))
        return;
    caught = {log, std::max(pending.serial, caught.serial)};
    if (std::optional<HistoryEntry> entry = m_history.find(m_cluster->context(), pending.job.id)) {
        entry->log = log;
        std::ignore = m_history.record(*entry);
    }
}

} // namespace gpuperch
