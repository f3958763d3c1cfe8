#pragma once

#include "models/domain/cluster.h"

#include <QWidget>

#include <vector>

class QPushButton;
class QStackedWidget;

namespace gpuperch {

class Placeholder;
class PodChoice;
class ShellSession;
class StatusLine;

/// Shows a shell in the selected job. Shells stay open while the user views other tabs, jobs and pods, on any
/// cluster. Showing the tab opens a shell and takes the focus; selecting another job only offers to open one.
class ShellTab : public QWidget
{
    Q_OBJECT

public:
    ShellTab();
    ~ShellTab() override;

    /// Call this at every update of the job's row. `job` is null if none is selected.
    void setJob(const std::shared_ptr<Cluster> &cluster, const JobPtr &job);
    void closeShellsUnless(const std::function<bool(const Cluster &)> &isKept);
    [[nodiscard]] bool hasOpenShell() const;

protected:
    void showEvent(QShowEvent *event) override;

private:
    [[nodiscard]] bool canOpen() const;
    /// Returns the shell that must close before another can open, or null while there is room.
    [[nodiscard]] ShellSession *nextToClose() const;

    void select(ShellSession *session);
    void selectChosenPlace();
    void openIfExpected();
    void open();
    void startSession();
    void discard(ShellSession *session);
    void refresh();
    void presentAbsence();
    void presentStatus();

    std::shared_ptr<Cluster> m_cluster;
    JobPtr m_job;
    std::vector<std::unique_ptr<ShellSession>> m_sessions; ///< The most recently viewed is last.
    ShellSession *m_current = nullptr;
    bool m_isExpected = false; ///< The user came for a shell in this job, and has not had one yet.

    Placeholder *m_placeholder;
    QStackedWidget *m_pages;
    PodChoice *m_choice;
    StatusLine *m_status;
    QPushButton *m_renew;
    QPushButton *m_close;
    QWidget *m_toolbar;
};

} // namespace gpuperch
