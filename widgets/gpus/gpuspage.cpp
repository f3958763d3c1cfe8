#include "widgets/gpus/gpuspage.h"

#include "base/duration.h"
#include "models/feeds/occupancy.h"
#include "models/rules/utilisation/uselog.h"
#include "models/workspace/workspace.h"
#include "widgets/gpus/cellpainter.h"
#include "widgets/gpus/fleetfigures.h"
#include "widgets/gpus/fleetmap.h"
#include "widgets/gpus/idlelist.h"
#include "widgets/gpus/sharebars.h"
#include "widgets/gpus/usagereportbutton.h"
#include "widgets/gpus/usechart.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QStackedWidget>

namespace gpuperch {
namespace {

// A longer map would push all that follows it out of reach, and so goes last.
constexpr qsizetype mostNodesBeforeDetails = 24;

QWidget *titledCard(const QString &title, std::initializer_list<QObject *> content)
{
    return fill(makeCard(), column({makeLabel(title, role::title), column(content, 6), nullptr}, 6), 14, 12);
}

} // namespace

GpusPage::GpusPage(Workspace &workspace)
    : m_workspace(workspace),
      m_views(new QStackedWidget),
      m_placeholder(new Placeholder),
      m_feedNotice(new Notice),
      m_caveats(new Notice),
      m_reportNotice(new Notice),
      m_figures(new FleetFigures),
      m_report(new UsageReportButton(
          [this] { return m_occupancy ? m_occupancy->jobs().jobsById().values() : QList<JobPtr>(); })),
      m_map(new FleetMap),
      m_teams(new ShareBars(Tr::tr("By team"))),
      m_owners(new ShareBars(Tr::tr("By owner"))),
      m_idle(new IdleList),
      m_idleRule(makeParagraph({}, role::muted)),
      m_chart(new UseChart),
      m_source(makeParagraph({}, role::muted)),
      m_idleCard(titledCard(Tr::tr("Held but idle"), {m_idleRule, m_idle}))
{
    QHBoxLayout *legend = row({}, 16);
    for (const GpuCell::State state : {GpuCell::Busy, GpuCell::Light, GpuCell::Idle, GpuCell::InUse, GpuCell::Free,
                                       GpuCell::Unavailable, GpuCell::Unknown})
        legend->addWidget(m_legend[state] = makeLegendEntry(state));
    legend->addStretch(1);
    QWidget *legendStrip = fill(new QWidget, legend);
    legendStrip->setMinimumWidth(1);
    m_mapSection = fill(new QWidget, column({legendStrip, m_map}, 10), 0, 4);

    QHBoxLayout *shares = row({}, 12);
    for (ShareBars *bars : {m_teams, m_owners})
        shares->addWidget(titledCard(bars->accessibleName(), {bars}), 1);
    QWidget *useCard = titledCard(Tr::tr("Use over time"), {m_source, m_chart});
    m_sections = column({m_mapSection, m_idleCard, fill(new QWidget, shares), useCard}, 12);
    QVBoxLayout *page = column({m_feedNotice, m_figures, m_caveats, m_reportNotice, m_sections, nullptr}, 12);
    legend->addWidget(m_report);
    m_views->addWidget(m_placeholder);
    m_views->addWidget(makeScrollable(fill(new QWidget, page, 16, 12)));
    fill(this, column({m_views}));

    connect(m_map, &FleetMap::jobRequested, this, &GpusPage::jobRequested);
    connect(m_idle, &IdleList::jobRequested, this, &GpusPage::jobRequested);
    connect(m_report, &UsageReportButton::reported, this,
            [this](Tone tone, const QString &message) { m_reportNotice->presentDismissible({tone, message}); });
    connect(&workspace, &Workspace::changed, this, &GpusPage::followUtilisation);
    connect(&workspace, &Workspace::changed, this, &GpusPage::followOccupancy);
}

void GpusPage::setIdleAfter(std::chrono::seconds idleAfter)
{
    m_idleAfter = idleAfter;
    m_map->setReadings(ReadingIndex(m_utilisation), m_idleAfter);
    refresh();
}

void GpusPage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    followUtilisation();
    followOccupancy();
}

void GpusPage::hideEvent(QHideEvent *event)
{
    QWidget::hideEvent(event);
    followOccupancy();
}

void GpusPage::followOccupancy()
{
    if (m_occupancy)
        m_occupancy->disconnect(this);
    m_occupancy = isVisible() ? m_workspace.occupancy() : nullptr;
    if (m_occupancy)
        connect(m_occupancy.get(), &Occupancy::changed, this, &GpusPage::refresh);
    refresh();
}

