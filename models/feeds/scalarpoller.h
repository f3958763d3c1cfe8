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
    /// Before a job's first reading, so that one which is only passed over costs nothing.
    std::chrono::milliseconds delay{300};
    std::chrono::milliseconds interval{5000};
};

/// Reads the running TensorBoards of some jobs again and again, three at a time. It starts nothing in the cluster.
class ScalarPoller : public QObject
{
    Q_OBJECT

public:
    ScalarPoller(ScalarChooser choose, PollingPace pace);
    ~ScalarPoller() override;

    /// Closes the forwards of all other jobs.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs);
    /// For when the chooser would now choose otherwise.
    void startOver();

signals:
    /// `isFinal`: the job has ended and its data has stopped changing, so it is read no more.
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
    /// Null if none is waiting, or enough are being read.
    [[nodiscard]] Target *nextTarget();

    const ScalarChooser m_choose;
    const PollingPace m_pace;
    // Both outlive the targets.
    std::shared_ptr<Cluster> m_cluster;
    std::map<QString, Target> m_targets;
    QTimer m_timer;
};

} // namespace gpuperch
