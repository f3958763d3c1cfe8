#include "models/alerts/nodealerts.h"

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

// A node that flaps is one piece of news.
constexpr auto quietAfterRecovery = 5min;
// An autoscaler's new node is not ready at first, and lacks its GPUs until their driver is installed.
constexpr std::chrono::seconds nodeStartUpTime = 15min;

bool isBeingScaledDown(const Node &node)
{
    return std::ranges::any_of(node.taints, [](const Taint &taint) {
        return taint.key == u"ToBeDeletedByClusterAutoscaler" || taint.key == u"karpenter.sh/disrupted";
    });
}

Alert alertAboutNode(const NodeHealth &health, const QString &context, qint64 now)
{
    QStringList messages;
    for (const NodeProblem &problem : health.problems) {
        if (problem.isUnhealthy)
            messages.append(problem.message);
    }
    return {.event = AlertEvent::NodeUnhealthy,
            .key = QStringList{nameOf(AlertEvent::NodeUnhealthy), context, health.node.name}.join(u'/'),
            .at = now,
            .context = context,
            .name = health.node.name,
            .reason = health.problems.first().kindName(),
            .message = oneLine(messages.join(u' '), Alert::longestMessage)};
}

} // namespace

NodeAlerts::NodeAlerts(const AlertScope &scope)
    : AlertSource(scope),
      m_standing(scope, AlertEvent::NodeUnhealthy, quietAfterRecovery),
      m_health(scope.cluster, scope.homeNamespace(), nullptr, scope.log.clock())
{
    connect(&m_health, &NodeHealthFeed::changed, this, [this] { check({}); });
}

void NodeAlerts::check(const QList<JobPtr> &)
{
    const FeedStatus &status = m_health.status();
    const bool isRefused = status.error && status.error->kind == Error::Forbidden;
    setObstacle(Tr::tr("Unhealthy nodes cannot be noticed."), isRefused ? status.error->message : QString());
    if (status.state != FeedStatus::Live)
        return;
    const qint64 now = scope().now();
    QHash<QString, qint64> startsUntil;
    QSet<QString> unhealthy;
    for (const NodeHealth &health : m_health.nodes()) {
        const QString &name = health.node.name;
        qint64 &until = startsUntil[name];
        if (!health.isUnhealthy())
            continue;
        until = m_startsUntil ? m_startsUntil->value(name, now + nodeStartUpTime.count()) : 0;
        unhealthy.insert(name);
        if (now >= until && !isBeingScaledDown(health.node))
            m_standing.raise(alertAboutNode(health, scope().cluster->context(), now));
    }
    m_startsUntil = startsUntil;
    m_standing.settleIf([&](const Alert &alert) { return isOver(alert, unhealthy); });
}

bool NodeAlerts::isOver(const Alert &alert, const QSet<QString> &unhealthy) const
{
    const auto fromReadings = {NodeProblem::Xid, NodeProblem::RowRemapFailure, NodeProblem::Heat};
    const bool needsReadings = std::ranges::any_of(
        fromReadings, [&alert](NodeProblem::Kind kind) { return NodeProblem{kind}.kindName() == alert.reason; });
    const bool isKnown = !needsReadings || m_health.readingsStatus() == FeedStatus{FeedStatus::Live}
                         || !m_startsUntil.value_or(QHash<QString, qint64>()).contains(alert.name);
    return isKnown && !unhealthy.contains(alert.name);
}

} // namespace gpuperch
