#include "widgets/window/worktabs.h"

#include "models/workspace/workspace.h"
#include "widgets/boards/boardtab.h"
#include "widgets/boards/linktab.h"
#include "widgets/boards/porttab.h"
#include "widgets/look/controls.h"

#include <QAction>
#include <QTabBar>
#include <Qt>

namespace gpuperch {

WorkTabs::WorkTabs(Workspace &workspace, QWidget *firstTab) : m_workspace(workspace)
{
    setTabsClosable(true);
    tabBar()->setAccessibleName(Tr::tr("Tabs"));
    setElideMode(Qt::ElideMiddle);
    tabBar()->setFocusPolicy(Qt::TabFocus);
    addTab(firstTab, Tr::tr("Jobs"));
    for (const QTabBar::ButtonPosition side : {QTabBar::LeftSide, QTabBar::RightSide})
        tabBar()->setTabButton(0, side, nullptr);
    connect(this, &QTabWidget::tabCloseRequested, this, &WorkTabs::closeBoard);
    QAction *closeTab =
        addAction(Tr::tr("Close This Tab"), QKeySequence::Close, this, [this] { closeBoard(currentIndex()); });
    closeTab->setEnabled(false);
    connect(this, &QTabWidget::currentChanged, closeTab, [closeTab](int index) { closeTab->setEnabled(index > 0); });
    addAction(Tr::tr("Go to the Next Tab"), Qt::CTRL | Qt::Key_PageDown, this,
              [this] { setCurrentIndex((currentIndex() + 1) % count()); });

    const SavedTabs saved = workspace.preferences().tabs(m_slot.number());
    for (const SavedBoard &board : saved.boards)
        addBoard(board);
    for (const SavedPort &port : saved.ports)
        addPort(port);
    for (const SavedLink &link : workspace.preferences().links()) {
        if (saved.links.contains(link.url))
            addLink(link);
    }
}

void WorkTabs::openBoard(const JobRef &job)
{
    const QList<BoardTab *> open = boards();
    const auto existing = std::ranges::find_if(open, [&](const BoardTab *tab) {
        const SavedBoard &board = tab->board();
        return board.job.context == job.context && board.job.nameSpace == job.nameSpace && board.job.name == job.name;
    });
    if (existing != open.end())
        (*existing)->revive();
    setCurrentWidget(existing != open.end()
                         ? *existing
                         : addBoard({{.nameSpace = job.nameSpace, .name = job.name, .context = job.context}}));
    remember();
}

void WorkTabs::openPort(const JobRef &job, quint16 port)
{
    // A tab follows its job's name, as one that has been restored must.
    JobRef named = job;
    named.id.clear();
    for (PortTab *tab : findChildren<PortTab *>()) {
        if (tab->job() != named || tab->port() != port)
            continue;
        if (tab->isForwarding()) {
            setCurrentWidget(tab);
            return;
        }
        delete tab;
    }
    setCurrentIndex(addPort({named, port}));
    remember();
}

void WorkTabs::openLink(const SavedLink &link)
{
    const int existing = indexOfLink(link.url);
    setCurrentIndex(existing < 0 ? addLink(link) : existing);
    remember();
}

int WorkTabs::forwardCount() const
{
    return static_cast<int>(std::ranges::count_if(boards(), &BoardTab::isForwarding)
                            + std::ranges::count_if(findChildren<PortTab *>(), &PortTab::isForwarding));
}

QList<BoardTab *> WorkTabs::boards() const
{
    QList<BoardTab *> tabs;
    for (int index = 1; index < count(); ++index) {
        if (auto *tab = qobject_cast<BoardTab *>(widget(index)))
            tabs.append(tab);
    }
    return tabs;
}

BoardTab *WorkTabs::addBoard(const SavedBoard &board)
{
    auto *tab = new BoardTab(board, [this, context = board.job.context] { return m_workspace.clusterNamed(context); });
    const int index =
        addTab(tab, tabTitle(Tr::tr("TensorBoard · %1").arg(board.job.name.section(u'/', -1)), board.job));
    QStringList place{board.job.context, board.job.nameSpace, board.job.name};
    place.removeAll(QString());
    setTabToolTip(index, plainToolTip(place.join(u" / ")));
    connect(tab, &BoardTab::changed, this, &WorkTabs::remember);
    return tab;
}

int WorkTabs::addPort(const SavedPort &saved)
{
    auto *tab = new PortTab(m_workspace.clusterNamed(saved.job.context), saved.job, saved.port);
    connect(tab, &PortTab::changed, this, &WorkTabs::boardsChanged);
    return addTab(tab, tabTitle(Tr::tr("%1 · port %2").arg(saved.job.name).arg(saved.port), saved.job));
}

int WorkTabs::addLink(const SavedLink &link)
{
    return addTab(new LinkTab(link), withoutShortcut(Tr::tr("TensorBoard · %1").arg(link.name)));
}

int WorkTabs::indexOfLink(const QString &url) const
{
    for (int index = 1; index < count(); ++index) {
        if (const auto *tab = qobject_cast<LinkTab *>(widget(index)); tab && tab->url() == url)
            return index;
    }
    return -1;
}

QString WorkTabs::tabTitle(const QString &title, const JobRef &job) const
{
    return withoutShortcut(m_workspace.showsSeveral() ? title + u" · "_s + clusterTitleOf(job.context) : title);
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
    SavedTabs tabs;
    std::ranges::transform(boards(), std::back_inserter(tabs.boards), &BoardTab::board);
    for (const PortTab *tab : findChildren<PortTab *>())
        tabs.ports.append({tab->job(), tab->port()});
    std::ranges::transform(findChildren<LinkTab *>(), std::back_inserter(tabs.links), &LinkTab::url);
    m_workspace.preferences().setTabs(m_slot.number(), tabs);
    emit boardsChanged();
}

} // namespace gpuperch
