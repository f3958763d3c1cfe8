#include "widgets/gpus/gpuspage.h"

#include "base/duration.h"
#include "models/feeds/occupancy.h"
#include "models/rules/utilisation/uselog.h"
#include "models/workspace/workspace.h"
#include "widgets/gpus/cellpainter.h"
#include "widgets/gpus/clustergpus.h"
#include "widgets/gpus/clusterlines.h"
#include "widgets/gpus/fleetfigures.h"
#include "widgets/gpus/idlelist.h"
#include "widgets/gpus/sharebars.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QStackedWidget>

namespace gpuperch {
namespace {

// A longer map would push all that follows it out of reach, and so goes last.
constexpr qsizetype mostNodesBeforeDetails = 24;
constexpr int widthForSharesBeside = 1300;

QWidget *titledCard(const QString &title, std::initializer_list<QObject *> content)
{
    return fill(makeCard(), column({makeLabel(title, role::title), column(content, 6), nullptr}, 6), 14, 12);
}

// The jobs' health would not do: somebody may be refused the jobs and still see the nodes.
ClusterLines::Line lineOf(const ClusterAccounts &accounts, const Occupancy *occupancy, const ShownCluster &shown)
{
    using enum ShownCluster::Health;
    const FeedStatus status = occupancy ? occupancy->status() : shown.status();
    const ShownCluster::Health health = status.state == FeedStatus::Live    ? Live
                                        : status.state == FeedStatus::Stale ? Stale
                                        : status.error ? (status.error->kind == Error::Forbidden ? Forbidden : Down)
                                        : shown.health() == Slow ? Slow
                                                                 : Loading;
    return {accounts, health, status.error.value_or(Error()).message};
}

} // namespace

GpusPage::GpusPage(Workspace &workspace)
    : m_workspace(workspace),
      m_views(new QStackedWidget),
      m_placeholder(new Placeholder),
      m_feedNotice(new Notice),
      m_caveats(new Notice),
      m_figures(new FleetFigures),
      m_lines(new ClusterLines),
      m_linesCard(fill(makeCard(), column({m_lines}), 4, 4)),
      m_maps(column({}, 20)),
      m_teams(new ShareBars(Tr::tr("By team"))),
      m_owners(new ShareBars(Tr::tr("By owner"))),
      m_idle(new IdleList),
      m_idleRule(makeParagraph({}, role::muted)),
      m_uses(column({}, 10)),
      m_idleCard(titledCard(Tr::tr("Held but idle"), {m_idleRule, m_idle}))
{
    QHBoxLayout *legend = row({}, 16);
    for (const GpuCell::State state : {GpuCell::Busy, GpuCell::Light, GpuCell::Idle, GpuCell::InUse, GpuCell::Free,
                                       GpuCell::Unavailable, GpuCell::Unknown})
        legend->addWidget(m_legend[state] = makeLegendEntry(state));
    legend->addStretch(1);
    QWidget *legendStrip = fill(new QWidget, legend);
    legendStrip->setMinimumWidth(1);
    m_mapSection = fill(new QWidget, column({legendStrip, m_maps}, 10), 0, 4);

    m_shares = row({}, 12);
    for (ShareBars *bars : {m_teams, m_owners})
        m_shares->addWidget(titledCard(bars->accessibleName(), {bars}), 1);
    QWidget *useCard = titledCard(Tr::tr("Use over time"), {m_uses});
    m_sections = column({m_mapSection, m_idleCard, fill(new QWidget, m_shares), useCard}, 12);
    QVBoxLayout *page = column({m_feedNotice, m_figures, m_linesCard, m_caveats, m_sections, nullptr}, 12);
    m_views->addWidget(m_placeholder);
    m_views->addWidget(makeScrollable(fill(new QWidget, page, 16, 12)));
    fill(this, column({m_views}));

    connect(m_idle, &IdleList::jobRequested, this, &GpusPage::jobRequested);
    connect(&workspace, &Workspace::changed, this, &GpusPage::followClusters);
    connect(&workspace, &Workspace::statusChanged, this, &GpusPage::refresh);
    followClusters();
}

GpusPage::~GpusPage() = default;

void GpusPage::setIdleAfter(std::chrono::seconds idleAfter)
{
    m_idleAfter = idleAfter;
    for (const auto &cluster : m_clusters)
        cluster->setIdleAfter(idleAfter);
    refresh();
}

void GpusPage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    followClusters();
}

