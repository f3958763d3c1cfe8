#pragma once

#include "models/access/rights.h"
#include "models/cluster.h"
#include "models/history/jobstopper.h"
#include "models/submit/submitflags.h"

#include <QKeySequence>
#include <QObject>

class QAction;

namespace gpuperch {

class JobTable;
class Workspace;

/// What can be done with the selected jobs. An action that the cluster lacks is hidden, and one that the user may
/// not take is disabled.
class JobActions : public QObject
{
    Q_OBJECT

public:
    enum Id {
        Connect,
        ShowSweep,
        OpenPort,
        Suspend,
        Resume,
        RunAgain,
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
    /// `field` is the one to go to. `replaced` is the original if it is the user's and still waits, and else empty.
    void copyRequested(const gpuperch::SubmitLine &copy, gpuperch::Field field, const gpuperch::JobRef &replaced);
    void sweepRequested(const gpuperch::JobPtr &run);
    void logsRequested();
    void submitted(const gpuperch::Receipt &receipt);
    void failed(const gpuperch::Error &error);

private:
    void add(const QString &title, const std::function<void()> &act, const QKeySequence &shortcut = {});
    void refresh();
    [[nodiscard]] QString obstacleTo(Deed deed, const QList<JobPtr> &jobs) const;
    void connectToSelection();
    void openPort();
    void compare(const QList<JobPtr> &jobs, qsizetype askedUpTo = 0);
    void changeLogDir();
    void clone(const JobPtr &job, const Remedy &remedy);
    void askToSuspend();
    void resume();
    void askToDelete();
    void resumeInTurn(const std::shared_ptr<Cluster> &cluster, QList<JobPtr> jobs);
    /// `spared` are those so far whose log could not be saved, with the `cause` of the first.
    void stopInTurn(const JobStopper::Request &request, QList<JobPtr> jobs, const QList<JobPtr> &spared = {},
                    const QString &cause = {});
    void askToDiscardLogs(JobStopper::Request request, const QList<JobPtr> &jobs, const QString &cause);
    /// `complaint` has a place for the job's name and one for the cause. Says whether the next job is worth trying.
    [[nodiscard]] bool goesOnAfter(const Result<void> &result, const Job &job, const QString &complaint);

    Workspace &m_workspace;
    JobTable &m_table;
    JobStopper m_stopper;
    QList<QAction *> m_actions;
};

} // namespace gpuperch
