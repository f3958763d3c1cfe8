#pragma once

#include "models/storage/preferences.h"
#include "models/storage/windowslot.h"

#include <QTabWidget>

namespace gpuperch {

class BoardTab;
class Workspace;

/// Holds the permanent first tab and the tabs of TensorBoards and ports after it, which are restored after a restart.
/// Each keeps its own cluster when the window switches to another. `workspace` must outlive it.
class WorkTabs : public QTabWidget
{
    Q_OBJECT

public:
    WorkTabs(Workspace &workspace, QWidget *firstTab);

    /// Opens the job's TensorBoard in a tab, or switches to its tab if it has one.
    void openBoard(const JobRef &job);
    /// Opens a tab for a port of the job.
    void openPort(const JobRef &job, quint16 port);
    void openLink(const SavedLink &link);
    [[nodiscard]] int forwardCount() const;

signals:
    void boardsChanged();

private:
    [[nodiscard]] QList<BoardTab *> boards() const;
    BoardTab *addBoard(const SavedBoard &board);
    int addPort(const SavedPort &saved);
    int addLink(const SavedLink &link);
    [[nodiscard]] int indexOfLink(const QString &url) const;
    /// Returns `title`, with the name of the job's cluster if several are shown.
    [[nodiscard]] QString tabTitle(const QString &title, const JobRef &job) const;
    void closeBoard(int index);
    void remember();

    Workspace &m_workspace;
    const WindowSlot m_slot;
};

} // namespace gpuperch