void GpusPage::followUtilisation()
{
    // Another namespace may have a source where this one has none, but is no reason to forget a history.
    const bool keepsSource = m_sampledNamespace == m_workspace.homeNamespace() || !m_utilisation.history.isEmpty();
    if (m_sampledCluster == m_workspace.cluster() && keepsSource)
        return;
    m_sampling = std::make_unique<QObject>();
    m_sampledCluster = isVisible() ? m_workspace.cluster() : nullptr;
    m_sampledNamespace = m_workspace.homeNamespace();
    const auto take = [this](const Utilisation &utilisation) {
        m_utilisation = utilisation;
        m_map->setReadings(ReadingIndex(utilisation), m_idleAfter);
        refresh();
    };
    Telemetry *telemetry = m_sampledCluster ? m_sampledCluster->telemetry() : nullptr;
    m_utilisation = {.status = {telemetry ? FeedStatus::Loading : FeedStatus::Unavailable}};
    m_map->setReadings(ReadingIndex(), m_idleAfter);
    if (telemetry)
        telemetry->watchUtilisation(m_sampledNamespace, m_sampling.get(), take);
}

void GpusPage::refresh()
{
    if (presentPlaceholder()) {
        m_views->setCurrentWidget(m_placeholder);
        return;
    }
    const Accounts &accounts = m_occupancy->accounts();
    const std::optional<Error> error = m_occupancy->status().error;
    m_feedNotice->present(
        {Tone::Waiting,
         error ? Tr::tr("These figures may be incomplete or out of date. %1").arg(error->message) : QString(),
         error.value_or(Error()).detail});
    m_caveats->present({Tone::Neutral, accounts.caveats.join(u'\n')});
    const QList<IdleGpu> idle = idleGpusOf(m_utilisation, accounts, m_idleAfter);
    m_figures->present(accounts, m_occupancy->fleet().seesAllLoads, m_utilisation, idle);
    m_map->setNodes(accounts.nodes);
    const int mapPosition = accounts.nodes.size() > mostNodesBeforeDetails ? m_sections->count() - 1 : 0;
    if (m_sections->indexOf(m_mapSection) != mapPosition) {
        m_sections->removeWidget(m_mapSection);
        m_sections->insertWidget(mapPosition, m_mapSection);
    }
    presentLegend(accounts);
    const bool everybody = m_occupancy->fleet().seesAllLoads;
    m_teams->present(accounts.teams, accounts.resources, m_occupancy->queues().queues, everybody);
    m_owners->present(accounts.owners, accounts.resources, {}, everybody);
    m_report->setEnabled(m_occupancy->jobs().status().isComplete());
    presentUtilisation(idle);
    m_views->setCurrentIndex(1);
}

bool GpusPage::presentPlaceholder()
{
    if (!m_occupancy) {
        m_placeholder->present({Tr::tr("No GPU data"), Tr::tr("There is no cluster that can tell what GPUs it has.")});
        return true;
    }
    const FeedStatus status = m_occupancy->status();
    const Accounts &accounts = m_occupancy->accounts();
    const Error error = status.error.value_or(Error());
    if (status.state == FeedStatus::Loading) {
        m_placeholder->present({.title = Tr::tr("Loading"), .isBusy = true});
    } else if (!accounts.resources.isEmpty() || !accounts.teams.isEmpty()) {
        return false;
    } else if (!status.isComplete()) {
        m_placeholder->present(
            {error.kind == Error::Forbidden ? Tr::tr("Not permitted") : Tr::tr("Cannot reach the cluster"),
             error.message, error.detail});
    } else {
        m_placeholder->present(
            {Tr::tr("No GPUs"),
             Tr::tr("No node of this cluster offers a GPU. If one has GPUs, check its device plugin."),
             accounts.caveats.join(u'\n')});
    }
    return true;
}

void GpusPage::presentLegend(const Accounts &accounts)
{
    const bool hasMap = !accounts.nodes.isEmpty();
    for (const GpuCell::State state : {GpuCell::InUse, GpuCell::Free, GpuCell::Unavailable})
        m_legend[state]->setVisible(hasMap);
    for (const GpuCell::State state : {GpuCell::Busy, GpuCell::Light, GpuCell::Idle})
        m_legend[state]->setVisible(hasMap && m_utilisation.source != Utilisation::None);
    m_legend[GpuCell::Unknown]->setVisible(
        std::ranges::any_of(accounts.nodes, [](const NodeAccount &node) { return !node.tally.free; }));
}

void GpusPage::presentUtilisation(const QList<IdleGpu> &idle)
{
    m_idle->present(idle);
    m_idleCard->setVisible(!idle.isEmpty());
    m_idleRule->setText(Tr::tr("At %1 % or less for at least %2. Only time that was observed is counted.")
                            .arg(idleUse)
                            .arg(durationText(m_idleAfter)));
    m_chart->setHistory(m_utilisation.history);
    m_chart->setVisible(!m_utilisation.history.isEmpty());
    if (m_utilisation.status.state == FeedStatus::Loading) {
        m_source->setText(Tr::tr("Looking for a source."));
    } else if (m_utilisation.source == Utilisation::None) {
        m_source->setText(Tr::tr("No utilisation data. %1").arg(m_utilisation.origin));
    } else {
        m_source->setText(Tr::tr("The mean of all GPUs that report, from %1. %2")
                              .arg(m_utilisation.origin, m_utilisation.status.error.value_or(Error()).message));
    }
}

} // namespace gpuperch
