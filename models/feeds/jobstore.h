#pragma once

#include "models/domain/jobfeed.h"

#include <QHash>
#include <QObject>

#include <array>

namespace gpuperch {

class Cluster;
class Jobs;

/// `before` is null for a new job, and `after` for one that is gone.
struct JobChange
{
    JobPtr before;
    JobPtr after;
};

/// How many jobs are in each state.
class StateCounts
{
public:
    void add(JobState state, int count) { m_counts.at(static_cast<size_t>(state)) += count; }
    [[nodiscard]] int of(StateGroup group) const;

private:
    std::array<int, static_cast<size_t>(JobState::Deleting) + 1> m_counts{};
};

/// Holds the current jobs of one scope, on the main thread. The window's table and the command line both read it. The
/// source that it follows must live until it follows another, is cleared or is destroyed.
class JobStore : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Forgets everything and follows another source. Late batches of the old one cannot arrive.
    void follow(Jobs &source, const JobScope &scope);
    /// Forgets everything and follows `cluster`. If `scope` is all namespaces and that is refused, it follows the
    /// namespaces that allow it. See AllNamespacesWatch.
    void follow(Cluster &cluster, const JobScope &scope, const QStringList &knownNamespaces);
    void clear();
    void apply(const JobBatch &batch);
    /// Sets a function that is called with each incoming row and returns the row to keep.
    void setTransform(std::function<JobPtr(const JobPtr &)> amend) { m_amend = std::move(amend); }

    [[nodiscard]] const QHash<QString, JobPtr> &jobsById() const { return m_jobs; }
    [[nodiscard]] QStringList namesIn(const QString &nameSpace) const;
    [[nodiscard]] int count(StateGroup group) const { return m_counts.of(group); }
    /// Returns the GPUs of the jobs that are starting or running.
    [[nodiscard]] double gpusInUse() const { return static_cast<double>(m_milliGpusInUse) / 1000; }
    [[nodiscard]] const FeedStatus &status() const { return m_status; }

signals:
    void cleared();
    void jobsChanged(const std::vector<gpuperch::JobChange> &changes);
    void statusChanged();

private:
    void forgetJobs();
    void tally(const Job &job, int sign);
    void takeJobs(const JobBatch &batch);
    void setStatus(const FeedStatus &status);

    QHash<QString, JobPtr> m_jobs;
    StateCounts m_counts;
    qint64 m_milliGpusInUse = 0;
    FeedStatus m_status;
    std::function<JobPtr(const JobPtr &)> m_amend = std::identity();
    std::unique_ptr<QObject> m_watch;
};

/// Lists the jobs once, by namespace and name. The listing's status may say what is missing from it.
void listJobs(Jobs &source, const JobScope &scope, QObject *owner, const Callback<Listing<JobPtr>> &done);
/// Lists the jobs once. If listing all namespaces is refused, it joins the lists of the namespaces that allow it.
void listJobs(Cluster &cluster, const JobScope &scope, const QStringList &knownNamespaces, QObject *owner,
              const Callback<Listing<JobPtr>> &done);

} // namespace gpuperch
