#pragma once

#include "models/alerts/alertsource.h"

#include <deque>

namespace gpuperch {

/// Raises JobStarted, JobSucceeded and JobFailed. It also tells of the jobs that ended while nothing was watching.
class StateAlerts : public AlertSource
{
public:
    explicit StateAlerts(const AlertScope &scope);

    void check(const QList<JobPtr> &activeJobs) override;

private:
    void takeChanges(const std::vector<JobChange> &changes);
    void catchUp();
    [[nodiscard]] qint64 oldestNews() const;
    void enqueue(const JobPtr &job);
    void work();
    void announce(const Job &job);

    std::deque<JobPtr> m_news;
    qint64 m_since = 0;
    bool m_hasWholeList = false;
    bool m_isWorking = false;
};

} // namespace gpuperch
