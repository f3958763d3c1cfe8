#include "widgets/jobs/jobspage.h"

#include "models/workspace/workspace.h"
#include "widgets/jobs/jobactions.h"
#include "widgets/jobs/jobpane.h"
#include "widgets/jobs/jobtable.h"
#include "widgets/look/controls.h"
#include "widgets/look/deniedactions.h"
#include "widgets/look/placeholder.h"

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
constexpr auto splitterKey = "jobPane"_L1;
constexpr auto columnsKey = "jobColumns"_L1;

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
      m_table(new JobTable(m_model, m_losses)),
      m_actions(new JobActions(workspace, *m_table)),
      m_pane(new JobPane(workspace, *m_actions)),
      m_filter(makeFilterBox(Tr::tr("Filter jobs"))),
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
    m_splitter->setStretchFactor(0, 1);
    if (!m_splitter->restoreState(workspace.preferences().layout(splitterKey)))
        m_splitter->setSizes({370, 330});
    m_table->restoreColumns(workspace.preferences().layout(columnsKey));
    QVBoxLayout *page =
        column({fill(new QWidget, column({makeToolbar(), m_feedNotice, m_actionNotice}, 10), 16, 12)}, 0);
    page->addWidget(m_splitter, 1);
    fill(this, page);
    setFocusProxy(m_table);

    m_table->showBars(m_bars);
    const auto sortLosses = [this] {
        if (m_model.isSortedByLoss())
            m_model.setLosses(m_losses.latestValues());
    };
    connect(&m_losses, &LossFeed::changed, this, sortLosses, Qt::QueuedConnection);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, sortLosses, Qt::QueuedConnection);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &JobsPage::followLosses,
            Qt::QueuedConnection);
    connect(m_actions, &JobActions::busy, this,
            [this](const QString &message) { m_actionNotice->present({.message = message}); });
    connect(m_actions, &JobActions::sweepRequested, this, &JobsPage::showSweep);
    connect(m_actions, &JobActions::submitted, this, &JobsPage::reveal);
    connect(m_table, &JobTable::visibleJobsChanged, this, &JobsPage::followLosses);
    connect(&workspace, &Workspace::changed, this, &JobsPage::followLosses);
    connect(&workspace, &Workspace::changed, this, &JobsPage::refreshPane);
    connect(m_actions, &JobActions::failed, this,
            [this](const Error &error) { showMessage(true, error.message, error.detail); });
    connect(m_table, &JobTable::selectedJobsChanged, this, &JobsPage::refreshPane);
    connect(&workspace, &Workspace::changed, this, &JobsPage::refresh);
    connect(&workspace.jobs(), &JobStore::statusChanged, this, &JobsPage::refresh);
    connect(&workspace.jobs(), &JobStore::jobsChanged, this, &JobsPage::refresh);
    for (const auto update : {&JobsPage::refresh, &JobsPage::refreshPane, &JobsPage::followLosses})
        connect(&workspace.permissions(), &PermissionCache::changed, this, update);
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
    m_awaitedIds = {receipt.job.id};
    std::ranges::transform(receipt.runs.mid(1), std::back_inserter(m_awaitedIds), &JobRef::id);
    if (!m_workspace.nameSpace().isEmpty() && m_workspace.nameSpace() != receipt.job.nameSpace)
        m_workspace.chooseNamespace(receipt.job.nameSpace);
    showMessage(false, (receipt.warnings + receipt.notes).join(u'\n'));
    clearFilter();
}

void JobsPage::select(const QString &jobId)
{
    if (m_table->selectJobs({jobId}))
        return;
    m_awaitedIds = {jobId};
    clearFilter();
}

void JobsPage::rememberLayout() const
{
    m_workspace.preferences().setLayout(columnsKey, m_table->columnState());
    // A hidden pane has no height to remember.
    if (m_pane->isVisible())
        m_workspace.preferences().setLayout(splitterKey, m_splitter->saveState());
}

void JobsPage::showSweep(const JobPtr &run)
{
    m_awaitedIds.clear();
    for (const JobPtr &job : m_workspace.jobs().jobsById()) {
        if (job->sweep == run->sweep && job->nameSpace == run->nameSpace)
            m_awaitedIds.append(job->id);
    }
    m_filter->setText(run->sweep);
    m_chips.button(static_cast<int>(StateGroup::All))->click();
}

QLayout *JobsPage::makeToolbar()
{
    m_filter->setObjectName("jobFilter");

    // A long list takes a filter a moment later.
    connect(&m_model, &JobTableModel::layoutChanged, this, &JobsPage::refresh, Qt::QueuedConnection);
    connect(m_filter, &QLineEdit::textChanged, this, &JobsPage::applyFilter);

    QHBoxLayout *toolbar = row({});
    toolbar->addWidget(m_filter, 100);
    for (const auto &[group, title] : chipTitles()) {
        QPushButton *chip = makeButton(title);
        chip->setCheckable(true);
        chip->setChecked(group == StateGroup::All);
        m_chips.addButton(chip, static_cast<int>(group));
        toolbar->addWidget(chip);
    }
    connect(&m_chips, &QButtonGroup::idClicked, this, &JobsPage::applyFilter);

    m_newJob->setObjectName("newJob");
    connect(m_newJob, &QPushButton::clicked, this, &JobsPage::newJobRequested);
    toolbar->addStretch(1);
    toolbar->addWidget(makeActionButton(m_actions->action(JobActions::Delete)));
    toolbar->addWidget(makeActionButton(m_actions->action(JobActions::Connect)));
    toolbar->addWidget(m_newJob);
    return toolbar;
}

