#pragma once

#include "models/domain/accessreview.h"
#include "models/domain/cluster.h"
#include "models/formats/flags/submitflags.h"
#include "models/operations/jobcontroller.h"

#include <QKeySequence>
#include <QObject>

class QAction;

namespace gpuperch {

class JobTable;
class ShownCluster;
class Workspace;

/// Provides the actions for the selected jobs, each on the job's own cluster. An action that the cluster lacks is
/// hidden, and one that the user may not take is disabled. `table` owns it, and `workspace` must outlive it.
class JobActions : public QObject
{
    Q_OBJECT

public:
    enum Id {
        Connect,
        ShowSweep,
        OpenPort,
        OpenInEditor,
        Suspend,
        Resume,
        RunEdited,
        RunAgain,
        RunElsewhere,
        Clone,
        SaveTemplate,
        SetLogDir,
        CopyName,
        Delete
    };

    JobActions(Workspace &workspace, JobTable &table);

    [[nodiscard]] QAction *action(Id id) const { return m_actions[id]; }
    [[nodiscard]] bool canApply(const Job &job, const Remedy &remedy) const;
    void apply(const JobPtr &job, const Remedy &remedy);

signals:
    void boardRequested(const gpuperch::JobRef &job);
    void portRequested(const gpuperch::JobRef &job, quint16 port);
    void comparisonRequested(const QList<gpuperch::JobRef> &jobs);
    /// Asks to open `copy` in the wizard, on the cluster `context` and at `field`. `replaced` is the original job if
    /// that is the user's and is still waiting, and is empty otherwise.
    void copyRequested(const QString &context, const gpuperch::SubmitLine &copy, gpuperch::Field field,
                       const gpuperch::JobRef &replaced);
    void sweepRequested(const gpuperch::JobPtr &run);
    void logsRequested();
    void submitted(const gpuperch::SubmitResult &receipt);
    /// Says what an action that takes a while is doing. submitted() or failed() follows.
    void busy(const QString &message);
    void failed(const gpuperch::Error &error);

private:
    void add(const QString &title, const std::function<void()> &act, const QKeySequence &shortcut = {});
    /// `job` must be in the list.
    [[nodiscard]] ShownCluster &homeOf(const Job &job) const;
    void refresh();
    [[nodiscard]] QString denialReason(UserAction action, const QList<JobPtr> &jobs) const;
    void connectToSelection();
    void openPort();
    void compare(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs, qsizetype askedUpTo = 0);
    void changeLogDir();
    void clone(const JobPtr &job, const Remedy &remedy);
    void runEdited(const JobPtr &job, const Code &source);
    void runElsewhere(const JobPtr &job);
    /// Returns what takes the action on each of the jobs' clusters, side by side.
    [[nodiscard]] std::function<void()> controlling(JobController::Action action, const QList<JobPtr> &jobs);
    void askToSuspend();
    void resume();
    void askToDelete();
    void control(const JobController::Request &request, const QList<JobPtr> &jobs);
    void askToDiscardLogs(JobController::Request request, const QList<JobPtr> &jobs, const QString &cause);

    Workspace &m_workspace;
    JobTable &m_table;
    JobController m_controller;
    QList<QAction *> m_actions;
    bool m_isSendingCode = false;
    bool m_isMovingJob = false;
};

} // namespace gpuperch
