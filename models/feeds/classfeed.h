#pragma once

#include "base/clock.h"
#include "models/feeds/jobstore.h"
#include "models/rules/classes/standing.h"

namespace gpuperch {

/// Keeps a cluster's classes and their students' jobs current. The Class page owns it, on the main thread.
class ClassFeed : public QObject
{
    Q_OBJECT

public:
    explicit ClassFeed(Clock &clock = Clock::system());

    /// Does nothing if it follows `cluster` already. With null, or a cluster without classes, it watches nothing.
    void follow(const std::shared_ptr<Cluster> &cluster);

    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    [[nodiscard]] const QList<Course> &courses() const { return m_courses.rows; }
    /// Returns the class with this name, or null. It is valid until the next change.
    [[nodiscard]] const Course *course(const QString &name) const;
    [[nodiscard]] QList<Standing> standingsIn(const QString &name) const;
    /// Is complete only once the jobs are known too, since a student would otherwise pass for one who has not started.
    [[nodiscard]] FeedStatus status() const;

signals:
    /// Emitted at most a few times a second, and at least once a minute, since kubeconfigs expire.
    void changed();

private:
    void noteChange();

    Clock &m_clock;
    // m_cluster is declared first, so that the watches are destroyed before it.
    std::shared_ptr<Cluster> m_cluster;
    Listing<Course> m_courses;
    JobStore m_jobs;
    bool m_followsJobs = false;
    bool m_hasChanged = false;
    Timer m_timer;
    std::unique_ptr<QObject> m_watch;
};

} // namespace gpuperch
