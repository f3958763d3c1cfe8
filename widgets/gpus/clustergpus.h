#pragma once

#include "models/rules/capacity/clustertotals.h"
#include "models/rules/utilisation/idlegpus.h"

#include <QWidget>

class QLabel;

namespace gpuperch {

class Cluster;
class FleetMap;
class NodeHealthFeed;
class Occupancy;
class ShownCluster;
class UseChart;

/// One cluster's part of the GPU page: what is watched there, its map and its chart. The page puts the two sections
/// into its layout, but they are destroyed with this object.
class ClusterGpus : public QObject
{
    Q_OBJECT

public:
    explicit ClusterGpus(QString context);
    ~ClusterGpus() override;

    /// Watches the fleet while `isVisible`. Utilisation is read from the first such call on, since idleness is known
    /// only by watching.
    void follow(const ShownCluster &shown, bool isVisible);
    void setIdleAfter(std::chrono::seconds idleAfter);
    /// Brings the two sections up to date. If `isNamed`, they say which cluster they show.
    void present(bool isNamed);

    [[nodiscard]] const QString &context() const { return m_context; }
    /// Returns null while the page is hidden, or if the cluster could not be opened.
    [[nodiscard]] const Occupancy *occupancy() const { return m_occupancy.get(); }
    [[nodiscard]] ClusterAccounts accounts() const;
    [[nodiscard]] const Utilisation &utilisation() const { return m_utilisation; }
    [[nodiscard]] QWidget *mapSection() const { return m_mapSection.get(); }
    [[nodiscard]] QWidget *useSection() const { return m_useSection.get(); }

signals:
    void changed();
    void jobRequested(const gpuperch::JobRef &job);

private:
    void followUtilisation(const ShownCluster &shown, bool isVisible);

    const QString m_context;
    // The occupancy is declared first so that it outlives the feed.
    std::shared_ptr<Occupancy> m_occupancy;
    std::unique_ptr<NodeHealthFeed> m_health;
    // The cluster is declared first so that it outlives the sampling.
    std::shared_ptr<Cluster> m_sampledCluster;
    std::unique_ptr<QObject> m_sampling;
    QString m_sampledNamespace;
    Utilisation m_utilisation;
    std::chrono::seconds m_idleAfter = defaultIdleAfter;

    QLabel *m_title;
    FleetMap *m_map;
    QLabel *m_source;
    UseChart *m_chart;
    const std::unique_ptr<QWidget> m_mapSection;
    const std::unique_ptr<QWidget> m_useSection;
};

} // namespace gpuperch
