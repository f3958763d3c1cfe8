#include "models/feeds/jobstore.h"

#include "models/domain/cluster.h"
#include "models/feeds/allnamespaceswatch.h"

#include <QPointer>

namespace gpuperch {

int StateCounts::of(StateGroup group) const
{
    int total = 0;
    for (size_t state = 0; state < m_counts.size(); ++state)
        total += isIn(group, static_cast<JobState>(state)) ? m_counts.at(state) : 0;
    return total;
}

void JobStore::follow(Jobs &source, const JobScope &scope)
{
    clear();
    m_watch = std::make_unique<QObject>();
    source.watch(scope, m_watch.get(), [this](const JobBatch &batch) { apply(batch); });
}

void JobStore::follow(Cluster &cluster, const JobScope &scope, const QStringList &knownNamespaces)
{
    if (!scope.nameSpace.isEmpty()) {
        follow(cluster.jobs(), scope);
        return;
    }
    clear();
    m_watch = std::make_unique<QObject>();
    const auto watch = [this, &cluster](const JobScope &part, QObject *owner,
                                        const AllNamespacesWatch::StatusHandler &report) {
        cluster.jobs().watch(part, owner, [this, report, alive = QPointer(owner)](const JobBatch &batch) {
            takeJobs(batch);
            // Whoever hears of the jobs may have turned to another source.
            if (alive)
                report(batch.status);
        });
    };
    new AllNamespacesWatch(
        cluster, knownNamespaces,
        {UserAction::ListJobs, watch, [this] { forgetJobs(); }, std::bind_front(&JobStore::setStatus, this)},
        m_watch.get());
}

void JobStore::clear()
{
    m_watch.reset();
    forgetJobs();
    setStatus({});
}

void JobStore::apply(const JobBatch &batch)
{
    takeJobs(batch);
    setStatus(batch.status);
}

void JobStore::forgetJobs()
{
    m_jobs.clear();
    m_counts = {};
    m_milliGpusInUse = 0;
    emit cleared();
}

void JobStore::takeJobs(const JobBatch &batch)
{
    std::vector<JobChange> changes;
    changes.reserve(batch.changed.size());
    for (const JobPtr &received : batch.changed) {
        const JobPtr job = m_amend(received);
        JobPtr &stored = m_jobs[job->id];
        if (!stored || *stored != *job)
            changes.push_back({std::exchange(stored, job), job});
    }
    for (const QString &id : batch.removedIds) {
        if (JobPtr job = m_jobs.take(id))
            changes.push_back({std::move(job), nullptr});
    }

    for (const JobChange &change : changes) {
        if (change.before)
            tally(*change.before, -1);
        if (change.after)
            tally(*change.after, 1);
    }
    if (!changes.empty())
        emit jobsChanged(changes);
}

QStringList JobStore::namesIn(const QString &nameSpace) const
{
    QStringList names;
    for (const JobPtr &job : m_jobs) {
        if (job->nameSpace == nameSpace)
            names.append(job->name);
    }
    return names;
}

void JobStore::tally(const Job &job, int sign)
{
    m_counts.add(job.progress.state, sign);
    if (job.progress.state == JobState::Starting || job.progress.state == JobState::Running)
        m_milliGpusInUse += sign * qRound64(std::min(job.gpus, 1e9) * 1000);
}

void JobStore::setStatus(const FeedStatus &status)
{
    if (std::exchange(m_status, status) != status)
        emit statusChanged();
}

namespace {

JobStore *storeReportingOnce(QObject *owner, const Callback<Listing<JobPtr>> &done)
{
    auto *store = new JobStore;
    store->setParent(owner);
    QObject::connect(store, &JobStore::statusChanged, store, [store, done] {
        const FeedStatus status = store->status();
        if (status.state == FeedStatus::Loading)
            return;
        store->disconnect(store);
        store->deleteLater();
        // Stale means that the list is complete and only the watch failed, which is no loss here.
        if (status.state == FeedStatus::Unavailable) {
            done(failure(*status.error));
            return;
        }
        QList<JobPtr> jobs = store->jobsById().values();
        std::ranges::sort(jobs, {}, [](const JobPtr &job) { return std::tie(job->nameSpace, job->name); });
        done(Listing<JobPtr>{jobs, status});
    });
    return store;
}

} // namespace

void listJobs(Jobs &source, const JobScope &scope, QObject *owner, const Callback<Listing<JobPtr>> &done)
{
    storeReportingOnce(owner, done)->follow(source, scope);
}

void listJobs(Cluster &cluster, const JobScope &scope, const QStringList &knownNamespaces, QObject *owner,
              const Callback<Listing<JobPtr>> &done)
{
    storeReportingOnce(owner, done)->follow(cluster, scope, knownNamespaces);
}

} // namespace gpuperch
