#include "widgets/gpus/clustergpus.h"

#include "models/domain/clustercatalog.h"
#include "models/feeds/nodehealthfeed.h"
#include "models/feeds/occupancy.h"
#include "models/workspace/showncluster.h"
#include "widgets/gpus/fleetmap.h"
#include "widgets/gpus/usechart.h"
#include "widgets/look/controls.h"

namespace gpuperch {

namespace {

QString sourceTextOf(const Utilisation &utilisation)
{
    if (utilisation.status.state == FeedStatus::Loading)
        return Tr::tr("Looking for a source of utilisation data.");
    if (utilisation.source == Utilisation::None)
        return Tr::tr("No utilisation data. %1").arg(utilisation.origin);
    const QString sentence = utilisation.history.size() > 1 ? Tr::tr("The mean of all GPUs that report, from %1. %2")
                                                            : Tr::tr("Collecting the first measurements, from %1. %2");
    return sentence.arg(utilisation.origin, utilisation.status.error.value_or(Error()).message);
}

} // namespace

ClusterGpus::ClusterGpus(QString context)
    : m_context(std::move(context)),
      m_utilisation{.status = {FeedStatus::Unavailable}},
      m_title(makeParagraph()),
      m_map(new FleetMap),
      m_source(makeParagraph({}, role::muted)),
      m_chart(new UseChart),
      m_mapSection(fill(new QWidget, column({m_title, m_map}, 0))),
      m_useSection(fill(new QWidget, column({m_source, m_chart}, 6)))
{
    m_title->setObjectName("clusterTitle");
    connect(m_map, &FleetMap::jobRequested, this, &ClusterGpus::jobRequested);
}

ClusterGpus::~ClusterGpus() = default;

void ClusterGpus::follow(const ShownCluster &shown, bool isVisible)
{
    followUtilisation(shown, isVisible);
    const std::shared_ptr<Occupancy> occupancy = isVisible ? shown.occupancy() : nullptr;
    if (occupancy == m_occupancy)
        return;
    m_health.reset();
    if (m_occupancy)
        m_occupancy->disconnect(this);
    m_occupancy = occupancy;
    if (!occupancy)
        return;
    connect(occupancy.get(), &Occupancy::changed, this, &ClusterGpus::changed);
    if (occupancy->cluster()->nodes()) {
        m_health = std::make_unique<NodeHealthFeed>(*occupancy);
        connect(m_health.get(), &NodeHealthFeed::changed, this, &ClusterGpus::changed);
    }
}

void ClusterGpus::setIdleAfter(std::chrono::seconds idleAfter)
{
    m_idleAfter = idleAfter;
    m_map->setReadings(ReadingIndex(m_utilisation), m_idleAfter);
}

void ClusterGpus::present(bool isNamed)
{
    const ClusterAccounts known = accounts();
    const QString name = oneLine(clusterTitleOf(m_context), 200);
    m_title->setText(known.isLive ? name : Tr::tr("%1 · out of date").arg(name));
    m_title->setVisible(isNamed);
    m_map->setNodes(known.accounts.nodes, m_health ? m_health->faults() : QMap<QString, QString>());
    m_map->setStale(isNamed && !known.isLive);
    m_chart->setHistory(m_utilisation.history);
    m_chart->setVisible(m_utilisation.history.size() > 1);
    m_source->setText(isNamed ? Tr::tr("%1: %2").arg(name, sourceTextOf(m_utilisation)) : sourceTextOf(m_utilisation));
}

ClusterAccounts ClusterGpus::accounts() const
{
    if (!m_occupancy)
        return {m_context};
    return {m_context, m_occupancy->status().state == FeedStatus::Live, m_occupancy->fleet(), m_occupancy->accounts()};
}

void ClusterGpus::followUtilisation(const ShownCluster &shown, bool isVisible)
{
    // Another namespace may have a source where this one has none, but is no reason to forget a history.
    const bool keepsSource = m_sampledNamespace == shown.homeNamespace() || !m_utilisation.history.isEmpty();
    if (m_sampledCluster == shown.cluster() && keepsSource)
        return;
    m_sampling = std::make_unique<QObject>();
    m_sampledCluster = isVisible ? shown.cluster() : nullptr;
    m_sampledNamespace = shown.homeNamespace();
    Telemetry *telemetry = m_sampledCluster ? m_sampledCluster->telemetry() : nullptr;
    m_utilisation = {.status = {telemetry ? FeedStatus::Loading : FeedStatus::Unavailable}};
    m_map->setReadings(ReadingIndex(), m_idleAfter);
    if (!telemetry)
        return;
    telemetry->watchUtilisation(m_sampledNamespace, m_sampling.get(), [this](const Utilisation &utilisation) {
        m_utilisation = utilisation;
        m_map->setReadings(ReadingIndex(utilisation), m_idleAfter);
        emit changed();
    });
}

} // namespace gpuperch
