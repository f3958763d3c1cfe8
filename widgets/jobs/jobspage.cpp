#include "widgets/jobs/jobspage.h"

#include "models/workspace/workspace.h"
#include "widgets/jobs/jobactions.h"
#include "widgets/jobs/jobpane.h"
#include "widgets/jobs/jobtable.h"
#include "widgets/jobs/listtrouble.h"
#include "widgets/look/controls.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/pages/clusterchips.h"

#include <QAction>
#include <QHeaderView>
#include <QLineEdit>
#include <QLocale>
#include <QSplitter>
#include <QStackedWidget>

namespace gpuperch {
namespace {

constexpr qsizetype jobsInPane = 1000;
constexpr int maxJobsSortedByLoss = 500;
constexpr int widthForPaneBeside = 1900;
constexpr auto columnsKey = "jobColumns"_L1;

QLatin1StringView splitterKeyFor(Qt::Orientation orientation)
{
    return orientation == Qt::Vertical ? "jobPane"_L1 : "jobPaneBeside"_L1;
}

QList<std::pair<StateGroup, QString>> chipTitles()
{
    return {{StateGroup::All, Tr::tr("All")},
            {StateGroup::Running, Tr::tr("Running")},
            {StateGroup::Waiting, Tr::tr("Waiting")},
            {StateGroup::Failed, Tr::tr("Failed")},
            {StateGroup::Succeeded, Tr::tr("Succeeded")}};
}

} // namespace

JobsPage::JobsPage(Workspace &workspace)
    : m_workspace(workspace),
      m_model(workspace.jobs()),
      m_table(new JobTable(m_model, m_readings, workspace)),
      m_actions(new JobActions(workspace, *m_table)),
      m_pane(new JobPane(workspace, *m_actions, m_readings)),
      m_filter(makeFilterBox(Tr::tr("Filter jobs"))),
      m_clusters(new ClusterChips(workspace)),
      m_newJob(makeButton(Tr::tr("New Job"), role::primary, icon(u"white/plus-lg"_s))),
      m_feedNotice(new Notice),
      m_actionNotice(new Notice),
      m_placeholder(new Placeholder),
      m_list(new QStackedWidget),
      m_splitter(new QSplitter(Qt::Vertical))
{
    m_list->addWidget(m_table);
    m_list->addWidget(m_placeholder);
    m_splitter->setHandleWidth(1);
    m_splitter->addWidget(m_list);
    m_splitter->addWidget(m_pane);
    m_splitter->setCollapsible(0, false);
    placePane(Qt::Vertical);
    m_table->restoreColumns(workspace.preferences().layout(columnsKey));
    QVBoxLayout *page =
        column({fill(new QWidget, column({makeToolbar(), m_clusters, m_feedNotice, m_actionNotice}, 10), 16, 12)}, 0);
    page->addWidget(m_splitter, 1);
    fill(this, page);

    const auto sortLosses = [this] {
        if (m_model.isSortedByLoss())
            m_model.setLosses(m_readings.latestLosses());
    };
    connect(&m_readings, &JobReadings::changed, this, sortLosses, Qt::QueuedConnection);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, sortLosses, Qt::QueuedConnection);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &JobsPage::followReadings,
            Qt::QueuedConnection);
    connect(m_actions, &JobActions::busy, this,
            [this](const QString &message) { m_actionNotice->present({.message = message}); });
    connect(m_actions, &JobActions::sweepRequested, this, &JobsPage::showSweep);
    connect(m_actions, &JobActions::submitted, this, &JobsPage::reveal);
    connect(m_table, &JobTable::visibleJobsChanged, this, &JobsPage::followReadings);
    connect(&workspace, &Workspace::changed, this, &JobsPage::followReadings);
    connect(&workspace, &Workspace::changed, this, &JobsPage::refreshPane);
    connect(m_actions, &JobActions::failed, this,
            [this](const Error &error) { showMessage(true, error.message, error.detail); });
    connect(m_table, &JobTable::selectedJobsChanged, this, &JobsPage::refreshPane);
    connect(&workspace, &Workspace::changed, this, &JobsPage::refresh);
    connect(&workspace, &Workspace::shownChanged, this, &JobsPage::followClusters);
    connect(&workspace, &Workspace::statusChanged, this, &JobsPage::refresh);
    // A later turn, since the model may hear of the jobs only after the workspace has.
    connect(&workspace, &Workspace::jobsChanged, this, &JobsPage::refresh, Qt::QueuedConnection);
    connect(m_clusters, &ClusterChips::clicked, this, [this](const QString &context) {
        m_onlyContext = context == m_onlyContext ? QString() : context;
        applyFilter();
    });
    for (const auto update : {&JobsPage::refresh, &JobsPage::refreshPane, &JobsPage::followReadings})
        connect(&workspace, &Workspace::permissionsChanged, this, update);
    followClusters();
    refresh();
    refreshPane();
}

