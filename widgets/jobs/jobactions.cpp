#include "widgets/jobs/jobactions.h"

#include "models/workspace.h"
#include "widgets/jobs/jobtable.h"
#include "widgets/jobs/logdirdialog.h"
#include "widgets/look/controls.h"

#include <QAction>
#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <Qt>

namespace gpuperch {
namespace {

constexpr qsizetype namesInQuestion = 8;

QStringList namesOf(const QList<JobPtr> &jobs)
{
    QStringList names;
    for (const JobPtr &job : jobs)
        names.append(job->name);
    return names;
}

QString deletionQuestion(const QList<JobPtr> &jobs)
{
    double heldGpus = 0;
    for (const JobPtr &job : jobs)
        heldGpus +=
            job->progress.state == JobState::Running || job->progress.state == JobState::Starting ? job->gpus : 0;
    const QString names =
        namesOf(jobs.mid(0, namesInQuestion)).join(u", ") + (jobs.size() > namesInQuestion ? u", …"_s : QString());

    QString question = jobs.size() == 1 ? Tr::tr("Delete %1?\n\nIts pods and its TensorBoard go with it.").arg(names)
                                        : Tr::tr("Delete %1 jobs?\n%2\n\nTheir pods and TensorBoards go with them.")
                                              .arg(QString::number(jobs.size()), names);
    if (heldGpus > 0)
        question += u' ' + Tr::tr("This stops running work and frees %1.").arg(gpuCountText(heldGpus));
    return question + u' ' + Tr::tr("Volumes, and the logs on them, stay.");
}

} // namespace

JobActions::JobActions(Workspace &workspace, JobTable &table)
    : QObject(&table),
      m_workspace(workspace),
      m_table(table),
      m_connect(table.addAction(Tr::tr("Connect"))),
      m_logDir(table.addAction(Tr::tr("Set Logs Directory…"))),
      m_delete(new QAction(Tr::tr("Delete…"), this))
{
    QAction *copy = table.addAction(Tr::tr("Copy Name"), QKeySequence::Copy);
    table.addAction(m_delete);
    m_delete->setShortcut(QKeySequence::Delete);
    for (QAction *action : table.actions())
        action->setShortcutContext(Qt::WidgetShortcut);

    connect(m_connect, &QAction::triggered, this, &JobActions::connectToSelection);
    connect(m_logDir, &QAction::triggered, this, &JobActions::changeLogDir);
    connect(m_delete, &QAction::triggered, this, &JobActions::askToDelete);
    connect(copy, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(namesOf(m_table.selectedJobs()).join(u'\n')); });
    connect(&table, &JobTable::activated, m_connect, &QAction::trigger);
    connect(&table, &JobTable::selectedJobsChanged, this, &JobActions::refresh);
    connect(&workspace, &Workspace::changed, this, &JobActions::refresh);
    refresh();
}

void JobActions::refresh()
{
    Cluster *cluster = m_workspace.cluster().get();
    const bool canControl = cluster && cluster->control();
    const JobPtr job = m_table.soleSelection();
    m_connect->setVisible(cluster && cluster->forwards());
    const bool compares = !job && m_table.selectionModel()->hasSelection() && cluster && cluster->boardControl();
    m_connect->setText(compares ? Tr::tr("Compare") : Tr::tr("Connect"));
    m_connect->setEnabled(compares || (job && (job->hasBoard || canControl)));
    m_logDir->setVisible(canControl);
    m_logDir->setEnabled(job != nullptr);
    m_delete->setVisible(canControl);
    m_delete->setEnabled(m_table.selectionModel()->hasSelection());
}

void JobActions::connectToSelection()
{
    const JobPtr job = m_table.soleSelection();
    if (!job)
        compare(m_table.selectedJobs());
    else if (job->hasBoard)
        emit boardRequested(job->ref());
    else
        m_logDir->trigger();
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

void JobActions::askToDelete()
{
    // Taken now: the selection, and even the cluster, may change while the question is on screen.
    const QList<JobPtr> jobs = m_table.selectedJobs();
    if (jobs.isEmpty())
        return;
    QList<JobRef> refs;
    std::ranges::transform(jobs, std::back_inserter(refs), &Job::ref);
    confirm(&m_table, deletionQuestion(jobs), Tr::tr("Delete"),
            [this, refs, cluster = m_workspace.cluster()] { deleteInTurn(cluster, refs); });
}

// One at a time, so that a large selection does not open a connection for every job.
void JobActions::deleteInTurn(const std::shared_ptr<Cluster> &cluster, QList<JobRef> jobs)
{
    const JobRef job = jobs.takeFirst();
    cluster->control()->remove(job, this, [this, cluster, job, jobs](const Result<void> &result) {
        if (!result && result.error().kind != Error::NotFound)
            emit failed({result.error().kind, Tr::tr("Could not delete %1. %2").arg(job.name, result.error().message),
                         result.error().detail});
        if (!jobs.isEmpty() && (result || result.error().kind != Error::Unreachable))
            deleteInTurn(cluster, jobs);
    });
}

} // namespace gpuperch
