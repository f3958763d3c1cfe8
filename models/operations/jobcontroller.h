#pragma once

#include "models/domain/cluster.h"

namespace gpuperch {

class History;

/// Suspends, resumes and deletes jobs. Suspending and deleting remove a job's pods with their logs, so it saves those
/// in the history first, and then adds what the programs print as they end. It works on the main thread, and the
/// history must outlive it.
class JobController : public QObject
{
    Q_OBJECT

public:
    enum class Action { Suspend, Resume, Delete };

    struct Request
    {
        std::shared_ptr<Cluster> cluster;
        Action action = Action::Suspend;
        bool keepsLog = true;
        QString reason; ///< Why it is suspended, for whoever looks at the job later.
    };

    explicit JobController(History &history) : m_history(history) {}

    using JobHandler = std::function<void(const JobRef &job, const Result<void> &outcome)>;

    /// Acts on one job after another, so that a large selection does not open a connection for each. `onJob` gets each
    /// one's outcome; a job whose log cannot be saved is left alone, with Error::Incompatible. A failure does not keep
    /// the next job from being tried, unless the cluster is out of reach: then `done` fails, naming those left out.
    void run(const Request &request, const QList<JobRef> &jobs, QObject *owner, const JobHandler &onJob,
             const Callback<void> &done);
    /// Returns the names of the stopped jobs whose last output is still being read.
    [[nodiscard]] QStringList endingJobs() const;

signals:
    /// Emitted when the last of endingJobs() has ended.
    void settled();
    /// Emitted when part of a stopped job's log was not saved.
    void warned(const QString &message);

private:
    class Stopping;

    void act(const Request &request, const JobRef &job, QObject *owner, const Callback<void> &done);

    History &m_history;
};

} // namespace gpuperch
