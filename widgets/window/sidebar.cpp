#include "widgets/window/sidebar.h"

#include "models/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/window/clusterpicker.h"

#include <QActionGroup>
#include <QMenu>

namespace gpuperch {
namespace {

std::pair<Tone, QString> freshnessOf(const Workspace &workspace)
{
    if (!workspace.cluster())
        return {Tone::Neutral, Tr::tr("Not connected")};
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

Sidebar::Sidebar(Workspace &workspace)
    : m_workspace(workspace),
      m_jobs(makeButton(Tr::tr("Jobs"), role::nav)),
      m_jobCount(makeLabel()),
      m_notice(makeParagraph({}, role::muted)),
      m_dot(new StatusDot),
      m_status(makeParagraph({}, role::muted))
{
    setObjectName("sidebar");
    setFixedWidth(200);
    m_status->setObjectName("feedStatus");
    m_jobs->setCheckable(true);
    fill(m_jobs, row({nullptr, m_jobCount}), 10, 0);
    QPushButton *menuButton = makeIconButton(u"gear"_s, Tr::tr("Clusters and appearance"));
    menuButton->setMenu(makeMenu());
    QHBoxLayout *footer = row({m_dot, m_status, menuButton}, 5);
    footer->setStretchFactor(m_status, 1);
    fill(this, column({new ClusterPicker(workspace), m_jobs, nullptr, m_notice, footer}, 16), 12, 12);

    connect(m_jobs, &QPushButton::clicked, this, [this] {
        m_jobs->setChecked(true);
        emit jobsRequested();
    });
    connect(&workspace, &Workspace::changed, this, &Sidebar::refresh);
    connect(&workspace.jobs(), &JobStore::statusChanged, this, &Sidebar::refresh);
    connect(&workspace.jobs(), &JobStore::jobsChanged, this, &Sidebar::refresh);
    refresh();
}

void Sidebar::setForwardCount(int count)
{
    m_forwardCount = count;
    refresh();
}

void Sidebar::setJobsCurrent(bool isCurrent)
{
    m_jobs->setChecked(isCurrent);
}

QMenu *Sidebar::makeMenu()
{
    auto *menu = new QMenu(this);
    menu->addAction(Tr::tr("Open a Kubeconfig…"), this, [this] { askForKubeconfig(m_workspace, this); });
    menu->addAction(Tr::tr("Use the Default Kubeconfig"), this, [this] { m_workspace.useFile({}); });
    menu->addAction(Tr::tr("Start the Demo Cluster"), &m_workspace, &Workspace::startDemo);
    menu->addSeparator();

    auto *appearances = new QActionGroup(menu);
    for (const auto &[appearance, title] : {std::pair{Appearance::System, Tr::tr("Follow the System")},
                                            {Appearance::Light, Tr::tr("Light")},
                                            {Appearance::Dark, Tr::tr("Dark")}}) {
        QAction *action = menu->addAction(title, this, [this, chosen = appearance] {
            m_workspace.preferences().setAppearance(chosen);
            Theme::apply(chosen);
        });
        action->setCheckable(true);
        action->setChecked(appearance == m_workspace.preferences().appearance());
        appearances->addAction(action);
    }
    return menu;
}

void Sidebar::refresh()
{
    const JobStore &jobs = m_workspace.jobs();
    const bool isCounted = jobs.status().isComplete();
    m_jobCount->setText(isCounted ? QLocale().toString(jobs.count(StateGroup::All)) : QString());
    m_notice->setText(oneLine(m_workspace.site().notice, 240));

    auto [tone, text] = freshnessOf(m_workspace);
    if (m_forwardCount > 0)
        text += u" · "_s + (m_forwardCount == 1 ? Tr::tr("1 forward") : Tr::tr("%1 forwards").arg(m_forwardCount));
    m_dot->setTone(tone);
    m_status->setText(text);
}

} // namespace gpuperch
