#pragma once

#include "models/storage/preferences.h"

#include <QTabWidget>

namespace gpuperch {

class BoardTab;
class Workspace;

/// The first tab, which stays, and the TensorBoards after it, which come back after a restart.
/// Each keeps its own cluster when the window turns to another.
class WorkTabs : public QTabWidget
{
    Q_OBJECT

public:
    WorkTabs(Workspace &workspace, QWidget *firstTab);

    /// Goes to the job's tab if it has one.
    void openBoard(const JobRef &job);
    /// Such a tab does not come back.
    void openPort(const JobRef &job, quint16 port);
    void openLink(const SavedLink &link);
    [[nodiscard]] int forwardCount() const;

signals:
    void boardsChanged();

private:
    [[nodiscard]] QList<BoardTab *> boards() const;
    BoardTab *addBoard(const SavedBoard &board);
    int addLink(const SavedLink &link);
    [[nodiscard]] int indexOfLink(const QString &url) const;
    void closeBoard(int index);
    void remember();

    Workspace &m_workspace;
};

} // namespace gpuperch
