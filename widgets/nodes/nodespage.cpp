#include "widgets/nodes/nodespage.h"

#include "models/domain/clustercalls.h"
#include "models/feeds/nodehealthfeed.h"
#include "models/feeds/occupancy.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/deniedactions.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"
#include "widgets/nodes/draindialog.h"
#include "widgets/nodes/nodedetails.h"

#include <QLineEdit>
#include <QStackedWidget>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int hottestColumn = 4;

QList<RowTable::Column> nodeColumns()
{
    using Column = RowTable::Column;
    return {{Tr::tr("Node"), 150, 2},
            {Tr::tr("State"), 100, 0, Column::Pill},
            {Tr::tr("Model"), 110, 1, Column::Secondary, 2},
            {Tr::tr("GPUs in use"), 110, 1},
            {Tr::tr("Hottest"), 75, 0, Column::Plain, 1},
            {Tr::tr("Problems"), 160, 8}};
}

RowTable::Row nodeRow(const NodeHealth &health, const NodeGpus &gpus)
{
    QStringList problems;
    std::ranges::transform(health.problems, std::back_inserter(problems), &NodeProblem::title);
    const bool takesJobs = health.node.isReady && !health.node.isCordoned;
    return {
        health.node.name,
        {health.node.name, stateTextOf(health), gpus.model, gpus.text, hottestTextOf(health), problems.join(u" · ")},
        health.isUnhealthy() ? Tone::Bad
        : takesJobs          ? Tone::Good
                             : Tone::Waiting};
}

QString summaryOfNodes(const QList<NodeHealth> &nodes)
{
    const auto unhealthy = std::ranges::count_if(nodes, &NodeHealth::isUnhealthy);
    const auto cordoned = std::ranges::count_if(nodes, [](const NodeHealth &each) { return each.node.isCordoned; });
    QStringList parts{nodes.size() == 1 ? Tr::tr("1 GPU node") : Tr::tr("%1 GPU nodes").arg(nodes.size())};
    if (unhealthy > 0)
        parts.append(Tr::tr("%1 unhealthy").arg(unhealthy));
    if (cordoned > 0)
        parts.append(Tr::tr("%1 cordoned").arg(cordoned));
    return parts.join(u" · ");
}

QString cordonQuestion(const NodeHealth &health, const NodeGpus &gpus)
{
    if (health.node.isCordoned) {
        const QString warning = health.isUnhealthy()
                                    ? u' ' + Tr::tr("It is still unhealthy. %1").arg(health.problems.first().message)
                                    : QString();
        return Tr::tr("Uncordon %1?\n\nNew jobs may start there again.").arg(health.node.name) + warning;
    }
    QStringList jobs;
    for (const GpuAllocation &holding : gpus.holdings)
        jobs.append(holding.nameSpace + u'/' + (holding.job ? holding.job->name : holding.pod));
    jobs.removeDuplicates();
    const QString question = Tr::tr("Cordon %1?\n\nNo new job of any team will start there.").arg(health.node.name);
    return jobs.isEmpty() ? question : question + u' ' + Tr::tr("These go on running:") + u'\n' + firstLinesOf(jobs, 8);
}

} // namespace

NodesPage::NodesPage(Workspace &workspace)
    : m_workspace(workspace),
      m_stack(new QStackedWidget),
      m_placeholder(new Placeholder),
      m_feedNotice(new Notice),
      m_actionNotice(new Notice),
      m_summary(makeLabel({}, role::muted)),
      m_caveats(makeParagraph({}, role::muted)),
      m_table(new RowTable(nodeColumns())),
      m_details(new NodeDetails),
      m_cordon(m_table->addAction(QString())),
      m_drain(m_table->addAction(Tr::tr("Empty (Drain)…")))
{
    m_table->setAccessibleName(Tr::tr("Nodes"));
    m_table->setSelectionMode(QTableView::SingleSelection);
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter nodes"));
    auto *toolbar = new PageBar({filter});
    toolbar->addFoldingButton(m_cordon);
    toolbar->addFoldingButton(m_drain);
    QVBoxLayout *content =
        column({fill(new QWidget, column({toolbar, m_summary, m_feedNotice, m_actionNotice}, 8), 16, 12)}, 0);
    content->addWidget(m_table, 5);
    content->addWidget(makeRule());
    content->addWidget(fill(new QWidget, column({m_details, m_caveats}), 16, 12), 5);
    m_stack->addWidget(m_placeholder);
    m_stack->addWidget(fill(new QWidget, content));
    fill(this, column({m_stack}));

    connect(filter, &QLineEdit::textChanged, m_table, &RowTable::setFilter);
    connect(m_table, &RowTable::selectedRowsChanged, this, &NodesPage::showSelection);
    connect(m_details, &NodeDetails::jobRequested, this, &NodesPage::jobRequested);
    connect(m_cordon, &QAction::triggered, this, &NodesPage::askToToggleCordon);
    connect(m_drain, &QAction::triggered, this, [this] {
        if (selection() >= 0 && m_occupancy)
            (new DrainDialog(m_occupancy, m_nodes[selection()].node.name, this))->open();
    });
    connect(&m_ageing, &QTimer::timeout, this, &NodesPage::showSelection);
    connect(&workspace, &Workspace::changed, this, [this] { follow(isVisible() ? m_workspace.occupancy() : nullptr); });
}

NodesPage::~NodesPage()
{
    // The table's end may change its selection.
    m_table->disconnect(this);
}

