#pragma once

#include "models/alerts/alertsource.h"
#include "models/feeds/scalarpoller.h"

namespace gpuperch {

/// Raises LossNaN for a running job whose latest loss is NaN or infinite. It visits the jobs in turn, one at each
/// check, so that it costs the same however many run. It starts nothing in the cluster.
class LossAlerts : public AlertSource
{
public:
    explicit LossAlerts(const AlertScope &scope);

    void check(const QList<JobPtr> &activeJobs) override;

private:
    void take(const JobPtr &job, const ScalarReading &reading);
    void endVisit();

    StandingAlerts m_standing;
    ScalarPoller m_poller;
    QHash<QString, qint64> m_dueAt;
    std::optional<qint64> m_visitBeganAt;
};

} // namespace gpuperch
