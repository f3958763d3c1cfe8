#pragma once

#include "models/cluster.h"

namespace gpuperch {

class History;

/// Suspends and deletes jobs. Both take a job's pods away with their logs, so it saves those in the history first, and
/// then adds what the programs print as they end.
class JobStopper : public QObject
{
    Q_OBJECT

public:
    enum class Action { Suspend, Delete };

    struct Request
    {
        std::shared_ptr<Cluster> cluster;
        QString context;
        Action action = Action::Suspend;
        bool keepsLog = true;
    };

    explicit JobStopper(History &history) : m_history(history) {}

    /// If the log cannot be saved, it fails with Error::Incompatible and leaves the job alone.
    void stop(const Request &request, const JobRef &job, QObject *owner, const Callback<void> &done);
    /// The names of the stopped jobs whose programs are still being listened to.
    [[nodiscard]] QStringList endingJobs() const;

signals:
    /// The last of those has ended.
    void settled();
    /// Part of a stopped job's log was not saved.
    void warned(const QString &message);

private:
    class Stopping;

    History &m_history;
};

} // namespace gpuperch