JobsPage::~JobsPage()
{
    // The table would otherwise outlive its model, which is a member.
    m_table->disconnect(this);
    delete m_pane;
    delete m_table;
}

void JobsPage::reveal(const SubmitResult &receipt)
{
    ShownCluster *shown =
        receipt.job.context.isEmpty() ? &m_workspace.current() : m_workspace.shownNamed(receipt.job.context);
    if (!shown)
        return;
    m_awaited = QList{receipt.job} + receipt.runs.mid(1);
    for (JobRef &job : m_awaited)
        job.context = shown->context();
    if (!shown->nameSpace().isEmpty() && shown->nameSpace() != receipt.job.nameSpace)
        m_workspace.chooseNamespace(*shown, receipt.job.nameSpace);
    showMessage(false, (receipt.warnings + receipt.notes).join(u'\n'));
    clearFilter();
}

void JobsPage::rememberLayout() const
{
    m_workspace.preferences().setLayout(columnsKey, m_table->columnState());
    // A hidden pane has no size to remember.
    if (m_pane->isVisible())
        m_workspace.preferences().setLayout(splitterKeyFor(m_splitter->orientation()), m_splitter->saveState());
}

void JobsPage::resizeEvent(QResizeEvent *event)
{
    QWidget::resizeEvent(event);
    if (const Qt::Orientation wanted = width() >= widthForPaneBeside ? Qt::Horizontal : Qt::Vertical;
        wanted != m_splitter->orientation()) {
        rememberLayout();
        placePane(wanted);
    }
}

void JobsPage::placePane(Qt::Orientation orientation)
{
    if (m_splitter->restoreState(m_workspace.preferences().layout(splitterKeyFor(orientation))))
        return;
    m_splitter->setOrientation(orientation);
    m_splitter->setSizes(orientation == Qt::Vertical ? QList{330, 370} : QList{width() * 3 / 5, width() * 2 / 5});
}

void JobsPage::showSweep(const JobPtr &run)
{
    m_awaited.clear();
    for (const JobPtr &job : m_workspace.shownNamed(run->context)->jobs().jobsById()) {
        if (job->sweep == run->sweep && job->nameSpace == run->nameSpace)
            m_awaited.append(job->ref());
    }
    m_filter->setText(run->sweep);
    m_chips.button(static_cast<int>(StateGroup::All))->click();
}

QWidget *JobsPage::makeToolbar()
{
    m_filter->setObjectName("jobFilter");

    // A long list takes a filter a moment later.
    connect(&m_model, &JobTableModel::layoutChanged, this, &JobsPage::refresh, Qt::QueuedConnection);
    connect(m_filter, &QLineEdit::textChanged, this, &JobsPage::applyFilter);

    QList<QWidget *> chips;
    for (const auto &[group, title] : chipTitles()) {
        QPushButton *chip = makeButton(title, role::chip);
        chip->setCheckable(true);
        chip->setChecked(group == StateGroup::All);
        m_chips.addButton(chip, static_cast<int>(group));
        chips.append(chip);
    }
    connect(&m_chips, &QButtonGroup::idClicked, this, &JobsPage::applyFilter);

    m_newJob->setObjectName("newJob");
    connect(m_newJob, &QPushButton::clicked, this, &JobsPage::newJobRequested);
    auto *bar = new PageBar({m_filter});
    bar->setChips(chips);
    bar->addFoldingButton(m_actions->action(JobActions::Delete));
    bar->addFoldingButton(m_actions->action(JobActions::Connect));
    bar->addButton(m_newJob);
    return bar;
}