void GpusPage::hideEvent(QHideEvent *event)
{
    QWidget::hideEvent(event);
    followClusters();
}

void GpusPage::resizeEvent(QResizeEvent *)
{
    m_shares->setDirection(width() < widthForSharesBeside ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

void GpusPage::followClusters()
{
    std::vector<std::unique_ptr<ClusterGpus>> leaving = std::exchange(m_clusters, {});
    for (const ShownCluster *shown : m_workspace.shown()) {
        const auto known = std::ranges::find_if(
            leaving, [shown](const auto &each) { return each && each->context() == shown->context(); });
        const bool isNew = known == leaving.end();
        ClusterGpus &cluster =
            *m_clusters.emplace_back(isNew ? std::make_unique<ClusterGpus>(shown->context()) : std::move(*known));
        if (isNew) {
            cluster.setIdleAfter(m_idleAfter);
            connect(&cluster, &ClusterGpus::changed, this, &GpusPage::refresh);
            connect(&cluster, &ClusterGpus::jobRequested, this, &GpusPage::jobRequested);
            const int position = static_cast<int>(m_clusters.size()) - 1;
            m_maps->insertWidget(position, cluster.mapSection());
            m_uses->insertWidget(position, cluster.useSection());
        }
        cluster.follow(*shown, isVisible());
    }
    leaving.clear();
    refresh();
}

void GpusPage::refresh()
{
    const bool isOne = m_clusters.size() == 1;
    if (m_clusters.empty() || !isVisible() || (isOne && presentPlaceholder())) {
        m_views->setCurrentWidget(m_placeholder);
        return;
    }
    for (const auto &cluster : m_clusters)
        cluster->present(!isOne);
    m_linesCard->setVisible(!isOne);
    isOne ? presentOne(*m_clusters.front()) : presentSeveral();
    m_views->setCurrentIndex(1);
}

void GpusPage::presentOne(const ClusterGpus &cluster)
{
    const Occupancy &occupancy = *cluster.occupancy();
    const Accounts &accounts = occupancy.accounts();
    const std::optional<Error> error = occupancy.status().error;
    m_feedNotice->present(
        {Tone::Waiting,
         error ? Tr::tr("These figures may be incomplete or out of date. %1").arg(error->message) : QString(),
         error.value_or(Error()).detail});
    m_caveats->present({Tone::Neutral, accounts.caveats.join(u'\n')});
    const QList<IdleGpu> idle = idleGpusOf(cluster.utilisation(), accounts, m_idleAfter);
    const bool everybody = occupancy.fleet().seesAllLoads;
    m_figures->show();
    m_figures->present(accounts, everybody, {FleetFigures::evidenceIn(accounts, cluster.utilisation())}, idle);
    m_teams->present(accounts.teams, accounts.resources, occupancy.queues().queues, everybody);
    m_owners->present(accounts.owners, accounts.resources, {}, everybody);
    presentMaps({&cluster});
    presentIdle(idle);
}

void GpusPage::presentSeveral()
{
    QList<ClusterAccounts> accounts;
    QList<ClusterLines::Line> lines;
    for (const auto &cluster : m_clusters) {
        if (const ShownCluster *shown = m_workspace.shownNamed(cluster->context()))
            lines.append(lineOf(accounts.emplace_back(cluster->accounts()), cluster->occupancy(), *shown));
    }
    const ClusterTotals totals = totalsOf(accounts);
    m_lines->present(lines, totals);
    const bool hasNews = std::ranges::any_of(
        lines, [](const ClusterLines::Line &line) { return line.health != ShownCluster::Health::Loading; });
    m_feedNotice->present({Tone::Waiting, hasNews ? gapsText(totals) : QString()});
    m_caveats->present({});

    QList<const ClusterGpus *> distinct;
    QList<FleetFigures::IdleEvidence> evidence;
    QList<IdleGpu> idle;
    for (const auto &cluster : m_clusters) {
        if (totals.twins.contains(cluster->context()))
            continue;
        distinct.append(cluster.get());
        if (const ClusterAccounts own = cluster->accounts(); own.isLive) {
            evidence.append(FleetFigures::evidenceIn(own.accounts, cluster->utilisation()));
            idle += idleGpusOf(cluster->utilisation(), own.accounts, m_idleAfter);
        }
    }
    // With no cluster live, zeros would pass for knowledge.
    m_figures->setVisible(!evidence.isEmpty());
    m_figures->present(totals.accounts, !totals.counted.isEmpty(), evidence, idle);
    m_teams->present(totals.accounts.teams, totals.accounts.resources, {}, totals.lacking.isEmpty());
    m_owners->present(totals.accounts.owners, totals.accounts.resources, {}, totals.lacking.isEmpty());
    presentMaps(distinct);
    presentIdle(idle);
}

bool GpusPage::presentPlaceholder()
{
    const Occupancy *occupancy = m_clusters.front()->occupancy();
    if (!occupancy) {
        m_placeholder->present({Tr::tr("No GPU data"), Tr::tr("No connected cluster reports which GPUs it has.")});
        return true;
    }
    const FeedStatus status = occupancy->status();
    const Accounts &accounts = occupancy->accounts();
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
        m_placeholder->present({Tr::tr("No GPUs"),
                                Tr::tr("No node of this cluster offers a GPU. If one has GPUs, an admin should check "
                                       "its device plugin, the program that offers them to the cluster."),
                                accounts.caveats.join(u'\n')});
    }
    return true;
}

void GpusPage::presentMaps(const QList<const ClusterGpus *> &clusters)
{
    qsizetype nodeCount = 0;
    bool hasReadings = false;
    bool hasUnknowns = false;
    for (const auto &cluster : m_clusters) {
        const bool isShown = clusters.contains(cluster.get());
        const QList<NodeAccount> nodes = isShown ? cluster->accounts().accounts.nodes : QList<NodeAccount>();
        cluster->mapSection()->setVisible(!nodes.isEmpty());
        cluster->useSection()->setVisible(isShown);
        nodeCount += nodes.size();
        hasReadings |= !nodes.isEmpty() && cluster->utilisation().source != Utilisation::None;
        hasUnknowns |= std::ranges::any_of(nodes, [](const NodeAccount &node) { return !node.tally.free; });
    }
    for (const GpuCell::State state : {GpuCell::InUse, GpuCell::Free, GpuCell::Unavailable})
        m_legend[state]->setVisible(nodeCount > 0);
    for (const GpuCell::State state : {GpuCell::Busy, GpuCell::Light, GpuCell::Idle})
        m_legend[state]->setVisible(hasReadings);
    m_legend[GpuCell::InUse]->findChild<QLabel *>()->setText(hasReadings ? Tr::tr("in use, not measured")
                                                                         : titleOf(GpuCell::InUse));
    m_legend[GpuCell::Unknown]->setVisible(hasUnknowns);

    const int mapPosition = nodeCount > mostNodesBeforeDetails ? m_sections->count() - 1 : 0;
    if (m_sections->indexOf(m_mapSection) != mapPosition) {
        m_sections->removeWidget(m_mapSection);
        m_sections->insertWidget(mapPosition, m_mapSection);
    }
}

void GpusPage::presentIdle(const QList<IdleGpu> &idle)
{
    m_idle->present(idle, m_clusters.size() > 1);
    m_idleCard->setVisible(!idle.isEmpty());
    m_idleRule->setText(Tr::tr("Jobs hold these GPUs, but have used them at %1 % or less for at least %2. Only time "
                               "that was observed is counted.")
                            .arg(idleUse)
                            .arg(durationText(m_idleAfter)));
}

} // namespace gpuperch
