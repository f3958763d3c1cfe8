#pragma once

#include "models/feeds/jobglance.h"
#include "widgets/look/notice.h"

#include <QTimer>

class QBoxLayout;

namespace gpuperch {

class CurveCard;
class FactList;
class GaugesCard;
class JobActions;
class JobReadings;
class LastLinesCard;
class Occupancy;
class ReplicaList;
class Workspace;

/// Shows the selected job at a glance: its state and what to do about it, how far it has come, its curve, its last
/// lines, and what it runs. The arguments of its constructor must outlive it.
class JobOverview : public QWidget
{
    Q_OBJECT

public:
    JobOverview(Workspace &workspace, JobActions &actions, const JobReadings &readings);

    void setJob(const JobPtr &job);

protected:
    void resizeEvent(QResizeEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    void followActivity();
    void showActivity();
    void arrangeCards();
    void followOccupancy();
    void fetchDetails();
    [[nodiscard]] QList<Offer> offersFor(const Progress &progress) const;
    void showStanding();
    void showFacts();

    Workspace &m_workspace;
    JobActions &m_actions;
    const JobReadings &m_readings;
    JobPtr m_job;
    JobGlance m_glance;
    JobDetails m_details;
    std::optional<Progress> m_diagnosis;
    std::shared_ptr<Occupancy> m_occupancy;
    Notice *m_standing;
    Notice *m_boardTrouble;
    QLabel *m_name;
    FactList *m_facts;
    ReplicaList *m_replicas;
    GaugesCard *m_gauges;
    CurveCard *m_curve;
    LastLinesCard *m_lastLines;
    QWidget *m_factsCard = nullptr;
    QBoxLayout *m_cards = nullptr;
    QBoxLayout *m_liveCards = nullptr;
    bool m_isShown = false;
    QTimer m_fetchDelay;
    std::unique_ptr<QObject> m_request;
    std::unique_ptr<QObject> m_diagnosing;
};

} // namespace gpuperch