void JobsPage::followClusters()
{
    QList<const JobStore *> stores;
    for (const ShownCluster *shown : m_workspace.shown())
        stores.append(&shown->jobs());
    m_model.setStores(stores);
    m_clusters->setVisible(m_workspace.showsSeveral());
    if (!m_onlyContext.isEmpty() && (!m_workspace.showsSeveral() || !m_workspace.shownNamed(m_onlyContext))) {
        m_onlyContext.clear();
        applyFilter();
    }
}

QList<ShownCluster *> JobsPage::listedClusters() const
{
    ShownCluster *only = m_onlyContext.isEmpty() ? nullptr : m_workspace.shownNamed(m_onlyContext);
    return only ? QList{only} : m_workspace.shown();
}

FeedStatus JobsPage::bestStatus() const
{
    QList<FeedStatus> statuses;
    std::ranges::transform(listedClusters(), std::back_inserter(statuses), &ShownCluster::status);
    return std::ranges::max(statuses, {}, [](const FeedStatus &status) {
        return std::pair(status.isComplete(), status.state == FeedStatus::Loading);
    });
}

void JobsPage::applyFilter()
{
    m_clusters->setChecked(m_onlyContext);
    m_table->unfoldSelection();
    m_model.setFilter(m_filter->text(), static_cast<StateGroup>(m_chips.checkedId()), m_onlyContext);
    m_table->scrollToTop();
    refresh();
}

void JobsPage::clearFilter()
{
    const QSignalBlocker quiet(m_filter);
    m_filter->clear();
    m_onlyContext.clear();
    m_chips.button(static_cast<int>(StateGroup::All))->click();
}

void JobsPage::refresh()
{
    Cluster *cluster = m_workspace.cluster().get();
    m_newJob->setVisible(cluster && cluster->submitter());
    const QString denial = m_workspace.permissions().denialReason(UserAction::SubmitJob, m_workspace.nameSpace());
    m_newJob->setEnabled(denial.isEmpty());
    m_newJob->setToolTip(plainToolTip(denial));
    m_newJob->setAccessibleDescription(denial);
    m_model.setListsQueues(std::ranges::all_of(m_workspace.shown(), [](const ShownCluster *each) {
        return each->cluster() && !each->cluster()->namespaces();
    }));
    m_table->setShowsPlace(m_workspace.showsSeveral(),
                           std::ranges::any_of(m_workspace.shown(), [](const ShownCluster *each) {
                               return each->cluster() && each->nameSpace().isEmpty();
                           }));
    QStringList stale;
    for (const ShownCluster *shown : m_workspace.shown()) {
        if (m_workspace.showsSeveral() && shown->health() == ShownCluster::Health::Stale)
            stale.append(shown->context());
    }
    m_table->setStaleContexts(stale);
    if (!m_awaited.isEmpty() && m_table->selectJobs(m_awaited))
        m_awaited.clear();
    refreshChips();
    refreshPlaceholder();

    const bool placeholderSaysIt =
        !m_workspace.showsSeveral() && bestStatus().state == FeedStatus::Unavailable && m_model.rowCount() == 0;
    m_feedNotice->present(placeholderSaysIt ? Notice::Content() : listTroubleOf(m_workspace));
}

void JobsPage::refreshChips()
{
    const bool isCounted = bestStatus().isComplete();
    for (const auto &[group, title] : chipTitles()) {
        m_chips.button(static_cast<int>(group))
            ->setText(isCounted ? title + u' ' + QLocale().toString(m_model.count(group)) : title);
    }
}

