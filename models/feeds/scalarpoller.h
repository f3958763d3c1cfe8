#pragma once

#include "models/domain/job.h"
#include "models/feeds/scalarreader.h"

#include <QDeadlineTimer>
#include <QTimer>

#include <map>

namespace gpuperch {

class Cluster;

struct PollingPace
{
    /// The wait before a job's first reading, so that a job which is only scrolled past costs nothing.
    std::chrono::milliseconds delay{300};
    std::chrono::milliseconds interval{5000};
};

/// Polls the running TensorBoards of some jobs, three at a time. It starts nothing in the cluster. A LossFeed or a
/// ScalarOverlay owns it, on the main thread.
class ScalarPoller : public QObject
{
    Q_OBJECT

public:
    ScalarPoller(ScalarChooser choose, PollingPace pace);
    ~ScalarPoller() override;

    /// Polls `jobs`, and closes the forwards of all other jobs.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs);
    /// Reads every job afresh. Call it when the ScalarChooser would now pick other keys.
    void startOver();

signals:
    /// Emitted after each reading. If `isFinal`, the job has ended and its data no longer changes, so polling stops.
    void read(const gpuperch::JobPtr &job, const gpuperch::ScalarReading &reading, bool isFinal);

private:
    struct Target
    {
        JobPtr job;
        std::unique_ptr<ScalarReader> reader;
        QDeadlineTimer due;
        ScalarReading last;
        int repeats = 0;
        int failures = 0;

        [[nodiscard]] bool isReading() const { return reader && reader->isReading(); }
    };

    void schedule();
    void readNext();
    void take(Target &target, const ScalarReading &reading);
    /// Returns the target that is due next; null if none is waiting, or enough are being read.
    [[nodiscard]] Target *nextTarget();

    const ScalarChooser m_choose;
    const PollingPace m_pace;
    // m_cluster is declared before m_targets, so that it outlives their forwards.
    std::shared_ptr<Cluster> m_cluster;
    std::map<QString, Target> m_targets;
    QTimer m_timer;
};

} // namespace gpuperch
