#include "models/alerts/alertsource.h"

#include "models/domain/cluster.h"

namespace gpuperch {

QString AlertScope::homeNamespace() const
{
    return nameSpace.isEmpty() ? cluster->defaultNamespace() : nameSpace;
}

void AlertSource::setObstacle(const QString &consequence, const QString &cause)
{
    if (std::exchange(m_obstacle, cause) != cause && !cause.isEmpty())
        emit warned(consequence + u' ' + cause);
}

StandingAlerts::StandingAlerts(const AlertScope &scope, AlertEvent event, std::chrono::seconds quiet)
    : m_log(scope.log), m_quiet(quiet)
{
    for (const Alert &alert : m_log.standing(scope.cluster->context(), event))
        m_alerts.insert(alert.key, alert);
}

void StandingAlerts::raise(const Alert &alert)
{
    if (!has(alert.key) && m_log.raise(alert, m_quiet))
        m_alerts.insert(alert.key, alert);
}

void StandingAlerts::settleIf(const std::function<bool(const Alert &)> &isOver)
{
    for (const Alert &alert : m_alerts.values()) {
        if (isOver(alert)) {
            m_alerts.remove(alert.key);
            m_log.settle(alert.key);
        }
    }
}

} // namespace gpuperch
