#pragma once

#include "models/domain/nodecontrol.h"
#include "models/rules/capacity/nodesummary.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QStackedWidget;

namespace gpuperch {

class NodeDetails;
class NodeHealthFeed;
class Notice;
class Occupancy;
class Placeholder;
class RowTable;
class Workspace;

/// Shows the health of each GPU node, the bad ones first, and cordons and drains them. It watches the cluster only
/// while visible. `workspace` must outlive it.
class NodesPage : public QWidget
{
    Q_OBJECT

public:
    explicit NodesPage(Workspace &workspace);
    ~NodesPage() override;

signals:
    void jobRequested(const gpuperch::JobRef &job);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    void follow(const std::shared_ptr<Occupancy> &occupancy);
    void refresh();
    void showNodes();
    void showSelection();
    /// Returns the position of the selected node in m_nodes, or -1.
    [[nodiscard]] qsizetype selection() const;
    void askToToggleCordon();

    Workspace &m_workspace;
    QStackedWidget *m_stack;
    Placeholder *m_placeholder;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    QLabel *m_summary;
    QLabel *m_caveats;
    RowTable *m_table;
    NodeDetails *m_details;
    QAction *m_cordon;
    QAction *m_drain;
    QTimer m_ageing;
    QList<NodeHealth> m_nodes;
    QList<NodeGpus> m_gpus;
    NodeDenials m_denials;
    // The occupancy is declared first so that its cluster and its jobs outlive the feed and the requests.
    std::shared_ptr<Occupancy> m_occupancy;
    std::unique_ptr<NodeHealthFeed> m_feed;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
