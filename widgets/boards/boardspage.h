#pragma once

#include "models/workspace/workspace.h"
#include "widgets/look/placeholder.h"
#include "widgets/pages/listpage.h"

#include <QAction>

namespace gpuperch {

/// Lists every TensorBoard in the cluster, whoever made it, and those that were saved by their URL.
class BoardsPage : public ListPage
{
    Q_OBJECT

public:
    explicit BoardsPage(Workspace &workspace);

signals:
    void jobListRequested();
    void boardRequested(const gpuperch::JobRef &board);
    void linkRequested(const gpuperch::SavedLink &link);

private:
    void watch(const QString &nameSpace, QObject *owner) override;
    void refreshActions() override;
    [[nodiscard]] Placeholder::Content whenEmpty() override;

    void refresh();
    // Each of these two returns an empty value unless the selected row is of its kind.
    [[nodiscard]] Board selectedBoard() const;
    [[nodiscard]] SavedLink selectedLink() const;
    void connectToSelection();
    void askForLink();
    void askToShare();
    void askToDelete();

    Listing<Board> m_boards;
    QList<SavedLink> m_links;
    QAction *m_share;
    QAction *m_unshare;
    QAction *m_copyUrl;
    QAction *m_stop;
    QAction *m_restart;
    QAction *m_delete;
    QAction *m_addLink;
    QAction *m_connect;
};

} // namespace gpuperch