void JobsPage::applyFilter()
{
    m_model.setFilter(m_filter->text(), static_cast<StateGroup>(m_chips.checkedId()));
    m_table->scrollToTop();
    refresh();
}

void JobsPage::clearFilter()
{
    const QSignalBlocker quiet(m_filter);
    m_filter->clear();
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
    m_model.setListsQueues(cluster && !cluster->namespaces());
    m_table->setShowsNamespace(m_workspace.nameSpace().isEmpty());
    if (!m_awaitedIds.isEmpty() && m_table->selectJobs(m_awaitedIds))
        m_awaitedIds.clear();
    refreshChips();
    refreshPlaceholder();

    const FeedStatus &status = m_workspace.jobs().status();
    const bool placeholderSaysIt = status.state == FeedStatus::Unavailable && m_model.rowCount() == 0;
    if (!status.error || placeholderSaysIt)
        m_feedNotice->present({});
    else if (status.state == FeedStatus::Live)
        m_feedNotice->present({Tone::Waiting, status.error->message, status.error->detail});
    else if (status.error->kind == Error::Unauthorized)
        m_feedNotice->present({.tone = Tone::Waiting,
                               .message = Tr::tr("This list may be out of date. %1").arg(status.error->message),
                               .offers = {{Tr::tr("Try again"), [this] { m_workspace.retry(); }}}});
    else
        m_feedNotice->present({Tone::Waiting,
                               Tr::tr("This list may be out of date; reconnecting. %1").arg(status.error->message),
                               status.error->detail});
}

void JobsPage::refreshChips()
{
    const JobStore &store = m_workspace.jobs();
    const bool isCounted = store.status().isComplete();
    for (const auto &[group, title] : chipTitles()) {
        m_chips.button(static_cast<int>(group))
            ->setText(isCounted ? title + u' ' + QLocale().toString(store.count(group)) : title);
    }
}

void JobsPage::refreshPlaceholder()
{
    m_list->setCurrentWidget(m_model.rowCount() > 0 ? static_cast<QWidget *>(m_table) : m_placeholder);
    if (m_model.rowCount() > 0)
        return;
    const FeedStatus &status = m_workspace.jobs().status();
    const QString nameSpace = m_workspace.nameSpace();
    const Offer check{Tr::tr("Check the set-up"), [this] { emit setupCheckRequested(); }};
    if (status.state == FeedStatus::Loading) {
        m_placeholder->present({.title = Tr::tr("Loading jobs"), .isBusy = true});
    } else if (status.state == FeedStatus::Unavailable && status.error->kind == Error::Forbidden) {
        m_placeholder->present({Tr::tr("Not permitted"), status.error->message, status.error->detail, {check}});
    } else if (status.state == FeedStatus::Unavailable) {
        const Offer retry{Tr::tr("Try again now"), [this] { m_workspace.retry(); }};
        m_placeholder->present(
            {Tr::tr("Cannot reach the cluster"), status.error->message, status.error->detail, {retry, check}});
    } else if (m_workspace.jobs().count(StateGroup::All) > 0) {
        m_placeholder->present({Tr::tr("No job matches"),
                                Tr::tr("The filter hides every job here."),
                                {},
                                {{Tr::tr("Show all jobs"), [this] { clearFilter(); }}}});
    } else {
        const QList<Offer> submit{{Tr::tr("New Job"), [this] { emit newJobRequested(); }}};
        m_placeholder->present({nameSpace.isEmpty() ? Tr::tr("No jobs yet") : Tr::tr("No jobs in %1").arg(nameSpace),
                                Tr::tr("Jobs appear here as they are submitted, from this window or any other tool."),
                                {},
                                m_newJob->isHidden() || !m_newJob->isEnabled() ? QList<Offer>() : submit});
    }
}

void JobsPage::refreshPane()
{
    m_pane->setJobs(m_table->selectedJobs(jobsInPane));
}

void JobsPage::followLosses()
{
    const std::shared_ptr<Cluster> &cluster = m_workspace.cluster();
    const auto isDenied = [this](UserAction action, const JobPtr &job) {
        return !m_workspace.permissions().denialReason(action, job->nameSpace).isEmpty();
    };
    QList<JobPtr> jobs = cluster ? m_table->visibleJobs() : QList<JobPtr>();
    QList<JobPtr> logged = jobs;
    logged.removeIf([&](const JobPtr &job) {
        return job->progress.state != JobState::Running || isDenied(UserAction::ReadLogs, job);
    });
    m_bars.follow(cluster, logged);
    // To sort by the loss is to ask for it, also of the jobs that are out of sight or have ended.
    const bool readsAll = m_model.isSortedByLoss() && !jobs.isEmpty();
    for (int row = 0; readsAll && row < m_model.rowCount() && jobs.size() < maxJobsSortedByLoss; ++row) {
        if (const JobPtr job = m_model.jobAt(row); !job->logDir.isEmpty() && !jobs.contains(job))
            jobs.append(job);
    }
    jobs.removeIf([&](const JobPtr &job) {
        return !job->logDir.isEmpty() && isDenied(UserAction::Forward, job) && isDenied(UserAction::OpenShell, job);
    });
    m_losses.follow(cluster, jobs, readsAll ? FilePlace::Reading : FilePlace::Glancing);
}

void JobsPage::showMessage(bool isFailure, const QString &message, const QString &detail)
{
    m_actionNotice->presentDismissible({isFailure ? Tone::Bad : Tone::Waiting, message, detail});
}

} // namespace gpuperch
