#pragma once

#include "models/domain/jobfeed.h"

#include <QHash>
#include <QObject>

namespace gpuperch {

class Cluster;
class Jobs;

/// `before` is null for a new job, and `after` for one that is gone.
struct JobChange
{
    JobPtr before;
    JobPtr after;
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
    [[nodiscard]] int count(StateGroup group) const;
    [[nodiscard]] const FeedStatus &status() const { return m_status; }

signals:
    void cleared();
    void jobsChanged(const std::vector<gpuperch::JobChange> &changes);
    void statusChanged();

private:
    void forgetJobs();
    void takeJobs(const JobBatch &batch);
    void setStatus(const FeedStatus &status);

    QHash<QString, JobPtr> m_jobs;
    QHash<JobState, int> m_counts;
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
