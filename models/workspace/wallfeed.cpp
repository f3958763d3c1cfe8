#include "models/workspace/wallfeed.h"

#include "base/duration.h"
#include "models/alerts/alertwatch.h"
#include "models/feeds/heartbeat.h"
#include "models/feeds/occupancy.h"
#include "models/rules/capacity/clustertotals.h"
#include "models/rules/capacity/waiters.h"
#include "models/workspace/workspace.h"

#include <QDateTime>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr std::chrono::seconds timeOfFailureOnWall = 3h;
constexpr auto wallRetryInterval = 15s;
constexpr auto wallPatience = 15s;
constexpr qsizetype mostLinesOnWall = 30;

QString wallAgeText(qint64 since)
{
    const qint64 age = QDateTime::currentSecsSinceEpoch() - since;
    return age < 60 ? Tr::tr("< 1 m") : durationText(std::chrono::seconds(age));
}

QString dotted(QStringList parts)
{
    parts.removeAll(QString());
    return oneLine(parts.join(u" · "_s), 300);
}

WallContent::Pool wallPoolOf(const PoolAccount &pool, const Unit &mainUnit)
{
    const Tally &tally = pool.tally;
    const QString unit = pool.unit == mainUnit && !pool.model.isEmpty() ? QString() : pool.unit.title();
    return {dotted({pool.model, unit}),
            tally.free && tally.total ? Tr::tr("%1 of %2").arg(*tally.free).arg(*tally.total) : Tr::tr("unknown"),
            tally.used.value_or(0), tally.free.value_or(0), tally.unavailable.value_or(0)};
}

void addFreeGpus(WallContent &content, const Accounts &accounts)
{
    const PoolAccount main = accounts.resources.value(0);
    content.free = main.tally.free;
    content.freeCaption = main.tally.free && main.tally.total
                              ? Tr::tr("of %1 %2 free").arg(*main.tally.total).arg(main.unit.title())
                              : Tr::tr("No GPUs that this user may see");
    for (const PoolAccount &pool : accounts.models)
        content.pools.append(wallPoolOf(pool, main.unit));
}

} // namespace

struct WallFeed::Source
{
    std::shared_ptr<Occupancy> occupancy; ///< Null while the cluster cannot be opened.
    std::unique_ptr<Heartbeat> heartbeat;
    std::unique_ptr<AlertWatch> alerts;
    QString fault;
    qint64 lostAt = 0;

    [[nodiscard]] bool isLive() const
    {
        return occupancy && occupancy->status().state == FeedStatus::Live && !(heartbeat && heartbeat->isMissing());
    }

    [[nodiscard]] QString troubleText(const QString &context) const
    {
        const FeedStatus status = occupancy ? occupancy->status() : FeedStatus();
        const QString cause = status.error ? status.error->message : fault;
        if (status.isComplete() || (heartbeat && heartbeat->isMissing()))
            return Tr::tr("No contact with %1 for %2. Still trying.").arg(context, wallAgeText(lostAt));
        return cause.isEmpty() ? Tr::tr("Connecting to %1.").arg(context) : u"%1: %2"_s.arg(context, cause);
    }
};

WallFeed::WallFeed(Workspace &workspace) : m_workspace(workspace), m_log({}, u"wall"_s)
{
    connect(&workspace, &Workspace::changed, this, &WallFeed::follow);
    connect(&m_log, &AlertLog::raised, this, &WallFeed::refreshSoon);
    connect(&m_log, &AlertLog::settled, this, &WallFeed::refreshSoon);
    follow();
    refresh();
}

WallFeed::~WallFeed() = default;

// The retry also moves the ages on.
void WallFeed::follow()
{
    m_retry.start(wallRetryInterval);
    const QStringList contexts = m_workspace.shownContexts();
    std::erase_if(m_sources, [&contexts](const auto &source) { return !contexts.contains(source.first); });
    for (const QString &context : contexts) {
        std::unique_ptr<Source> &source = m_sources[context];
        if (!source)
            source = std::make_unique<Source>();
        if (!source->occupancy)
            open(context, *source);
    }
    refreshSoon();
}

void WallFeed::open(const QString &context, Source &source)
{
    const Result<std::shared_ptr<Cluster>> cluster = m_workspace.clusterNamed(context);
    if (!cluster || !(*cluster)->capacity()) {
        source.fault = cluster ? Tr::tr("This cluster does not report its GPUs.") : cluster.error().message;
        return;
    }
    source.occupancy = std::make_shared<Occupancy>(*cluster, (*cluster)->defaultNamespace());
    connect(source.occupancy.get(), &Occupancy::changed, this, &WallFeed::refreshSoon);
    if (SetupChecks *checks = (*cluster)->setupChecks()) {
        source.heartbeat = std::make_unique<Heartbeat>(*checks, wallPatience);
        connect(source.heartbeat.get(), &Heartbeat::changed, this, &WallFeed::refreshSoon);
    }
    const AlertRules rules{.events = {AlertEvent::JobFailed, AlertEvent::GPUsIdle, AlertEvent::NodeUnhealthy},
                           .lookBack = timeOfFailureOnWall};
    source.alerts = std::make_unique<AlertWatch>(AlertScope{*cluster, {}, source.occupancy->jobs(), m_log, rules});
}

