#include "widgets/window/sidebar.h"

#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/window/clusterpicker.h"
#include "widgets/window/pagetable.h"
#include "widgets/window/tour.h"

#include <QMenu>
#include <Qt>

namespace gpuperch {
namespace {

std::pair<Tone, QString> freshnessOf(const Workspace &workspace)
{
    if (!workspace.cluster())
        return {Tone::Neutral, Tr::tr("Not connected")};
    if (workspace.showsSeveral()) {
        const auto live = std::ranges::count(workspace.shown(), ShownCluster::Health::Live, &ShownCluster::health);
        if (live == workspace.shown().size())
            return {Tone::Good, Tr::tr("Live")};
        return {Tone::Waiting, Tr::tr("%1 of %2 live").arg(live).arg(workspace.shown().size())};
    }
    const FeedStatus &status = workspace.jobs().status();
    switch (status.state) {
    case FeedStatus::Loading:
        return {Tone::Neutral, Tr::tr("Loading")};
    case FeedStatus::Live:
        return {Tone::Good, Tr::tr("Live")};
    case FeedStatus::Stale:
        return {Tone::Waiting, Tr::tr("Reconnecting")};
    case FeedStatus::Unavailable:
        return {Tone::Bad, status.error->kind == Error::Forbidden ? Tr::tr("Not permitted") : Tr::tr("Not connected")};
    }
    Q_UNREACHABLE();
}

} // namespace

Sidebar::Sidebar(Workspace &workspace, QMenu *menu)
    : m_workspace(workspace),
      m_counts(workspace),
      m_import(addAction(Tr::tr("Import a File…"), QKeySequence::Open, this, &Sidebar::importRequested)),
      m_tour(addAction(Tr::tr("Take the Tour"), this, &Sidebar::tourRequested)),
      m_notice(makeParagraph({}, role::muted)),
      m_dot(new StatusDot),
      m_status(makeParagraph({}, role::muted))
{
    setObjectName("sidebar");
    setFixedWidth(200);
    m_status->setObjectName("feedStatus");
    QVBoxLayout *pages = column({}, 1);
    for (const PageType &page : pageTypes()) {
        QPushButton *button = m_pages.emplace_back(makeButton(page.title, role::nav, icon("muted/"_L1 + page.icon)));
        fill(button, row({nullptr, m_badges.emplace_back(makeLabel())}), 8, 0);
        button->setCheckable(true);
        if (const auto digit = static_cast<Qt::Key>(Qt::Key_0 + m_pages.size()); digit <= Qt::Key_9)
            button->setShortcut(QKeySequence(Qt::CTRL | digit));
        connect(button, &QPushButton::clicked, this, [this, id = page.id] { emit pageRequested(id); });
        pages->addWidget(button);
    }
    QPushButton *menuButton = makeIconButton(u"gear"_s, Tr::tr("Clusters, appearance and help"));
    menuButton->setMenu(menu);
    QHBoxLayout *footer = row({m_dot, m_status, menuButton}, 5);
    footer->setStretchFactor(m_status, 1);
    fill(this,
         column({new ClusterPicker(workspace), pages, column({makeButton(m_import), makeButton(m_tour)}), nullptr,
                 m_notice, footer},
                12),
         10, 12);

    connect(&workspace, &Workspace::changed, this, &Sidebar::refresh);
    connect(&workspace, &Workspace::statusChanged, this, &Sidebar::refresh);
    connect(&m_counts, &PageCounts::changed, this, &Sidebar::showBadges);
    connect(&workspace.permissions(), &PermissionCache::changed, this, &Sidebar::refresh);
    refresh();
    showBadges();
}

void Sidebar::setForwardCount(int count)
{
    m_forwardCount = count;
    refresh();
}

void Sidebar::setCurrentPage(std::optional<int> page)
{
    for (qsizetype index = 0; index < m_pages.size(); ++index)
        m_pages[index]->setChecked(page == index);
}

void Sidebar::showBadges()
{
    const PageCounts::Figures figures = m_counts.figures();
    for (qsizetype index = 0; index < m_pages.size(); ++index) {
        const QString text = pageTypes()[index].badge ? pageTypes()[index].badge(figures) : QString();
        m_badges[index]->setText(text);
        m_pages[index]->setAccessibleDescription(text);
    }
}

void Sidebar::refresh()
{
    Cluster *cluster = m_workspace.cluster().get();
    m_tour->setVisible(Tour::isOffered(m_workspace));
    m_import->setVisible(cluster && cluster->submitter());
    for (int index = 1; index < m_pages.size(); ++index)
        m_pages[index]->setVisible(pageIndexFor(pageTypes()[index].id, m_workspace) == index);
    m_notice->setText(oneLine(m_workspace.site().notice, 240));

    auto [tone, text] = freshnessOf(m_workspace);
    if (m_forwardCount > 0)
        text += u" · "_s + (m_forwardCount == 1 ? Tr::tr("1 forward") : Tr::tr("%1 forwards").arg(m_forwardCount));
    m_dot->setTone(tone);
    m_status->setText(text);
}

} // namespace gpuperch
