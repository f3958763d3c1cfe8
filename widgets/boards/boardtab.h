#pragma once

#include "models/domain/cluster.h"
#include "models/operations/boardsession.h"
#include "models/storage/preferences.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace gpuperch {

class BoardView;
class Placeholder;
class StageList;
class StatusDot;

/// Shows one job's TensorBoard: the stages while it starts, then its page. It owns the forward, which ends with it.
class BoardTab : public QWidget
{
    Q_OBJECT

public:
    using ClusterSource = std::function<Result<std::shared_ptr<Cluster>>()>;

    /// Listens on the saved local port if that is free, and on any other if not.
    BoardTab(SavedBoard board, ClusterSource openCluster);
    ~BoardTab() override;

    [[nodiscard]] const SavedBoard &board() const { return m_board; }
    [[nodiscard]] bool isForwarding() const;
    /// Connects afresh if the forward has ended.
    void revive();

signals:
    void changed();

private:
    [[nodiscard]] QWidget *makeHeader();
    [[nodiscard]] Result<void> openSession();
    void refresh();
    void presentWaiting(const BoardSession::Status &status);
    void showPage();
    void changeLogDir();
    [[nodiscard]] bool canChangeLogDir() const;

    SavedBoard m_board;
    ClusterSource m_openCluster;
    // The cluster is declared first so that it outlives the session's forward.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<BoardSession> m_session;
    std::optional<Error> m_openError;
    StatusDot *m_dot;
    QLabel *m_state;
    QLabel *m_address;
    QPushButton *m_logDir;
    QPushButton *m_reload;
    QPushButton *m_browser;
    StageList *m_stages;
    Placeholder *m_waiting;
    QStackedWidget *m_pages;
    BoardView *m_view = nullptr;
    QString m_viewedLogDir;
    QUrl m_viewedUrl;
};

} // namespace gpuperch
