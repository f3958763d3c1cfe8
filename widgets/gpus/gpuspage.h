#pragma once

#include "models/rules/utilisation/gpucells.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QStackedWidget;
class QVBoxLayout;

namespace gpuperch {

class ClusterGpus;
class ClusterLines;
class FleetFigures;
class IdleList;
class Notice;
class Placeholder;
class ShareBars;
class Workspace;
struct IdleGpu;

/// Shows who holds which GPUs on the shown clusters, and their utilisation. It watches the fleet only while it is
/// visible. Once shown, it keeps reading utilisation until the cluster changes, since idleness is known only by
/// watching. `workspace` must outlive it.
class GpusPage : public QWidget
{
    Q_OBJECT

public:
    explicit GpusPage(Workspace &workspace);
    ~GpusPage() override;

    void setIdleAfter(std::chrono::seconds idleAfter);

signals:
    void jobRequested(const gpuperch::JobRef &job);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void followClusters();
    void refresh();
    /// Returns whether the placeholder replaces the page's content.
    bool presentPlaceholder();
    void presentOne(const ClusterGpus &cluster);
    void presentSeveral();
    void presentMaps(const QList<const ClusterGpus *> &clusters);
    void presentIdle(const QList<IdleGpu> &idle);

    Workspace &m_workspace;
    std::vector<std::unique_ptr<ClusterGpus>> m_clusters; ///< In the order of Workspace::shown().
    std::chrono::seconds m_idleAfter = defaultIdleAfter;

    QStackedWidget *m_views;
    Placeholder *m_placeholder;
    Notice *m_feedNotice;
    Notice *m_caveats;
    FleetFigures *m_figures;
    QMap<GpuCell::State, QWidget *> m_legend;
    ClusterLines *m_lines;
    QWidget *m_linesCard;
    QVBoxLayout *m_maps;
    ShareBars *m_teams;
    ShareBars *m_owners;
    IdleList *m_idle;
    QLabel *m_idleRule;
    QVBoxLayout *m_uses;
    QWidget *m_idleCard;
    QWidget *m_mapSection = nullptr;
    QVBoxLayout *m_sections = nullptr;
    QHBoxLayout *m_shares = nullptr;
};

} // namespace gpuperch
