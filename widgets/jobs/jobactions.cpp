#include "widgets/jobs/jobactions.h"

#include "models/diagnosis/remedy.h"
#include "models/submit/copies.h"
#include "models/text.h"
#include "models/workspace.h"
#include "widgets/jobs/jobdialogs.h"
#include "widgets/jobs/jobtable.h"
#include "widgets/jobs/logdirdialog.h"
#include "widgets/look/controls.h"
#include "widgets/volumes/newclaimdialog.h"
#include "widgets/window/obstacle.h"

#include <QAction>
#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>

namespace gpuperch {

namespace {

constexpr qsizetype namesInQuestion = 8;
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

QString askingAbout(const QString &verb, const QList<JobPtr> &jobs)
{
    const QString names =
        namesOf(jobs.mid(0, namesInQuestion)).join(u", ") + (jobs.size() > namesInQuestion ? u", …"_s : QString());
    return (jobs.size() == 1 ? Tr::tr("%1 %2?").arg(verb, names)
                             : Tr::tr("%1 %2 jobs?\n%3").arg(verb, QString::number(jobs.size()), names))
           + "\n\n"_L1;
}

QString freedBy(const QList<JobPtr> &jobs)
{
    double gpus = 0;
    for (const JobPtr &job : jobs)
        gpus += job->progress.state == JobState::Running || job->progress.state == JobState::Starting ? job->gpus : 0;
    return gpus > 0 ? u' ' + Tr::tr("This stops running work and frees %1.").arg(gpuCountText(gpus)) : QString();
}

} // namespace

JobActions::JobActions(Workspace &workspace, JobTable &table)
    : QObject(&table), m_workspace(workspace), m_table(table), m_stopper(workspace.history())
{
    // In the order of Id.
    add(Tr::tr("Connect"), [this] { connectToSelection(); });
    add(Tr::tr("Show the Whole Sweep"), [this] { emit sweepRequested(m_table.soleSelection()); }, Qt::CTRL | Qt::Key_G);
    add(Tr::tr("Connect to a Port…"), [this] { openPort(); });
    add(Tr::tr("Suspend…"), [this] { askToSuspend(); });
    add(Tr::tr("Resume"), [this] { resume(); });
    add(Tr::tr("Run Again…"), [this] {
        askToRunAgain(
            m_workspace, m_table.selectedJobs(), &m_table, [this](const Receipt &receipt) { emit submitted(receipt); },
            [this](const SubmitLine &copy) { emit copyRequested(copy, Field::Output, {}); });
    });
    add(Tr::tr("Clone…"), [this] { clone(m_table.soleSelection(), {}); }, Qt::CTRL | Qt::Key_D);
    add(Tr::tr("Save as a Template…"),
        [this] { askToSaveTemplate(m_workspace.cluster(), m_table.soleSelection()->ref(), &m_table); });
    add(Tr::tr("Set Logs Directory…"), [this] { changeLogDir(); });
    add(
        Tr::tr("Copy Name"),
        [this] { QGuiApplication::clipboard()->setText(namesOf(m_table.selectedJobs()).join(u'\n')); },
        QKeySequence::Copy);
    add(Tr::tr("Delete…"), [this] { askToDelete(); }, QKeySequence::Delete);

    showObstaclesInMenu(&table);
    connect(&m_stopper, &JobStopper::warned, this,
            [this](const QString &message) { emit failed({Error::Refused, message}); });
    connect(&table, &JobTable::activated, this, [this] {
        if (const QString obstacle = obstacleOf(action(Connect)); !obstacle.isEmpty())
            emit failed({Error::Forbidden, obstacle});
        action(Connect)->trigger();
    });
    connect(&workspace.permissions(), &Permissions::changed, this, &JobActions::refresh);
    connect(&table, &JobTable::selectedJobsChanged, this, &JobActions::refresh);
    connect(&workspace, &Workspace::changed, this, &JobActions::refresh);
    refresh();
}

bool JobActions::canApply(const Job &job, const Remedy &remedy) const
{
    Cluster *cluster = m_workspace.cluster().get();
    const auto may = [&](Deed deed) {
        return m_workspace.permissions().obstacleTo(deed, job.nameSpace, job.kind).isEmpty();
    };
    if (!cluster || remedy.action == Remedy::None)
        return false;
    if (remedy.action == Remedy::ShowLogs)
        return cluster->logs() && may(Deed::ReadLogs);
    if (remedy.action == Remedy::StopBoard)
        return cluster->boardControl() && may(Deed::ChangeBoard);
    if (remedy.action == Remedy::CreateClaim)
        return cluster->claimControl() && may(Deed::CreateClaim);
    return cluster->submitter() && may(Deed::CopyJob);
}

void JobActions::apply(const JobPtr &job, const Remedy &remedy)
{
    const std::shared_ptr<Cluster> cluster = m_workspace.cluster();
    if (remedy.action == Remedy::ShowLogs) {
        emit logsRequested();
    } else if (remedy.action == Remedy::RunAgain) {
        action(RunAgain)->trigger();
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

void JobActions::refresh()
{
    Cluster *cluster = m_workspace.cluster().get();
    const bool canControl = cluster && cluster->control();
    const bool canAddBoards = canControl && cluster->boardControl();
    const bool canSubmit = cluster && cluster->submitter();
    const bool canForward = cluster && cluster->forwards();
    const QList<JobPtr> jobs = m_table.selectedJobs(jobsJudged);
    const JobPtr job = jobs.size() == 1 ? jobs.first() : nullptr;
    const bool compares = jobs.size() > 1 && cluster && cluster->boardControl();
    const auto offer = [&](Id id, bool isShown, bool isApplicable, const QList<Deed> &deeds) {
        QString obstacle;
        for (const Deed deed : deeds)
            obstacle = obstacle.isEmpty() && isShown ? obstacleTo(deed, jobs) : obstacle;
        action(id)->setVisible(isShown);
        enableUnless(action(id), obstacle, isApplicable);
    };

    const bool needsLogDir = job && !job->hasBoard && !connectsToPort(*job);
    action(Connect)->setText(compares ? Tr::tr("Compare") : Tr::tr("Connect"));
    offer(Connect, canForward, compares || (job && (canAddBoards || !needsLogDir)),
          {Deed::Forward, compares      ? Deed::CreateLoneBoard
                          : needsLogDir ? Deed::SetLogDir
                                        : Deed::Forward});
    offer(ShowSweep, job && !job->sweep.isEmpty(), true, {});
    offer(OpenPort, canForward, job && !hasEnded(job->progress.state), {Deed::Forward});
    offer(Suspend, canControl && std::ranges::any_of(jobs, canSuspend), true, {Deed::SuspendJob});
    offer(Resume, canControl && std::ranges::any_of(jobs, canResume), true, {Deed::SuspendJob});
    offer(RunAgain, canSubmit, !jobs.isEmpty(), {Deed::CopyJob});
    offer(Clone, canSubmit, job != nullptr, {Deed::CopyJob});
    offer(SaveTemplate, canSubmit, job != nullptr, {});
    offer(SetLogDir, canAddBoards, job != nullptr, {Deed::SetLogDir});
    offer(CopyName, true, !jobs.isEmpty(), {});
    offer(Delete, canControl, !jobs.isEmpty(), {Deed::DeleteJob});
}

QString JobActions::obstacleTo(Deed deed, const QList<JobPtr> &jobs) const
{
    for (const JobPtr &job : jobs) {
        if (QString obstacle = m_workspace.permissions().obstacleTo(deed, job->nameSpace, job->kind);
            !obstacle.isEmpty())
            return obstacle;
    }
    return {};
}

void JobActions::connectToSelection()
{
    const JobPtr job = m_table.soleSelection();
    if (!job)
        compare(m_table.selectedJobs());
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
void JobActions::compare(const QList<JobPtr> &jobs, qsizetype askedUpTo)
{
    const auto unknown =
        std::find_if(jobs.begin() + askedUpTo, jobs.end(), [](const JobPtr &job) { return !job->hasBoard; });
    if (unknown == jobs.end()) {
        QList<JobRef> refs;
        std::ranges::transform(jobs, std::back_inserter(refs), &Job::ref);
        emit comparisonRequested(refs);
        return;
    }
    const QDialog *dialog = askForLogDir(m_workspace.cluster(), (*unknown)->ref(), {}, &m_table);
    connect(dialog, &QDialog::accepted, this, [this, jobs, next = unknown - jobs.begin() + 1] { compare(jobs, next); });
}

void JobActions::changeLogDir()
{
    const JobPtr job = m_table.soleSelection();
    if (!job)
        return;
    const QDialog *dialog = askForLogDir(m_workspace.cluster(), job->ref(), job->logDir, &m_table);
    connect(dialog, &QDialog::accepted, this, [this, job] { emit boardRequested(job->ref()); });
}

void JobActions::clone(const JobPtr &job, const Remedy &remedy)
{
    const std::shared_ptr<Cluster> cluster = m_workspace.cluster();
    cluster->submitter()->recall(job->ref(), this, [=, this](const Result<JobSpec> &spec) {
        const bool isReplaced =
            remedy != Remedy() && job->owner == m_workspace.user() && isIn(StateGroup::Waiting, job->progress.state);
        if (!spec)
            emit failed(spec.error());
        else if (cluster == m_workspace.cluster())
            emit copyRequested(copyOf(remedied(*spec, remedy), job.get(), m_workspace.jobs().namesIn(job->nameSpace)),
                               fieldOf(remedy), isReplaced ? job->ref() : JobRef());
    });
}

// The jobs and the cluster are taken now: both may change while the question is on screen.
void JobActions::askToSuspend()
{
    QList<JobPtr> jobs = m_table.selectedJobs();
    jobs.removeIf(std::not_fn(canSuspend));
    const QString question = askingAbout(Tr::tr("Suspend"), jobs)
                             + Tr::tr("The processes are ended. On resuming, the program starts again, from its "
                                      "beginning or from a checkpoint of its own.")
                             + freedBy(jobs);
    const JobStopper::Request request{m_workspace.cluster(), m_workspace.context(), JobStopper::Action::Suspend};
    confirm(&m_table, question, Tr::tr("Suspend"), [this, jobs, request] { stopInTurn(request, jobs); });
}

void JobActions::resume()
{
    QList<JobPtr> jobs = m_table.selectedJobs();
    jobs.removeIf(std::not_fn(canResume));
    resumeInTurn(m_workspace.cluster(), jobs);
}

void JobActions::askToDelete()
{
    const QList<JobPtr> jobs = m_table.selectedJobs();
    const QString question = askingAbout(Tr::tr("Delete"), jobs)
                             + (jobs.size() == 1 ? Tr::tr("Its pods and its TensorBoard go with it.")
                                                 : Tr::tr("Their pods and TensorBoards go with them."))
                             + freedBy(jobs) + u' ' + Tr::tr("Volumes, and the logs on them, stay.");
    const JobStopper::Request request{m_workspace.cluster(), m_workspace.context(), JobStopper::Action::Delete};
    confirm(&m_table, question, Tr::tr("Delete"), [this, jobs, request] { stopInTurn(request, jobs); });
}

// One at a time, as is the next, so that a large selection does not open a connection for every job.
void JobActions::resumeInTurn(const std::shared_ptr<Cluster> &cluster, QList<JobPtr> jobs)
{
    if (jobs.isEmpty())
        return;
    const JobPtr job = jobs.takeFirst();
    cluster->control()->setSuspended(job->ref(), false, this, [=, this](const Result<void> &result) {
        if (goesOnAfter(result, *job, Tr::tr("Could not resume %1. %2")))
            resumeInTurn(cluster, jobs);
    });
}

void JobActions::stopInTurn(const JobStopper::Request &request, QList<JobPtr> jobs, const QList<JobPtr> &spared,
                            const QString &cause)
{
    if (jobs.isEmpty()) {
        if (!spared.isEmpty())
            askToDiscardLogs(request, spared, cause);
        return;
    }
    const JobPtr job = jobs.takeFirst();
    const QString complaint = request.action == JobStopper::Action::Delete ? Tr::tr("Could not delete %1. %2")
                                                                           : Tr::tr("Could not suspend %1. %2");
    m_stopper.stop(request, job->ref(), this, [=, this](const Result<void> &result) {
        if (!result && result.error().kind == Error::Incompatible && request.keepsLog)
            stopInTurn(request, jobs, spared + QList{job}, cause.isEmpty() ? result.error().message : cause);
        else if (goesOnAfter(result, *job, complaint))
            stopInTurn(request, jobs, spared, cause);
    });
}

void JobActions::askToDiscardLogs(JobStopper::Request request, const QList<JobPtr> &jobs, const QString &cause)
{
    const bool deletes = request.action == JobStopper::Action::Delete;
    request.keepsLog = false;
    confirm(&m_table, askingAbout(deletes ? Tr::tr("Delete") : Tr::tr("Suspend"), jobs) + cause,
            deletes ? Tr::tr("Delete Without the Log") : Tr::tr("Suspend Without the Log"),
            [this, request, jobs] { stopInTurn(request, jobs); });
}

bool JobActions::goesOnAfter(const Result<void> &result, const Job &job, const QString &complaint)
{
    if (!result && result.error().kind != Error::NotFound)
        emit failed({result.error().kind, complaint.arg(job.name, result.error().message), result.error().detail});
    return result || result.error().kind != Error::Unreachable;
}

} // namespace gpuperch
