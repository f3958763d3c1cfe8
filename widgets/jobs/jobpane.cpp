#include "widgets/jobs/jobpane.h"

#include "base/text.h"
#include "models/workspace/workspace.h"
#include "widgets/console/logstab.h"
#include "widgets/console/shelltab.h"
#include "widgets/jobs/eventstab.h"
#include "widgets/jobs/filestab.h"
#include "widgets/jobs/jobactions.h"
#include "widgets/jobs/joboverview.h"
#include "widgets/jobs/manifesttab.h"
#include "widgets/jobs/metricstab.h"
#include "widgets/look/controls.h"
#include "widgets/look/deniedactions.h"

#include <QMenu>
#include <QTabBar>

namespace gpuperch {

namespace {

constexpr int widthForShortcuts = 930;

} // namespace

JobPane::JobPane(Workspace &workspace, JobActions &actions, const JobReadings &readings)
    : m_workspace(workspace),
      m_overview(new JobOverview(workspace, actions, readings)),
      m_logs(new LogsTab),
      m_metrics(new MetricsTab),
      m_files(new FilesTab),
      m_shell(new ShellTab),
      m_events(new EventsTab),
      m_manifest(new ManifestTab),
      m_tabForOne(m_overview)
{
    setObjectName("jobPane");
    tabBar()->setFocusPolicy(Qt::TabFocus);
    tabBar()->setAccessibleName(Tr::tr("Job details"));
    addTab(m_overview, Tr::tr("Overview"));
    addTab(m_logs, Tr::tr("Logs"));
    addTab(m_metrics, Tr::tr("Metrics"));
    addTab(m_files, Tr::tr("Files"));
    addTab(m_shell, Tr::tr("Shell"));
    addTab(m_events, Tr::tr("Events"));
    addTab(m_manifest, Tr::tr("YAML"));
    setCornerWidget(makeButtons(actions));
    // Or the buttons that a narrow pane hides would keep it from getting narrow.
    setMinimumWidth(560);

    connect(&actions, &JobActions::logsRequested, this, [this] { setCurrentWidget(m_logs); });
    connect(m_metrics, &MetricsTab::logDirRequested, actions.action(JobActions::SetLogDir), &QAction::trigger);
    connect(&workspace.history(), &History::changed, this, &JobPane::offerSavedLog);
    connect(&workspace, &Workspace::changed, this, [this] {
        m_shell->closeShellsUnless([this](const Cluster &cluster) {
            const ShownCluster *shown = m_workspace.shownNamed(cluster.context());
            return shown && shown->cluster().get() == &cluster;
        });
    });
}

void JobPane::setJobs(const QList<JobPtr> &jobs)
{
    ShownCluster *home = jobs.isEmpty() ? &m_workspace.current() : m_workspace.shownNamed(jobs.first()->context);
    if (!home) {
        setJobs({});
        return;
    }
    const std::shared_ptr<Cluster> cluster = home->cluster();
    const JobPtr job = jobs.size() == 1 ? jobs.first() : nullptr;
    disableRefusedTabs(*home, job);
    const auto isUsable = [this](QWidget *tab) { return isTabEnabled(indexOf(tab)); };
    m_overview->setJob(job);
    m_logs->setJob(cluster, cluster && cluster->logs() && isUsable(m_logs) ? job : nullptr);
    m_metrics->setJobs(cluster, cluster && cluster->forwards() && isUsable(m_metrics) ? jobs : QList<JobPtr>());
    m_files->setJob(cluster, cluster && cluster->files() && isUsable(m_files) ? job : nullptr);
    m_shell->setJob(cluster, cluster && cluster->podAccess() && isUsable(m_shell) ? job : nullptr);
    m_events->setJob(cluster, job);
    m_manifest->setJob(cluster, job);
    if (const JobRef ref = job ? job->ref() : JobRef(); std::exchange(m_job, ref) != ref)
        offerSavedLog();
    if (cluster && !jobs.isEmpty())
        showTabs(cluster.get(), !job);
    m_name->setText(job ? job->name : QString());
    m_name->setToolTip(plainToolTip(m_name->text()));
    setVisible(!jobs.isEmpty());
    fitName();
}

QWidget *JobPane::makeButtons(const JobActions &actions)
{
    QHBoxLayout *buttons = row({}, 2);
    const auto buttonFor = [&actions](JobActions::Id id) { return makeActionButton(actions.action(id), role::flat); };
    for (const JobActions::Id id :
         {JobActions::ShowSweep, JobActions::Suspend, JobActions::Resume, JobActions::RunEdited})
        buttons->addWidget(buttonFor(id));
    // There is no room for all three, so a run has these two only in the menu.
    QWidget *copies = fill(new QWidget, row({buttonFor(JobActions::RunAgain), buttonFor(JobActions::Clone)}, 2));
    const QAction *edited = actions.action(JobActions::RunEdited);
    connect(edited, &QAction::visibleChanged, copies, [copies, edited] { copies->setHidden(edited->isVisible()); });
    buttons->addWidget(copies);
    QPushButton *more = makeIconButton(u"three-dots"_s, Tr::tr("More actions"));
    more->setMenu(new QMenu(more));
    more->menu()->setToolTipsVisible(true);
    for (const JobActions::Id id :
         {JobActions::ShowSweep, JobActions::Suspend, JobActions::Resume, JobActions::RunEdited, JobActions::RunAgain,
          JobActions::Clone, JobActions::OpenInEditor, JobActions::OpenPort, JobActions::SaveTemplate,
          JobActions::SetLogDir, JobActions::CopyName})
        more->menu()->addAction(actions.action(id));
    m_shortcuts = fill(new QWidget, buttons);
    m_name = makePathLabel(role::strong);
    m_name->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    return fill(new QWidget, row({m_name, m_shortcuts, more}, 2), 12, 4);
}

void JobPane::resizeEvent(QResizeEvent *event)
{
    m_shortcuts->setVisible(width() >= widthForShortcuts);
    fitName();
    QTabWidget::resizeEvent(event);
}

// The name takes what the tabs and the buttons leave.
void JobPane::fitName()
{
    constexpr int otherWidths = 90;
    const int buttonsWidth = m_shortcuts->isHidden() ? 0 : m_shortcuts->sizeHint().width();
    const int room = width() - tabBar()->sizeHint().width() - buttonsWidth - otherWidths;
    m_name->setFixedWidth(std::clamp(room, 0, m_name->fontMetrics().horizontalAdvance(m_name->text()) + 12));
}

void JobPane::disableRefusedTabs(ShownCluster &home, const JobPtr &job)
{
    for (const auto &[tab, action] :
         std::initializer_list<std::pair<QWidget *, UserAction>>{{m_logs, UserAction::ReadLogs},
                                                                 {m_metrics, UserAction::Forward},
                                                                 {m_files, UserAction::OpenShell},
                                                                 {m_shell, UserAction::OpenShell}}) {
        QString denial = job ? home.permissions().denialReason(action, job->nameSpace) : QString();
        // Curves come from the event files too.
        if (job && tab == m_metrics && home.permissions().denialReason(UserAction::OpenShell, job->nameSpace).isEmpty())
            denial.clear();
        // Qt would go on to the next tab, which may start a shell.
        if (!denial.isEmpty() && currentWidget() == tab)
            setCurrentWidget(m_overview);
        if (isTabEnabled(indexOf(tab)) != denial.isEmpty())
            setTabEnabled(indexOf(tab), denial.isEmpty());
        setTabToolTip(indexOf(tab), plainToolTip(denial));
    }
}

void JobPane::showTabs(Cluster *cluster, bool isSeveral)
{
    if (const Submitter *submitter = cluster->submitter())
        setTabText(indexOf(m_manifest), submitter->planner().capabilities.notation);
    const bool wasSeveral = std::exchange(m_isSeveral, isSeveral);
    // Before the others go, so that none of them is shown on the way and starts a stream or a shell.
    if (isSeveral && !wasSeveral) {
        m_tabForOne = currentWidget();
        setCurrentWidget(m_metrics);
    }
    for (const auto &[tab, isShown] :
         std::initializer_list<std::pair<QWidget *, bool>>{{m_logs, cluster->logs()},
                                                           {m_metrics, cluster->forwards()},
                                                           {m_files, cluster->files()},
                                                           {m_shell, cluster->podAccess()},
                                                           {m_overview, true},
                                                           {m_events, true},
                                                           {m_manifest, true}}) {
        if (const bool isVisible = isShown && (!isSeveral || tab == m_metrics); isTabVisible(indexOf(tab)) != isVisible)
            setTabVisible(indexOf(tab), isVisible);
    }
    if (wasSeveral && !isSeveral)
        setCurrentWidget(isTabEnabled(indexOf(m_tabForOne)) ? m_tabForOne : m_overview);
}

void JobPane::offerSavedLog()
{
    m_logs->setKeptFolder(m_workspace.history().keptLogFolder(m_job.context, m_job.id));
    if (const auto entry = m_job.id.isEmpty() ? std::nullopt : m_workspace.history().find(m_job.context, m_job.id))
        m_logs->setSavedLog(entry->log.text);
}

} // namespace gpuperch
