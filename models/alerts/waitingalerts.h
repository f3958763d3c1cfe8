#pragma once

#include "models/alerts/alertsource.h"

namespace gpuperch {

/// Raises JobWaiting for a job that has not started in time. The runs of a sweep share one alert.
class WaitingAlerts : public AlertSource
{
public:
    explicit WaitingAlerts(const AlertScope &scope) : AlertSource(scope), m_standing(scope, AlertEvent::JobWaiting) {}

    void check(const QList<JobPtr> &activeJobs) override;

private:
    StandingAlerts m_standing;
    /// For each job of the last check, since when it has been waiting. It is 0 for one that was not.
    QHash<QString, qint64> m_waitingSince;
};

} // namespace gpuperch
