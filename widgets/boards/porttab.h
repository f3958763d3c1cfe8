#pragma once

#include "models/domain/cluster.h"
#include "models/operations/portsession.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace gpuperch {

class BoardView;
class Placeholder;
class StatusDot;

/// Forwards to one port of a job, and shows its web page if it serves one. The forward ends with the tab.
class PortTab : public QWidget
{
    Q_OBJECT

public:
    PortTab(const Result<std::shared_ptr<Cluster>> &cluster, JobRef job, quint16 port);
    ~PortTab() override;

    [[nodiscard]] const JobRef &job() const { return m_job; }
    [[nodiscard]] quint16 port() const { return m_port; }
    [[nodiscard]] bool isForwarding() const;

signals:
    void changed();

private:
    void refresh();
    void presentWaiting();

    const JobRef m_job;
    const quint16 m_port;
    // The cluster is declared first so that it outlives the session's forward.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<PortSession> m_session;
    StatusDot *m_dot;
    QLabel *m_state;
    QPushButton *m_reload;
    QPushButton *m_browser;
    Placeholder *m_waiting;
    QStackedWidget *m_pages;
    BoardView *m_view = nullptr;
    QUrl m_viewedUrl;
};

} // namespace gpuperch
