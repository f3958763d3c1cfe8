#include "models/workspace/startoutlook.h"

#include "models/domain/names.h"
#include "models/feeds/occupancy.h"
#include "models/operations/submit.h"
#include "models/workspace/showncluster.h"

#include <QDateTime>

namespace gpuperch {

namespace {

constexpr std::chrono::seconds factsRetryDelay(5);

QString freeGpusText(const Accounts &accounts)
{
    const PoolAccount pool = accounts.resources.value(0);
    if (!pool.tally.free || !pool.tally.total)
        return {};
    return Tr::tr("Free: %1 of %2 %3.").arg(*pool.tally.free).arg(*pool.tally.total).arg(pool.unit.title());
}

} // namespace

StartOutlook::StartOutlook(const ShownCluster &shown) : m_cluster(shown.cluster()), m_occupancy(shown.occupancy())
{
    if (m_occupancy)
        connect(m_occupancy.get(), &Occupancy::changed, this, &StartOutlook::changed);
}

StartOutlook::Verdict StartOutlook::verdictOn(const JobSpec &spec)
{
    // An invalid name is a problem of the plan's.
    const QString nameSpace = isLabelName(spec.nameSpace) ? spec.nameSpace : m_cluster->defaultNamespace();
    if (m_factsNamespace != nameSpace) {
        m_facts.reset();
        gatherFacts(nameSpace);
    }
    const QString unknown = Tr::tr("Cannot tell");
    if (!m_occupancy)
        return {.title = unknown};
    if (const FeedStatus &status = m_occupancy->status(); status.state != FeedStatus::Live && status.error)
        return {.title = unknown, .message = status.error->message};
    if (m_facts && !*m_facts)
        return {.title = unknown, .message = m_facts->error().message};
    if (!m_facts || m_occupancy->status().state == FeedStatus::Loading)
        return {.title = Tr::tr("Asking")};

    const Plan plan = planRequest(m_cluster->submitter()->planner(), {spec}, **m_facts);
    const auto obstacle =
        std::ranges::find_if(plan.problems, [](const Problem &each) { return each.severity != Problem::Warning; });
    if (obstacle != plan.problems.end())
        return {.title = Tr::tr("Not ready"), .message = obstacle->message};
    if (!plan.demand)
        return {Forecast::CannotTell, unknown, freeGpusText(m_occupancy->accounts())};
    const Forecast forecast =
        forecastOf(*plan.demand, {m_occupancy->fleet(), m_occupancy->queues(), m_occupancy->evidence(), **m_facts,
                                  QDateTime::currentSecsSinceEpoch()});
    return {forecast.kind, forecast.kind == Forecast::CannotTell ? unknown : forecast.title(), forecast.message};
}

void StartOutlook::gatherFacts(const QString &nameSpace)
{
    m_factsNamespace = nameSpace;
    m_request = std::make_unique<QObject>();
    m_cluster->submitter()->gatherFacts(
        nameSpace, m_request.get(), [this, nameSpace](const Result<ClusterFacts> &facts) {
            m_facts = facts;
            if (!facts)
                QTimer::singleShot(factsRetryDelay, m_request.get(), [this, nameSpace] { gatherFacts(nameSpace); });
            emit changed();
        });
}

QString namespaceOn(const ShownCluster &target, const QString &own, const QString &suggested)
{
    return own != suggested && target.hasListed(own) ? own : target.homeNamespace();
}

} // namespace gpuperch