void WallFeed::refreshSoon()
{
    if (!m_soon.isActive())
        m_soon.start(m_content.isLive ? 1s : 100ms);
}

void WallFeed::refresh()
{
    WallContent content{.title = dotted(m_workspace.shownContexts())};
    QStringList troubles;
    if (m_sources.empty())
        troubles.append(m_workspace.problem() ? m_workspace.problem()->message : Tr::tr("No cluster is chosen."));
    QList<ClusterAccounts> live;
    for (const auto &[context, source] : m_sources) {
        if (source->isLive()) {
            source->lostAt = 0;
            live.append({context, true, source->occupancy->fleet(), source->occupancy->accounts()});
            continue;
        }
        if (source->lostAt == 0)
            source->lostAt = QDateTime::currentSecsSinceEpoch();
        troubles.append(source->troubleText(context));
    }
    content.trouble = oneLine(troubles.join(u' '), 600);
    content.isLive = !live.isEmpty();
    // Old figures are left out, since from across a room they would pass for new ones.
    if (content.isLive) {
        const ClusterTotals totals = totalsOf(live);
        QStringList contexts;
        std::ranges::transform(live, std::back_inserter(contexts), &ClusterAccounts::context);
        contexts.removeIf([&totals](const QString &context) { return totals.twins.contains(context); });
        addFreeGpus(content, totals.accounts);
        addWaiters(content, contexts);
        addAlerts(content, contexts);
    }
    if (std::exchange(m_content, content) != content)
        emit changed();
}

void WallFeed::addWaiters(WallContent &content, const QStringList &contexts) const
{
    bool seesAll = true;
    for (const QString &context : contexts) {
        const Occupancy &occupancy = *m_sources.at(context)->occupancy;
        const QueueView view = occupancy.queuesWithWaiters();
        const QList<QueuedJob> waiting = everyoneWaitingIn(view);
        seesAll &= occupancy.fleet().seesAllLoads;
        content.waiterCount += waiting.size();
        for (const auto &[queue, waiter] : waiting.mid(0, mostLinesOnWall)) {
            content.waiters.append(
                {oneLine(waiter->job.name, 300),
                 dotted({waiter->gpus > 0 ? gpuCountText(waiter->gpus) : QString(), waiter->job.nameSpace,
                         m_sources.size() > 1 ? context : QString(), queue->stageOf(*waiter).toLower()}),
                 wallAgeText(waiter->since)});
        }
    }
    content.queueTitle = content.waiterCount == 0   ? Tr::tr("No job waits")
                         : content.waiterCount == 1 ? Tr::tr("1 job waits")
                                                    : Tr::tr("%1 jobs wait").arg(content.waiterCount);
    if (!seesAll)
        content.queueTitle = Tr::tr("%1, as far as seen").arg(content.queueTitle);
}

void WallFeed::addAlerts(WallContent &content, const QStringList &contexts)
{
    QList<Alert> alerts;
    for (const AlertEvent event : {AlertEvent::NodeUnhealthy, AlertEvent::GPUsIdle, AlertEvent::JobFailed}) {
        QList<Alert> ofEvent;
        for (const QString &context : contexts)
            ofEvent += m_log.standing(context, event, QDateTime::currentSecsSinceEpoch() - timeOfFailureOnWall.count());
        std::ranges::stable_sort(ofEvent, std::greater(), &Alert::at);
        alerts += ofEvent;
    }
    content.alertsTitle = alerts.isEmpty()     ? Tr::tr("No alerts")
                          : alerts.size() == 1 ? Tr::tr("1 alert")
                                               : Tr::tr("%1 alerts").arg(alerts.size());
    if (alerts.isEmpty() && std::ranges::any_of(contexts, [this](const QString &each) {
            return m_sources.at(each)->alerts->isHindered();
        }))
        content.alertsTitle = Tr::tr("%1, as far as seen").arg(content.alertsTitle);
    for (const Alert &alert : std::as_const(alerts)) {
        // A failure's message may quote the job's log, which is not for everybody who walks past.
        const bool isOfNode = alert.event == AlertEvent::NodeUnhealthy;
        content.alerts.append({headlineOf(alert.event, oneLine(alert.name, 100)),
                               dotted({m_sources.size() > 1 ? alert.context : QString(), alert.nameSpace, alert.owner,
                                       isOfNode ? alert.message : alert.reason}),
                               isStanding(alert.event) ? QString() : Tr::tr("%1 ago").arg(wallAgeText(alert.at)),
                               alert.event != AlertEvent::GPUsIdle});
    }
}

} // namespace gpuperch
