#pragma once

#include "models/rules/utilisation/gpucells.h"

#include <QWidget>

class QLabel;
class QStackedWidget;
class QVBoxLayout;

namespace gpuperch {

class Cluster;
class FleetFigures;
class FleetMap;
class IdleList;
class Notice;
class Occupancy;
class Placeholder;
class ShareBars;
class UsageReportButton;
class UseChart;
class Workspace;

/// Who holds which GPUs, and how hard they work. It watches the fleet only while it is visible. Once it has been shown
/// it goes on reading utilisation until the cluster changes, since idleness is known only by watching.
class GpusPage : public QWidget
{
    Q_OBJECT

public:
    explicit GpusPage(Workspace &workspace);

    void setIdleAfter(std::chrono::seconds idleAfter);

signals:
    void jobRequested(const gpuperch::JobRef &job);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    void followOccupancy();
    void followUtilisation();
    void refresh();
    /// Returns whether it takes the page's place.
    bool presentPlaceholder();
    void presentLegend(const Accounts &accounts);
    void presentUtilisation(const QList<IdleGpu> &idle);

    Workspace &m_workspace;
    std::shared_ptr<Occupancy> m_occupancy;
    // In this order, so that the sampling ends before its cluster.
    std::shared_ptr<Cluster> m_sampledCluster;
    std::unique_ptr<QObject> m_sampling;
    QString m_sampledNamespace;
    Utilisation m_utilisation;
    std::chrono::seconds m_idleAfter = defaultIdleAfter;

    QStackedWidget *m_views;
    Placeholder *m_placeholder;
    Notice *m_feedNotice;
    Notice *m_caveats;
    Notice *m_reportNotice;
    FleetFigures *m_figures;
    UsageReportButton *m_report;
    QMap<GpuCell::State, QWidget *> m_legend;
    FleetMap *m_map;
    ShareBars *m_teams;
    ShareBars *m_owners;
    IdleList *m_idle;
    QLabel *m_idleRule;
    UseChart *m_chart;
    QLabel *m_source;
    QWidget *m_idleCard;
    QWidget *m_mapSection = nullptr;
    QVBoxLayout *m_sections = nullptr;
};

} // namespace gpuperch
