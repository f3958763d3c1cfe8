#pragma once

#include <QFrame>

class QLabel;
class QMenu;
class QPushButton;

namespace gpuperch {

class StatusDot;
class Workspace;

/// The window's left edge: which cluster, its pages, and how fresh the view is.
class Sidebar : public QFrame
{
    Q_OBJECT

public:
    explicit Sidebar(Workspace &workspace);

    void setForwardCount(int count);
    void setJobsCurrent(bool isCurrent);

signals:
    void jobsRequested();

private:
    [[nodiscard]] QMenu *makeMenu();
    void refresh();

    Workspace &m_workspace;
    QPushButton *m_jobs;
    QLabel *m_jobCount;
    QLabel *m_notice;
    StatusDot *m_dot;
    QLabel *m_status;
    int m_forwardCount = 0;
};

} // namespace gpuperch
