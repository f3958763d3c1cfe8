#pragma once

#include "models/domain/cluster.h"

#include <QTabWidget>

class QLabel;

namespace gpuperch {

class EventsTab;
class FilesTab;
class JobActions;
class JobOverview;
class JobReadings;
class LogsTab;
class ManifestTab;
class MetricsTab;
class ShellTab;
class ShownCluster;
class Workspace;

/// The detail tabs of the job list. Several jobs share only Metrics. The arguments of its constructor must outlive it.
class JobPane : public QTabWidget
{
    Q_OBJECT

public:
    JobPane(Workspace &workspace, JobActions &actions, const JobReadings &readings);

    void setJobs(const QList<JobPtr> &jobs);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    [[nodiscard]] QWidget *makeButtons(const JobActions &actions);
    void disableRefusedTabs(ShownCluster &home, const JobPtr &job);
    void showTabs(Cluster *cluster, bool isSeveral);
    void offerSavedLog();
    void fitName();

    Workspace &m_workspace;
    JobOverview *m_overview;
    LogsTab *m_logs;
    MetricsTab *m_metrics;
    FilesTab *m_files;
    ShellTab *m_shell;
    EventsTab *m_events;
    ManifestTab *m_manifest;
    QLabel *m_name = nullptr;
    QWidget *m_shortcuts = nullptr; ///< Buttons for the commonest actions, which are all in the menu too.
    QWidget *m_tabForOne;           ///< The tab to return to after a selection of several jobs.
    bool m_isSeveral = false;
    JobRef m_job;
};

} // namespace gpuperch
