#pragma once

#include "models/alerts/alertsource.h"
#include "models/feeds/nodehealthfeed.h"

namespace gpuperch {

/// Raises NodeUnhealthy, once for a node however many problems it has. The cluster must have Nodes.
class NodeAlerts : public AlertSource
{
public:
    explicit NodeAlerts(const AlertScope &scope);

    void check(const QList<JobPtr> &activeJobs) override;

private:
    [[nodiscard]] bool isOver(const Alert &alert, const QSet<QString> &unhealthy) const;

    StandingAlerts m_standing;
    NodeHealthFeed m_health;
    /// For each node, the time until which it may still be starting up. It is unset before the first list.
    std::optional<QHash<QString, qint64>> m_startsUntil;
};

} // namespace gpuperch
