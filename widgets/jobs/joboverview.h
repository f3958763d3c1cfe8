#pragma once

#include "widgets/look/notice.h"

#include <QTimer>

class QGridLayout;

namespace gpuperch {

class JobActions;
class Workspace;

/// The pane below the list: where the selected job stands and why, and what it runs.
class JobOverview : public QWidget
{
    Q_OBJECT

public:
    JobOverview(Workspace &workspace, JobActions &actions);

    void setJob(const JobPtr &job);

private:
    void fetchDetails();
    void showStanding();
    void showFacts();

    Workspace &m_workspace;
    JobActions &m_actions;
    JobPtr m_job;
    JobDetails m_details;
    Notice *m_standing;
    QLabel *m_name;
    QGridLayout *m_facts;
    QTimer m_fetchDelay;
    std::unique_ptr<QObject> m_request;
};

} // namespace gpuperch
