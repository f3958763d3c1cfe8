#include "widgets/window/appmenu.h"

#include "models/workspace/diagnostics.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/termtips.h"
#include "widgets/wall/walldisplay.h"
#include "widgets/window/clusterpicker.h"

#include <QActionGroup>
#include <QClipboard>
#include <QGuiApplication>

namespace gpuperch {

AppMenu::AppMenu(Workspace &workspace, QWidget *parent) : QMenu(parent), m_workspace(workspace)
{
    // Also the parent's, since a shortcut works only while one of its action's widgets is shown.
    parent->addAction(
        addAction(Tr::tr("Find a Command or a Job…"), Qt::CTRL | Qt::Key_K, this, &AppMenu::paletteRequested));
    addSeparator();
    addClusterActions();
    addSeparator();
    parent->addAction(addAction(Tr::tr("Show the Wall Display"), Qt::Key_F11, this, &AppMenu::showWall));
    addAppearanceActions();
    addZoomActions();
    addSeparator();
    addHelpActions();
}

void AppMenu::showWall()
{
    auto *wall = parentWidget()->findChild<WallDisplay *>();
    if (!wall) {
        wall = new WallDisplay(m_workspace, parentWidget());
        wall->setAttribute(Qt::WA_DeleteOnClose);
    }
    wall->showFullScreen();
    wall->activateWindow();
}

void AppMenu::addClusterActions()
{
    addAction(Tr::tr("Open a Kubeconfig…"), this, [this] { askForKubeconfig(m_workspace, parentWidget()); });
    addAction(Tr::tr("Use the Default Kubeconfig"), this, [this] { m_workspace.useFile({}); });
    addAction(Tr::tr("Add a YARN Cluster…"), this, [this] { askForClusterAddress(m_workspace, parentWidget()); });
    QAction *forget = addAction(Tr::tr("Forget This Cluster"), &m_workspace, &Workspace::forgetCluster);
    QAction *start = addAction(Tr::tr("Start the Demo Cluster"), this, [this] { m_workspace.startDemo(); });
    QAction *reset = addAction(Tr::tr("Reset the Demo Cluster…"), this, [this] {
        confirm(parentWidget(),
                Tr::tr("Reset the demo cluster? Its jobs, volumes and shared folder are deleted, and the examples "
                       "start again."),
                Tr::tr("Reset"), [this] { m_workspace.startDemo(DemoStart::Afresh); });
    });
    const auto refresh = [=, this] {
        const QString &context = m_workspace.context();
        forget->setVisible(m_workspace.preferences().addedClusters().contains(context));
        start->setVisible(context != demoContext);
        reset->setVisible(context == demoContext && !m_workspace.isReadOnly());
    };
    connect(&m_workspace, &Workspace::changed, this, refresh);
    refresh();
}

void AppMenu::addAppearanceActions()
{
    QMenu *menu = addMenu(Tr::tr("Appearance"));
    auto *group = new QActionGroup(menu);
    for (const auto &[appearance, title] : {std::pair{Appearance::System, Tr::tr("Follow the System")},
                                            {Appearance::Light, Tr::tr("Light")},
                                            {Appearance::Dark, Tr::tr("Dark")}}) {
        QAction *action = group->addAction(menu->addAction(title, this, [this, chosen = appearance] {
            m_workspace.preferences().setAppearance(chosen);
            Theme::apply(chosen);
        }));
        action->setCheckable(true);
        action->setChecked(appearance == m_workspace.preferences().appearance());
    }
}

void AppMenu::addZoomActions()
{
    QMenu *menu = addMenu(Tr::tr("Zoom"));
    const int current = m_workspace.preferences().zoomPercent();
    bool hasLarger = false;
    for (const int percent : {100, 125, 150, 175, 200}) {
        QAction *action =
            menu->addAction(Tr::tr("%1%").arg(percent), this, [this, percent] { emit zoomRequested(percent); });
        action->setEnabled(percent != current);
        if (percent == 100)
            action->setShortcut(Qt::CTRL | Qt::Key_0);
        else if (percent > current && !std::exchange(hasLarger, true))
            action->setShortcut(Qt::CTRL | Qt::Key_Plus);
        parentWidget()->addAction(action);
    }
}

void AppMenu::addHelpActions()
{
    QMenu *menu = addMenu(Tr::tr("Help"));
    menu->addAction(Tr::tr("Check the Set-up…"), this, &AppMenu::setupCheckRequested);
    menu->addAction(Tr::tr("Glossary"), this, [this] { showGlossary(parentWidget()); });
    menu->addAction(Tr::tr("Copy Diagnostics"), this, [this] {
        QGuiApplication::clipboard()->setText(diagnosticsOf(m_workspace));
        inform(parentWidget(), Tr::tr("Diagnostics"),
               Tr::tr("The diagnostics are on the clipboard, ready for a bug report. They name your cluster, "
                      "namespaces and jobs, but hold no password or token."));
    });
    menu->addAction(Tr::tr("About gpuperch"), this, [this] {
        inform(parentWidget(), Tr::tr("About gpuperch"),
               Tr::tr("gpuperch %1, on Qt %2.\n\nCtrl+K lists every command with its shortcut.")
                   .arg(QCoreApplication::applicationVersion(), QLatin1StringView(qVersion())));
    });
}

} // namespace gpuperch