void JobsPage::refreshPlaceholder()
{
    m_list->setCurrentWidget(m_model.rowCount() > 0 ? static_cast<QWidget *>(m_table) : m_placeholder);
    if (m_model.rowCount() > 0)
        return;
    const FeedStatus status = bestStatus();
    const QList<ShownCluster *> listed = listedClusters();
    const QString nameSpace = listed.size() == 1 ? listed.first()->nameSpace() : QString();
    const Offer check{Tr::tr("Check the set-up"), [this] { emit setupCheckRequested(); }};
    if (status.state == FeedStatus::Loading) {
        m_placeholder->present({.title = Tr::tr("Loading jobs"), .isBusy = true});
    } else if (status.state == FeedStatus::Unavailable && m_workspace.showsSeveral()) {
        m_placeholder->present(
            {Tr::tr("No jobs to show"), Tr::tr("The note above says why the jobs cannot be listed.")});
    } else if (status.state == FeedStatus::Unavailable && status.error->kind == Error::Forbidden) {
        m_placeholder->present({Tr::tr("Not permitted"), status.error->message, status.error->detail, {check}});
    } else if (status.state == FeedStatus::Unavailable) {
        const Offer retry{Tr::tr("Try again now"), [this] { m_workspace.retry(); }};
        m_placeholder->present(
            {Tr::tr("Cannot reach the cluster"), status.error->message, status.error->detail, {retry, check}});
    } else if (std::ranges::any_of(listed,
                                   [](const ShownCluster *each) { return !each->jobs().jobsById().isEmpty(); })) {
        m_placeholder->present({Tr::tr("No job matches"),
                                Tr::tr("The filter hides every job here."),
                                {},
                                {{Tr::tr("Show all jobs"), [this] { clearFilter(); }}}});
    } else {
        const QList<Offer> submit{{Tr::tr("New Job"), [this] { emit newJobRequested(); }}};
        const bool isWhole = std::ranges::all_of(listed, &FeedStatus::isComplete, &ShownCluster::status);
        m_placeholder->present({!isWhole              ? Tr::tr("No jobs on the clusters that have answered")
                                : nameSpace.isEmpty() ? Tr::tr("No jobs yet")
                                                      : Tr::tr("No jobs in %1").arg(nameSpace),
                                Tr::tr("Jobs appear here as they are submitted, from this window or any other tool."),
                                {},
                                m_newJob->isHidden() || !m_newJob->isEnabled() ? QList<Offer>() : submit});
    }
}

void JobsPage::refreshPane()
{
    m_pane->setJobs(m_table->selectedJobs(jobsInPane));
}

void JobsPage::followReadings()
{
    QList<JobPtr> visible = m_table->visibleJobs();
    // The Overview shows it, wherever its row is.
    if (const JobPtr chosen = m_table->soleSelection(); chosen && m_pane->isVisible() && !visible.contains(chosen))
        visible.append(chosen);
    QList<JobPtr> charted = visible;
    // To sort by the loss is to ask for it, also of the jobs that are out of sight or have ended.
    const bool readsAll = m_model.isSortedByLoss() && !visible.isEmpty();
    for (int row = 0; readsAll && row < m_model.rowCount() && charted.size() < maxJobsSortedByLoss; ++row) {
        if (const JobPtr job = m_model.shownAt(row); !job->logDir.isEmpty() && !charted.contains(job))
            charted.append(job);
    }
    QList<JobReadings::Wanted> clusters;
    for (ShownCluster *shown : m_workspace.shown()) {
        const auto isDenied = [shown](UserAction action, const JobPtr &job) {
            return !shown->permissions().denialReason(action, job->nameSpace).isEmpty();
        };
        JobReadings::Wanted wanted{shown->cluster(), charted, visible};
        wanted.curves.removeIf([&](const JobPtr &job) {
            return job->context != shown->context()
                   || (!job->logDir.isEmpty() && isDenied(UserAction::Forward, job)
                       && isDenied(UserAction::OpenShell, job));
        });
        wanted.bars.removeIf([&](const JobPtr &job) {
            return job->context != shown->context() || job->progress.state != JobState::Running
                   || isDenied(UserAction::ReadLogs, job);
        });
        if (wanted.cluster)
            clusters.append(wanted);
    }
    m_readings.follow(clusters, readsAll ? FilePlace::Reading : FilePlace::Glancing);
}

void JobsPage::showMessage(bool isFailure, const QString &message, const QString &detail)
{
    m_actionNotice->presentDismissible({isFailure ? Tone::Bad : Tone::Waiting, message, detail});
}

} // namespace gpuperch
