#pragma once

#include "base/clock.h"
#include "models/domain/filesession.h"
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
    Clock *clock = &Clock::system();
};

/// Polls the curves of some jobs, three at a time: from their event files or, where those are out of reach, from their
/// running TensorBoards. A LossFeed or a ScalarOverlay owns it, on the main thread.
class ScalarPoller : public QObject
{
    Q_OBJECT

public:
    /// Where jobs share a logs directory, only a job's own points or all of them.
    enum class Span { OwnPoints, WholeDirectory };

    ScalarPoller(ScalarChooser choose, Span span, PollingPace pace);
    ~ScalarPoller() override;

    /// Returns whether there is any way to the job's curves.
    [[nodiscard]] static bool canRead(Cluster &cluster, const Job &job);

    /// Polls `jobs`, and closes the connections of all other jobs. With FilePlace::Glancing it starts nothing in the
    /// cluster.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs, FilePlace::Purpose purpose);
    /// Reads every job afresh. Call it when the ScalarChooser would now pick other keys.
    void startOver();

signals:
    /// Emitted after each reading. If `isFinal`, the data no longer changes, so polling stops until the job does.
    void read(const gpuperch::JobPtr &job, const gpuperch::ScalarReading &reading, bool isFinal);

private:
    struct Target
    {
        JobPtr job;
        std::unique_ptr<ScalarReader> reader;
        std::optional<std::chrono::milliseconds> due; ///< By the clock; never, without one.
        ScalarReading last;
        int repeats = 0;
        int failures = 0;
        bool usesBoard = false;

        [[nodiscard]] bool isReading() const { return reader && reader->isReading(); }
    };

    void schedule();
    void postpone(Target &target, std::chrono::milliseconds delay) const
    {
        target.due = m_pace.clock->elapsed() + delay;
    }
    void readNext();
    void take(Target &target, const ScalarReading &reading);
    /// Returns the target that is due next; null if none is waiting, or enough are being read.
    [[nodiscard]] Target *nextTarget();

    const ScalarChooser m_choose;
    const Span m_span;
    const PollingPace m_pace;
    FilePlace::Purpose m_purpose = FilePlace::Glancing;
    // m_cluster is declared before m_targets, so that it outlives their forwards.
    std::shared_ptr<Cluster> m_cluster;
    std::map<QString, Target> m_targets;
    Timer m_timer;
};

} // namespace gpuperch
