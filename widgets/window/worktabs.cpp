#include "widgets/window/worktabs.h"

#include "models/workspace.h"
#include "widgets/board/boardtab.h"
#include "widgets/look/controls.h"

#include <QAction>
#include <QTabBar>

namespace gpuperch {

WorkTabs::WorkTabs(Workspace &workspace, QWidget *firstTab) : m_workspace(workspace)
{
    setTabsClosable(true);
    setElideMode(Qt::ElideMiddle);
    tabBar()->setFocusPolicy(Qt::TabFocus);
    addTab(firstTab, Tr::tr("Jobs"));
    for (const QTabBar::ButtonPosition side : {QTabBar::LeftSide, QTabBar::RightSide})
        tabBar()->setTabButton(0, side, nullptr);
    connect(this, &QTabWidget::tabCloseRequested, this, &WorkTabs::closeBoard);
    addAction({}, QKeySequence::Close, this, [this] { closeBoard(currentIndex()); });

    for (const SavedBoard &board : workspace.preferences().boards())
        addBoard(board);
}

void WorkTabs::openBoard(const JobRef &job)
{
    const QList<BoardTab *> open = boards();
    const auto existing = std::ranges::find_if(open, [&](const BoardTab *tab) {
        const SavedBoard &board = tab->board();
        return board.context == m_workspace.context() && board.job.nameSpace == job.nameSpace
               && board.job.name == job.name;
    });
    if (existing != open.end())
        (*existing)->revive();
    setCurrentWidget(existing != open.end() ? *existing : addBoard({m_workspace.context(), {job.nameSpace, job.name}}));
    remember();
}

int WorkTabs::forwardCount() const
{
    return static_cast<int>(std::ranges::count_if(boards(), &BoardTab::isForwarding));
}

QList<BoardTab *> WorkTabs::boards() const
{
    QList<BoardTab *> tabs;
    for (int index = 1; index < count(); ++index)
        tabs.append(static_cast<BoardTab *>(widget(index)));
    return tabs;
}

BoardTab *WorkTabs::addBoard(const SavedBoard &board)
{
    auto *tab = new BoardTab(board, [this, context = board.context] { return m_workspace.clusterNamed(context); });
    const int index = addTab(tab, withoutShortcut(Tr::tr("TensorBoard · %1").arg(board.job.name)));
    setTabToolTip(index, plainToolTip(QStringList{board.context, board.job.nameSpace, board.job.name}.join(u" / ")));
    connect(tab, &BoardTab::changed, this, &WorkTabs::remember);
    return tab;
}

void WorkTabs::closeBoard(int index)
{
    if (index < 1)
        return;
    delete widget(index);
    remember();
}

void WorkTabs::remember()
{
    QList<SavedBoard> saved;
    std::ranges::transform(boards(), std::back_inserter(saved), &BoardTab::board);
    m_workspace.preferences().setBoards(saved);
    emit boardsChanged();
}

} // namespace gpuperch
