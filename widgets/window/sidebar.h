#pragma once

#include "models/workspace/pagecounts.h"

#include <QAction>
#include <QFrame>

class QLabel;
class QMenu;
class QPushButton;

namespace gpuperch {

class StatusDot;
class Workspace;

/// The window's left edge, which shows the cluster, its pages and how fresh the view is. `workspace` must outlive it.
class Sidebar : public QFrame
{
    Q_OBJECT

public:
    Sidebar(Workspace &workspace, QMenu *menu);

    void setForwardCount(int count);
    /// `page` is a position in pageTypes(), or nullopt while a TensorBoard's tab is in front.
    void setCurrentPage(std::optional<int> page);

signals:
    void pageRequested(const QString &id);
    void importRequested();
    void tourRequested();

private:
    void refresh();
    void showBadges();

    Workspace &m_workspace;
    PageCounts m_counts;
    QList<QPushButton *> m_pages;
    QList<QLabel *> m_badges; ///< One for each of m_pages.
    QAction *m_import;
    QAction *m_tour;
    QLabel *m_notice;
    StatusDot *m_dot;
    QLabel *m_status;
    int m_forwardCount = 0;
};

} // namespace gpuperch
