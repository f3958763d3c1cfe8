#include "widgets/window/mainwindow.h"

#include "models/workspace.h"
#include "widgets/jobs/jobspage.h"
#include "widgets/look/controls.h"
#include "widgets/window/sidebar.h"
#include "widgets/window/welcomepage.h"
#include "widgets/window/worktabs.h"
#include "widgets/wizard/newjobwizard.h"

#include <QAction>
#include <QCloseEvent>
#include <QStackedWidget>

namespace gpuperch {

MainWindow::MainWindow(Workspace &workspace) : m_workspace(workspace)
{
    Theme::apply(workspace.preferences().appearance());
    setWindowIcon(icon(u"accent/gpu-card"_s));
    if (!restoreGeometry(workspace.preferences().windowGeometry()))
        resize(1280, 780);

    m_jobs = new JobsPage(workspace);
    auto *firstTab = new QStackedWidget;
    firstTab->addWidget(new WelcomePage(workspace));
    firstTab->addWidget(m_jobs);
    m_tabs = new WorkTabs(workspace, firstTab);
    auto *sidebar = new Sidebar(workspace);
    fill(this, row({sidebar, m_tabs}, 0));

    const auto refresh = [this, firstTab, sidebar] {
        const QString context = m_workspace.context();
        setWindowTitle(context.isEmpty() ? u"gpuperch"_s : Tr::tr("%1 – gpuperch").arg(context));
        firstTab->setCurrentIndex(m_workspace.cluster() ? 1 : 0);
        sidebar->setJobsCurrent(m_tabs->currentIndex() == 0);
        sidebar->setForwardCount(m_tabs->forwardCount());
    };
    connect(&workspace, &Workspace::changed, sidebar, refresh);
    connect(m_tabs, &WorkTabs::currentChanged, sidebar, refresh);
    connect(m_tabs, &WorkTabs::boardsChanged, sidebar, refresh);
    connect(sidebar, &Sidebar::jobsRequested, m_tabs, [this] { m_tabs->setCurrentIndex(0); });
    connect(m_jobs, &JobsPage::boardRequested, m_tabs, &WorkTabs::openBoard);
    connect(m_jobs, &JobsPage::newJobRequested, this, &MainWindow::openWizard);
    addAction({}, QKeySequence::New, this, &MainWindow::openWizard);
    addAction({}, QKeySequence(Qt::CTRL | Qt::Key_Q), this, &QWidget::close);
    refresh();
    m_jobs->setFocus();
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    // The wizard stays open while it is submitting, or until the user agrees to lose what they typed.
    if (m_wizard && m_wizard->isVisible() && !m_wizard->close()) {
        m_wizard->raise();
        event->ignore();
        return;
    }
    m_workspace.preferences().setWindowGeometry(saveGeometry());
}

void MainWindow::openWizard()
{
    if (!m_wizard && m_workspace.cluster() && m_workspace.cluster()->submitter()) {
        m_wizard = new NewJobWizard(m_workspace, this);
        connect(m_wizard, &NewJobWizard::submitted, this,
                [this, context = m_workspace.context()](const Receipt &receipt) {
                    m_tabs->setCurrentIndex(0);
                    if (context == m_workspace.context())
                        m_jobs->reveal(receipt);
                });
    }
    if (m_wizard) {
        m_wizard->show();
        m_wizard->activateWindow();
    }
}

} // namespace gpuperch
