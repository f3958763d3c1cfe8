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

/// Shows who holds which GPUs, and their utilisation. It watches the fleet only while it is visible. Once shown, it
/// keeps reading utilisation until the cluster changes, since idleness is known only by watching. `workspace` must
/// outlive it.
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
    /// Returns whether the placeholder replaces the page's content.
    bool presentPlaceholder();
    void presentLegend(const Accounts &accounts);
    void presentUtilisation(const QList<IdleGpu> &idle);

    Workspace &m_workspace;
    std::shared_ptr<Occupancy> m_occupancy;
    // The cluster is declared first so that it outlives the sampling.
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
