#include "widgets/jobs/jobactions.h"

#include "base/text.h"
#include "models/domain/clustercalls.h"
#include "models/operations/rerun.h"
#include "models/operations/submit.h"
#include "models/rules/diagnosis/remedy.h"
#include "models/workspace/workspace.h"
#include "widgets/jobs/jobdialogs.h"
#include "widgets/jobs/jobquestions.h"
#include "widgets/jobs/jobtable.h"
#include "widgets/jobs/logdirdialog.h"
#include "widgets/look/controls.h"
#include "widgets/look/deniedactions.h"
#include "widgets/volumes/newclaimdialog.h"

#include <QAction>
#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>

namespace gpuperch {

namespace {

// Enough to tell what a selection allows, without going through all of a huge one at every update.
constexpr qsizetype jobsJudged = 200;

bool canSuspend(const JobPtr &job)
{
    return job->canBeSuspended && job->progress.state < JobState::Suspended;
}

bool canResume(const JobPtr &job)
{
    return job->canBeSuspended && job->progress.state == JobState::Suspended;
}

bool connectsToPort(const Job &job)
{
    return job.type == JobType::Interactive && (!job.ports.isEmpty() || !job.hasBoard);
}

QString oneClusterOnly()
{
    return Tr::tr("This works on one cluster at a time. Select jobs that are all on the same cluster.");
}

} // namespace

JobActions::JobActions(Workspace &workspace, JobTable &table)
    : QObject(&table), m_workspace(workspace), m_table(table), m_controller(workspace.history())
{
    // In the order of Id.
    add(Tr::tr("Connect"), [this] { connectToSelection(); });
    add(Tr::tr("Show the Whole Sweep"), [this] { emit sweepRequested(m_table.soleSelection()); }, Qt::CTRL | Qt::Key_G);
    add(Tr::tr("Connect to a Port…"), [this] { openPort(); });
    add(Tr::tr("Open in VS Code"), [this] {
        openInVsCode(m_workspace, *m_table.soleSelection(), &m_table,
                     [this](const Error &error) { emit failed(error); });
    });
    add(Tr::tr("Suspend…"), [this] { askToSuspend(); });
    add(Tr::tr("Resume"), [this] { resume(); });
    add(
        Tr::tr("Run Again with My Edits"),
        [this] {
            const JobPtr job = m_table.soleSelection();
            findCodeFolder(*job, &m_table, std::bind_front(&JobActions::runEdited, this, job));
        },
        Qt::CTRL | Qt::Key_R);
    add(Tr::tr("Run Again…"), [this] {
        const QList<JobPtr> jobs = m_table.selectedJobs();
        if (byCluster(jobs).size() > 1) {
            emit failed({Error::Refused, oneClusterOnly()});
            return;
        }
        askToRunAgain(
            homeOf(*jobs.first()), m_workspace.showsSeveral(), jobs, &m_table,
            [this](const SubmitResult &receipt) { emit submitted(receipt); },
            [this, context = jobs.first()->context](const SubmitLine &copy) {
                emit copyRequested(context, copy, Field::Output, {});
            });
    });
    add(Tr::tr("Run Again on Another Node"), [this] { runElsewhere(m_table.soleSelection()); });
    add(Tr::tr("Clone…"), [this] { clone(m_table.soleSelection(), {}); }, Qt::CTRL | Qt::Key_D);
    add(Tr::tr("Save as a Template…"), [this] {
        const JobPtr job = m_table.soleSelection();
        askToSaveTemplate(homeOf(*job).cluster(), job->ref(), &m_table);
    });
    add(Tr::tr("Set Logs Directory…"), [this] { changeLogDir(); });
    add(
        Tr::tr("Copy Name"),
        [this] { QGuiApplication::clipboard()->setText(namesOf(m_table.selectedJobs()).join(u'\n')); },
        Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    add(Tr::tr("Delete…"), [this] { askToDelete(); }, QKeySequence::Delete);

    connect(&m_controller, &JobController::warned, this,
            [this](const QString &message) { emit failed({Error::Refused, message}); });
    connect(&table, &JobTable::activated, this, [this] {
        if (const QString denial = denialReasonOf(action(Connect)); !denial.isEmpty())
            emit failed({Error::Forbidden, denial});
        action(Connect)->trigger();
    });
    connect(&workspace, &Workspace::permissionsChanged, this, &JobActions::refresh);
    connect(&table, &JobTable::selectedJobsChanged, this, &JobActions::refresh);
    connect(&workspace, &Workspace::changed, this, &JobActions::refresh);
    refresh();
}

bool JobActions::canApply(const Job &job, const Remedy &remedy) const
{
    ShownCluster *home = m_workspace.shownNamed(job.context);
    Cluster *cluster = home ? home->cluster().get() : nullptr;
    const auto may = [&](UserAction action) {
        return home->permissions().denialReason(action, job.nameSpace, job.kind).isEmpty();
    };
    if (!cluster || remedy.action == Remedy::None)
        return false;
    if (remedy.action == Remedy::ShowLogs)
        return cluster->logs() && may(UserAction::ReadLogs);
    if (remedy.action == Remedy::StopBoard)
        return cluster->boardControl() && may(UserAction::ChangeBoard);
    if (remedy.action == Remedy::CreateClaim)
        return cluster->claimControl() && may(UserAction::CreateClaim);
    return cluster->submitter() && may(UserAction::CopyJob);
}

void JobActions::apply(const JobPtr &job, const Remedy &remedy)
{
    const std::shared_ptr<Cluster> cluster = homeOf(*job).cluster();
    if (remedy.action == Remedy::ShowLogs) {
        emit logsRequested();
    } else if (remedy.action == Remedy::RunAgain) {
        action(RunAgain)->trigger();
    } else if (remedy.action == Remedy::RunElsewhere) {
        runElsewhere(job);
    } else if (remedy.action == Remedy::CreateClaim) {
        askForNewClaim(cluster, job->nameSpace, remedy.value, &m_table);
    } else if (remedy.action == Remedy::StopBoard) {
        cluster->boardControl()->stop({job->nameSpace, remedy.value}, this,
                                      [this, cluster](const Result<void> &result) {
                                          if (!result)
                                              emit failed(result.error());
                                      });
    } else {
        clone(job, remedy);
    }
}

void JobActions::add(const QString &title, const std::function<void()> &act, const QKeySequence &shortcut)
{
    QAction *added = m_actions.emplace_back(m_table.addAction(title, shortcut, this, act));
    added->setShortcutContext(Qt::WidgetShortcut);
}

ShownCluster &JobActions::homeOf(const Job &job) const
{
    ShownCluster *home = m_workspace.shownNamed(job.context);
    Q_ASSERT(home);
    return *home;
}

void JobActions::refresh()
{
    const QList<JobPtr> jobs = m_table.selectedJobs(jobsJudged);
    const JobPtr job = jobs.size() == 1 ? jobs.first() : nullptr;
    const QStringList contexts = jobs.isEmpty() ? QStringList{m_workspace.context()} : byCluster(jobs).keys();
    const auto allHave = [&](auto ability) {
        return std::ranges::all_of(contexts, [&](const QString &context) {
            const ShownCluster *home = m_workspace.shownNamed(context);
            return home && home->cluster() && std::invoke(ability, home->cluster());
        });
    };
    const bool canControl = allHave(&Cluster::control);
    const bool canAddBoards = canControl && allHave(&Cluster::boardControl);
    const bool canSubmit = allHave(&Cluster::submitter);
    const bool canForward = allHave(&Cluster::forwards);
    const bool compares = jobs.size() > 1 && allHave(&Cluster::boardControl);
    const auto offer = [&](Id id, bool isShown, bool isApplicable, const QList<UserAction> &actions) {
        QString denial = contexts.size() > 1 && (id == Connect || id == RunAgain) ? oneClusterOnly() : QString();
        for (const UserAction action : actions)
            denial = denial.isEmpty() && isShown ? denialReason(action, jobs) : denial;
        action(id)->setVisible(isShown);
        enableUnless(action(id), denial, isApplicable);
    };

    const bool needsLogDir = job && !job->hasBoard && !connectsToPort(*job);
    action(Connect)->setText(compares ? Tr::tr("Compare") : Tr::tr("Connect"));
    offer(Connect, canForward, compares || (job && (canAddBoards || !needsLogDir)),
          {UserAction::Forward, compares      ? UserAction::CreateLoneBoard
                                : needsLogDir ? UserAction::SetLogDir
                                              : UserAction::Forward});
    offer(ShowSweep, job && !job->sweep.isEmpty(), true, {});
    offer(OpenPort, canForward, job && !hasEnded(job->progress.state), {UserAction::Forward});
    offer(Suspend, canControl && std::ranges::any_of(jobs, canSuspend), true, {UserAction::SuspendJob});
    offer(Resume, canControl && std::ranges::any_of(jobs, canResume), true, {UserAction::SuspendJob});
    offer(OpenInEditor, allHave(&Cluster::podAccess), job && job->progress.state == JobState::Running,
          {UserAction::OpenShell});
    offer(RunEdited, canSubmit && job && !job->runDir.isEmpty(), !m_isSendingCode, {UserAction::CopyJob});
    offer(RunAgain, canSubmit, !jobs.isEmpty(), {UserAction::CopyJob});
    offer(RunElsewhere, canSubmit && job && !nodesWhereItFailed(*job).isEmpty(), true, {UserAction::CopyJob});
    offer(Clone, canSubmit, job != nullptr, {UserAction::CopyJob});
    offer(SaveTemplate, canSubmit, job != nullptr, {});
    offer(SetLogDir, canAddBoards, job != nullptr, {UserAction::SetLogDir});
    offer(CopyName, true, !jobs.isEmpty(), {});
    offer(Delete, canControl, !jobs.isEmpty(), {UserAction::DeleteJob});
}

QString JobActions::denialReason(UserAction action, const QList<JobPtr> &jobs) const
{
    for (const JobPtr &job : jobs) {
        ShownCluster *home = m_workspace.shownNamed(job->context);
        if (QString denial = home ? home->permissions().denialReason(action, job->nameSpace, job->kind) : QString();
            !denial.isEmpty())
            return denial;
    }
    return {};
}

void JobActions::connectToSelection()
{
    const JobPtr job = m_table.soleSelection();
    if (const QList<JobPtr> jobs = m_table.selectedJobs(); byCluster(jobs).size() > 1)
        emit failed({Error::Refused, oneClusterOnly()});
    else if (!job)
        compare(homeOf(*jobs.first()).cluster(), jobs);
    else if (connectsToPort(*job) && job->ports.size() == 1)
        emit portRequested(job->ref(), job->ports.first());
    else if (connectsToPort(*job))
        openPort();
    else if (job->hasBoard)
        emit boardRequested(job->ref());
    else
        action(SetLogDir)->trigger();
}

void JobActions::openPort()
{
    const JobPtr job = m_table.soleSelection();
    askForPort(*job, &m_table, [this, job](quint16 port) { emit portRequested(job->ref(), port); });
}

// A job from another tool has no logs directory until somebody gives it one.
void JobActions::compare(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs, qsizetype askedUpTo)
{
    const auto unknown =
        std::find_if(jobs.begin() + askedUpTo, jobs.end(), [](const JobPtr &job) { return !job->hasBoard; });
    if (unknown == jobs.end()) {
        QList<JobRef> refs;
        std::ranges::transform(jobs, std::back_inserter(refs), &Job::ref);
        emit comparisonRequested(refs);
        return;
    }
    const QDialog *dialog = askForLogDir(cluster, (*unknown)->ref(), {}, &m_table);
    connect(dialog, &QDialog::accepted, this,
            [=, this, next = unknown - jobs.begin() + 1] { compare(cluster, jobs, next); });
}

void JobActions::changeLogDir()
{
    const JobPtr job = m_table.soleSelection();
    if (!job)
        return;
    const QDialog *dialog = askForLogDir(homeOf(*job).cluster(), job->ref(), job->logDir, &m_table);
    connect(dialog, &QDialog::accepted, this, [this, job] { emit boardRequested(job->ref()); });
}

void JobActions::clone(const JobPtr &job, const Remedy &remedy)
{
    const std::shared_ptr<Cluster> cluster = homeOf(*job).cluster();
    prepareCopy(*cluster, *job, this, [=, this](const Result<SubmitRequest> &copy) {
        const ShownCluster *home = m_workspace.shownNamed(cluster->context());
        if (!copy) {
            emit failed(copy.error());
        } else if (home && home->cluster() == cluster) {
            const bool isReplaced =
                remedy != Remedy() && job->owner == home->user() && isIn(StateGroup::Waiting, job->progress.state);
            emit copyRequested(job->context,
                               {remedied(withFreeName(*copy, home->jobs().namesIn(job->nameSpace)).spec, remedy)},
                               fieldOf(remedy), isReplaced ? job->ref() : JobRef());
        }
    });
}

void JobActions::runEdited(const JobPtr &job, const Code &source)
{
    const Result<std::shared_ptr<Cluster>> cluster = m_workspace.clusterNamed(job->context);
    if (!cluster) {
        emit failed(cluster.error());
        return;
    }
    auto *calls = new ClusterCalls(*cluster, this);
    const auto done = [this, calls](const Result<SubmitResult> &result) {
        calls->deleteLater();
        m_isSendingCode = false;
        refresh();
        result ? emit submitted(*result) : emit failed(result.error());
    };
    m_isSendingCode = true;
    refresh();
    emit busy(Tr::tr("Sending %1 as it is now.").arg(source.folder));
    runAgain(*cluster, {.job = job, .edited = source}, calls->owner(), done,
             [this](const QString &message) { emit busy(message); });
}

void JobActions::runElsewhere(const JobPtr &job)
{
    const Result<std::shared_ptr<Cluster>> cluster = m_workspace.clusterNamed(job->context);
    if (!cluster) {
        emit failed(cluster.error());
        return;
    }
    // A double click must not make two copies.
    if (std::exchange(m_isMovingJob, true))
        return;
    auto *calls = new ClusterCalls(*cluster, this);
    const auto finish = [this, calls] {
        calls->deleteLater();
        m_isMovingJob = false;
    };
    const Rerun rerun{.job = job, .avoidedNodes = nodesWhereItFailed(*job)};
    runAgain(*cluster, rerun, calls->owner(), [=, this](const Result<SubmitResult> &result) {
        if (result || result.error().field != Field::Output) {
            finish();
            result ? emit submitted(*result) : emit failed(result.error());
            return;
        }
        // Only the user can say where the copy is to write.
        prepareRerun(**cluster, rerun, calls->owner(), [=, this](const Result<SubmitRequest> &copy) {
            finish();
            if (!copy)
                emit failed(copy.error());
            else if (const ShownCluster *home = m_workspace.shownNamed(job->context))
                emit copyRequested(job->context, {withFreeName(*copy, home->jobs().namesIn(job->nameSpace)).spec},
                                   Field::Output, {});
        });
    });
}

// The jobs and their clusters are taken now: both may change while the question is on screen.
std::function<void()> JobActions::controlling(JobController::Action action, const QList<JobPtr> &jobs)
{
    QList<std::pair<JobController::Request, QList<JobPtr>>> parts;
    for (const QList<JobPtr> &group : byCluster(jobs))
        parts.append({{homeOf(*group.first()).cluster(), action}, group});
    return [this, parts] {
        for (const auto &[request, group] : parts)
            control(request, group);
    };
}

void JobActions::askToSuspend()
{
    QList<JobPtr> jobs = m_table.selectedJobs();
    jobs.removeIf(std::not_fn(canSuspend));
    const QString question = askingAbout(Tr::tr("Suspend"), jobs, m_workspace)
                             + Tr::tr("Suspending stops the program. On resuming, it starts again from its beginning, "
                                      "or from a checkpoint if it saves and loads its own.")
                             + freedBy(jobs);
    confirm(&m_table, question, Tr::tr("Suspend"), controlling(JobController::Action::Suspend, jobs));
}

void JobActions::resume()
{
    QList<JobPtr> jobs = m_table.selectedJobs();
    jobs.removeIf(std::not_fn(canResume));
    controlling(JobController::Action::Resume, jobs)();
}

void JobActions::askToDelete()
{
    const QList<JobPtr> jobs = m_table.selectedJobs();
    const QString question = askingAbout(Tr::tr("Delete"), jobs, m_workspace)
                             + (jobs.size() == 1 ? Tr::tr("Its pods and its TensorBoard go with it.")
                                                 : Tr::tr("Their pods and TensorBoards go with them."))
                             + freedBy(jobs) + u' ' + Tr::tr("Volumes, and the logs on them, stay.");
    confirm(&m_table, question, Tr::tr("Delete"), controlling(JobController::Action::Delete, jobs));
}

void JobActions::control(const JobController::Request &request, const QList<JobPtr> &jobs)
{
    using enum JobController::Action;
    const QString complaint = request.action == Delete    ? Tr::tr("Could not delete %1. %2")
                              : request.action == Suspend ? Tr::tr("Could not suspend %1. %2")
                                                          : Tr::tr("Could not resume %1. %2");
    // By the ids of the jobs that were left alone because their logs could not be saved.
    const auto causes = std::make_shared<QHash<QString, QString>>();
    const auto onJob = [=, this](const JobRef &job, const Result<void> &outcome) {
        if (ignoringNotFound(outcome))
            return;
        const Error &error = outcome.error();
        const QString name =
            m_workspace.showsSeveral() ? Tr::tr("%1 on %2").arg(job.name, clusterTitleOf(job.context)) : job.name;
        if (error.kind == Error::Incompatible && request.keepsLog && request.action != Resume)
            causes->insert(job.id, error.message);
        else
            emit failed({error.kind, complaint.arg(name, error.message), error.detail});
    };
    QList<JobRef> refs;
    std::ranges::transform(jobs, std::back_inserter(refs), &Job::ref);
    m_controller.run(request, refs, this, onJob, [=, this](const Result<void> &outcome) {
        QList<JobPtr> spared = jobs;
        spared.removeIf([&causes](const JobPtr &job) { return !causes->contains(job->id); });
        if (!outcome)
            emit failed(outcome.error());
        else if (!spared.isEmpty())
            askToDiscardLogs(request, spared, causes->value(spared.first()->id));
    });
}

void JobActions::askToDiscardLogs(JobController::Request request, const QList<JobPtr> &jobs, const QString &cause)
{
    const bool deletes = request.action == JobController::Action::Delete;
    request.keepsLog = false;
    confirm(&m_table, askingAbout(deletes ? Tr::tr("Delete") : Tr::tr("Suspend"), jobs, m_workspace) + cause,
            deletes ? Tr::tr("Delete Without the Log") : Tr::tr("Suspend Without the Log"),
            [this, request, jobs] { control(request, jobs); });
}

} // namespace gpuperch