void NodesPage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    m_ageing.start(5s);
    follow(m_workspace.occupancy());
}

void NodesPage::hideEvent(QHideEvent *event)
{
    QWidget::hideEvent(event);
    m_ageing.stop();
    follow(nullptr);
}

void NodesPage::follow(const std::shared_ptr<Occupancy> &occupancy)
{
    if (occupancy != m_occupancy) {
        m_requests = std::make_unique<QObject>();
        m_feed.reset();
        m_occupancy = occupancy;
        m_denials = {};
        m_actionNotice->present({});
    }
    if (!m_feed && occupancy && occupancy->cluster()->nodes()) {
        m_feed = std::make_unique<NodeHealthFeed>(*occupancy);
        connect(m_feed.get(), &NodeHealthFeed::changed, m_requests.get(), [this] { refresh(); });
        connect(occupancy.get(), &Occupancy::changed, m_requests.get(), [this] { refresh(); });
        if (NodeControl *control = occupancy->cluster()->nodeControl()) {
            control->fetchDenials(m_requests.get(), [this](const Result<NodeDenials> &denials) {
                m_denials = denials.value_or(NodeDenials());
                showSelection();
            });
        }
    }
    refresh();
}

void NodesPage::refresh()
{
    const FeedStatus status = m_feed ? m_feed->status() : FeedStatus();
    const Error error = status.error.value_or(Error());
    const bool isLoading = m_feed && status.state != FeedStatus::Unavailable
                           && (!status.isComplete() || m_occupancy->status().state == FeedStatus::Loading);
    const bool hasNodes = m_feed && !isLoading && !m_feed->nodes().isEmpty();
    m_stack->setCurrentIndex(hasNodes ? 1 : 0);
    if (hasNodes) {
        showNodes();
        m_feedNotice->present(status.state == FeedStatus::Stale
                                  ? Notice::Content{Tone::Waiting,
                                                    Tr::tr("This page may be out of date. %1").arg(error.message),
                                                    error.detail}
                                  : Notice::Content());
    } else if (isLoading) {
        m_placeholder->present({.title = Tr::tr("Loading"), .isBusy = true});
    } else if (!m_feed || status.isComplete()) {
        m_placeholder->present({Tr::tr("No GPU nodes"), Tr::tr("No node offers GPUs, or is labelled as having any.")});
    } else if (error.kind == Error::Forbidden) {
        m_placeholder->present(
            {Tr::tr("Not permitted"),
             Tr::tr("You may not see the nodes. Ask an admin for the rights to list and watch nodes."), error.message});
    } else {
        m_placeholder->present({Tr::tr("Cannot reach the cluster"), error.message, error.detail});
    }
}

void NodesPage::showNodes()
{
    // A node that turns bad moves up, and the selection must follow it.
    const QString selected = m_nodes.value(selection()).node.name;
    m_nodes = m_feed->nodes();
    m_gpus = gpusOnNodes(m_nodes, m_occupancy->accounts());
    QList<RowTable::Row> rows;
    std::ranges::transform(m_nodes, m_gpus, std::back_inserter(rows), nodeRow);
    m_table->setRows(rows);
    m_table->setColumnShown(
        hottestColumn, std::ranges::any_of(m_nodes, [](const NodeHealth &each) { return each.hottest.has_value(); }));
    if (selected.isEmpty() || m_nodes.value(selection()).node.name != selected)
        m_table->selectId(std::ranges::count(rows, selected, &RowTable::Row::id) > 0 ? selected : rows.first().id);
    m_summary->setText(summaryOfNodes(m_nodes));
    m_caveats->setText(caveatsOnNodes(m_feed->readingsStatus(), m_occupancy->fleet().seesAllLoads).join(u' '));
    m_caveats->setVisible(!m_caveats->text().isEmpty());
}

void NodesPage::showSelection()
{
    const qsizetype position = selection();
    const NodeHealth health = m_nodes.value(position);
    m_details->present(health, m_gpus.value(position));
    const bool mayWrite = m_occupancy && m_occupancy->cluster()->nodeControl();
    m_cordon->setVisible(mayWrite);
    m_drain->setVisible(mayWrite);
    m_cordon->setText(health.node.isCordoned ? Tr::tr("Reopen (Uncordon)…") : Tr::tr("Close to New Jobs (Cordon)…"));
    enableUnless(m_cordon, m_denials.cordon, position >= 0);
    enableUnless(m_drain, m_denials.drain, position >= 0);
}

qsizetype NodesPage::selection() const
{
    const qsizetype position = m_table->selectedPositions().value(0, -1);
    return position < m_nodes.size() ? position : -1;
}

// The node and the cluster are taken now: both may change while the question is on screen.
void NodesPage::askToToggleCordon()
{
    if (selection() < 0 || !m_occupancy)
        return;
    const Node node = m_nodes[selection()].node;
    confirm(this, cordonQuestion(m_nodes[selection()], m_gpus[selection()]),
            node.isCordoned ? Tr::tr("Uncordon") : Tr::tr("Cordon"), [this, node, cluster = m_occupancy->cluster()] {
                auto *calls = new ClusterCalls(cluster, this);
                cluster->nodeControl()->setCordoned(
                    node.name, !node.isCordoned, calls->owner(), [this, calls](const Result<void> &result) {
                        calls->deleteLater();
                        m_actionNotice->presentDismissible(
                            result ? Notice::Content()
                                   : Notice::Content{Tone::Bad, result.error().message, result.error().detail});
                    });
            });
}

} // namespace gpuperch
