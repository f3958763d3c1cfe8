#include "models/feeds/classfeed.h"

#include "models/domain/cluster.h"

namespace gpuperch {

ClassFeed::ClassFeed(Clock &clock)
    : m_clock(clock), m_timer(clock, [this] {
          m_hasChanged = false;
          m_timer.start(std::chrono::minutes(1));
          emit changed();
      })
{
    connect(&m_jobs, &JobStore::jobsChanged, this, &ClassFeed::noteChange);
    connect(&m_jobs, &JobStore::statusChanged, this, &ClassFeed::noteChange);
}

void ClassFeed::follow(const std::shared_ptr<Cluster> &cluster)
{
    if (cluster == m_cluster)
        return;
    m_watch = std::make_unique<QObject>();
    m_jobs.clear();
    m_followsJobs = false;
    m_courses = {};
    m_cluster = cluster;
    if (cluster && cluster->classes()) {
        cluster->classes()->watchClasses(m_watch.get(), [this](const Listing<Course> &courses) {
            m_courses = courses;
            // One watch of all namespaces costs the server less than one for each student.
            if (!courses.rows.isEmpty() && !std::exchange(m_followsJobs, true))
                m_jobs.follow(m_cluster->jobs(), {});
            noteChange();
        });
    }
    emit changed();
}

const Course *ClassFeed::course(const QString &name) const
{
    const auto found = std::ranges::find(courses(), name, [](const Course &each) { return each.settings.name; });
    return found == courses().end() ? nullptr : &*found;
}

QList<Standing> ClassFeed::standingsIn(const QString &name) const
{
    const Course *found = course(name);
    if (!found || !status().isComplete())
        return {};
    return standingsOf(found->seats, m_jobs.jobsById().values(), m_clock.secondsSinceEpoch());
}

FeedStatus ClassFeed::status() const
{
    const bool dependsOnJobs = m_courses.status.isComplete() && !courses().isEmpty();
    return dependsOnJobs && m_jobs.status() != FeedStatus{FeedStatus::Live} ? m_jobs.status() : m_courses.status;
}

void ClassFeed::noteChange()
{
    if (!std::exchange(m_hasChanged, true))
        m_timer.start(std::chrono::milliseconds(200));
}

} // namespace gpuperch
