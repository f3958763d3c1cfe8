#pragma once

#include "widgets/look/notice.h"

#include <QTimer>

class QGridLayout;

namespace gpuperch {

class JobActions;
class Occupancy;
class ReplicaList;
class Workspace;

/// Shows the selected job's state, the reason for it, and what the job runs. `workspace` and `actions` must outlive it.
class JobOverview : public QWidget
{
    Q_OBJECT

public:
    JobOverview(Workspace &workspace, JobActions &actions);

    void setJob(const JobPtr &job);

private:
    void followOccupancy();
    void fetchDetails();
    [[nodiscard]] QList<Offer> offersFor(const Progress &progress) const;
    void showStanding();
    void showFacts();

    Workspace &m_workspace;
    JobActions &m_actions;
    JobPtr m_job;
    JobDetails m_details;
    std::optional<Progress> m_diagnosis;
    std::shared_ptr<Occupancy> m_occupancy;
    Notice *m_standing;
    Notice *m_boardTrouble;
    QLabel *m_name;
    QGridLayout *m_facts;
    ReplicaList *m_replicas;
    QTimer m_fetchDelay;
    std::unique_ptr<QObject> m_request;
    std::unique_ptr<QObject> m_diagnosing;
};

} // namespace gpuperch
