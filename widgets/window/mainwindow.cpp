#include "widgets/window/mainwindow.h"

#include "models/domain/loginactivity.h"
#include "models/workspace/desktopalerts.h"
#include "models/workspace/workspace.h"
#include "platform/desktop/desktopscheme.h"
#include "widgets/alerts/notifier.h"
#include "widgets/boards/pipelinedialog.h"
#include "widgets/console/shelltab.h"
#include "widgets/jobs/jobactions.h"
#include "widgets/jobs/jobspage.h"
#include "widgets/look/controls.h"
#include "widgets/look/focusring.h"
#include "widgets/look/listtable.h"
#include "widgets/look/notice.h"
#include "widgets/look/termtips.h"
#include "widgets/pages/clusterchips.h"
#include "widgets/volumes/filebrowser.h"
#include "widgets/window/appmenu.h"
#include "widgets/window/commandpalette.h"
#include "widgets/window/importdialog.h"
#include "widgets/window/setupcheckdialog.h"
#include "widgets/window/tour.h"
#include "widgets/window/welcomepage.h"
#include "widgets/window/worktabs.h"
#include "widgets/wizard/newjobwizard.h"

#include <QFileInfo>
#include <QStackedWidget>
#include <QWindow>

namespace gpuperch {

MainWindow::MainWindow(Workspace &workspace) : m_workspace(workspace)
{
    Theme::apply(workspace.preferences().appearance());
    watchDesktopScheme(this, [&workspace](bool isDark) {
        Theme::setSystemDark(isDark);
        if (workspace.preferences().appearance() == Appearance::System && Theme::current().isDark != isDark)
            Theme::apply(Appearance::System);
    });
    setWindowIcon(icon(u"accent/gpu-card"_s));
    setAcceptDrops(true);
    new TermTips(this);
    new FocusRing(this);
    if (!restoreGeometry(workspace.preferences().windowGeometry()))
        resizeWithinScreen(this, {1280, 780});

    m_pages = new QStackedWidget;
    m_scopeChips = new ClusterChips(workspace);
    QHBoxLayout *scope = row({makeLabel(Tr::tr("This page shows"), role::muted), m_scopeChips}, 10);
    scope->setStretchFactor(m_scopeChips, 1);
    m_scope = fill(new QWidget, column({fill(new QWidget, scope, 16, 10), makeRule()}, 0));
    QVBoxLayout *pages = column({m_scope, m_pages}, 0);
    pages->setStretchFactor(m_pages, 1);
    m_tabs = new WorkTabs(workspace, fill(new QWidget, pages));
    QPushButton *search = makeButton(Tr::tr("Find anything  Ctrl+K"), role::flat, icon(u"muted/search"_s));
    search->setObjectName("openPalette");
    connect(search, &QPushButton::clicked, this, &MainWindow::openPalette);
    m_tabs->setCornerWidget(fill(new QWidget, row({search}), 12, 4));
    auto *menu = new AppMenu(workspace, this);
    m_sidebar = new Sidebar(workspace, menu);
    m_tour = new Tour(workspace);
    m_notice = new Notice;
    m_login = new Notice;
    QVBoxLayout *work = column({m_login, m_tour, m_tabs, m_notice}, 0);
    work->setStretchFactor(m_tabs, 1);
    fill(this, row({m_sidebar, work}, 0));
    // The pages come last, since the style sheet is applied afresh to a widget whenever an ancestor gets a new parent.
    for (qsizetype index = 0; index < pageTypes().size(); ++index)
        m_pages->addWidget(new QWidget);
    createPageIfNeeded(0);
    m_jobs = m_pages->findChild<JobsPage *>();
    auto *welcome = new WelcomePage(workspace);
    m_pages->addWidget(welcome);

    connect(&workspace, &Workspace::changed, this, &MainWindow::refresh);
    connect(&workspace.permissions(), &PermissionCache::changed, this, &MainWindow::refresh);
    connect(&workspace.loginActivity(), &LoginActivity::changed, this, &MainWindow::showLogin);
    connect(m_tabs, &WorkTabs::currentChanged, this, &MainWindow::refresh);
    connect(m_tabs, &WorkTabs::boardsChanged, this, &MainWindow::refresh);
    connect(m_scopeChips, &ClusterChips::clicked, this, [this](const QString &context) {
        if (context != m_workspace.context())
            m_workspace.chooseContext(context);
    });
    connect(m_sidebar, &Sidebar::pageRequested, this, &MainWindow::showPage);
    connect(m_sidebar, &Sidebar::importRequested, this, &MainWindow::askForImport);
    connect(m_jobs->jobActions(), &JobActions::boardRequested, m_tabs, &WorkTabs::openBoard);
    connect(m_jobs->jobActions(), &JobActions::portRequested, m_tabs, &WorkTabs::openPort);
    connect(m_jobs->jobActions(), &JobActions::comparisonRequested, this, &MainWindow::compare);
    connect(m_jobs->jobActions(), &JobActions::copyRequested, this,
            [this](const QString &context, const SubmitLine &copy, Field field, const JobRef &replaced) {
                if (openWizardOn(context))
                    m_wizard->fillFromCopy(copy, field, replaced);
            });
    connect(m_jobs, &JobsPage::newJobRequested, this, &MainWindow::openWizard);
    connect(&m_navigator, &Navigator::newJobRequested, this, &MainWindow::askForNewJob);
    connect(&m_navigator, &Navigator::jobListRequested, this, [this] { showPage(jobsPageId); });
    connect(&m_navigator, &Navigator::jobRequested, this, &MainWindow::showJob);
    connect(&m_navigator, &Navigator::boardRequested, m_tabs, &WorkTabs::openBoard);
    connect(&m_navigator, &Navigator::linkRequested, m_tabs, &WorkTabs::openLink);
    connect(menu, &AppMenu::paletteRequested, this, &MainWindow::openPalette);
    connect(menu, &AppMenu::zoomRequested, this, &MainWindow::zoomTo);
    connect(menu, &AppMenu::setupCheckRequested, this, &MainWindow::checkSetUp);
    connect(m_jobs, &JobsPage::setupCheckRequested, this, &MainWindow::checkSetUp);
    connect(welcome, &WelcomePage::setupCheckRequested, this, &MainWindow::checkSetUp);
    announceAlerts();
    wireTour();
    addAction(Tr::tr("New Job"), QKeySequence::New, this, &MainWindow::askForNewJob);
    addAction(Tr::tr("Quit"), QKeySequence(Qt::CTRL | Qt::Key_Q), this, &QWidget::close);
    showPage(workspace.preferences().page());
    showLogin();
}

MainWindow::~MainWindow()
{
    // The tabs go after this part of the window, and tell of each one that closes.
    m_tabs->disconnect(this);
}

// The first web page makes Qt replace the native window with one that can show it, and Qt 6.4 shows that one as normal.
bool MainWindow::event(QEvent *event)
{
    if (event->type() == QEvent::WinIdChange && !internalWinId() && (isMaximized() || isFullScreen())) {
        QTimer::singleShot(0, this, [this, state = windowState()] {
            if (isVisible() && windowHandle()->windowStates() != (state & ~Qt::WindowActive)) {
                setWindowState(Qt::WindowNoState);
                setWindowState(state);
            }
        });
    }
    return QWidget::event(event);
}

// Somebody who was refused may have been away to ask for the right, or for a namespace.
void MainWindow::changeEvent(QEvent *event)
{
    QWidget::changeEvent(event);
    if (event->type() != QEvent::ActivationChange || !isActiveWindow())
        return;
    for (ShownCluster *shown : m_workspace.shown()) {
        if (shown->health() != ShownCluster::Health::Live)
            continue;
        shown->permissions().reconsider();
        shown->refreshNamespaces();
    }
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    // The wizard stays open while it is submitting, or until the user agrees to lose what they typed; a copy likewise.
    for (QDialog *dialog : findChildren<QDialog *>()) {
        if (dialog->isVisible() && !dialog->close()) {
            dialog->raise();
            event->ignore();
            return;
        }
    }
    m_workspace.preferences().setWindowGeometry(saveGeometry());
    m_workspace.preferences().setPage(m_pageId);
    m_jobs->rememberLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    event->setAccepted(m_workspace.cluster() && m_workspace.cluster()->submitter() && !localFilesIn(event).isEmpty());
}

void MainWindow::dropEvent(QDropEvent *event)
{
    for (const QString &path : localFilesIn(event))
        importFile(path);
}

void MainWindow::announceAlerts()
{
    auto *notifier = new Notifier(this);
    connect(&m_workspace.alerts().log(), &AlertLog::raised, notifier, [this, notifier](const Alert &alert) {
        if (m_workspace.preferences().notifies())
            notifier->announce(alert);
    });
    connect(notifier, &Notifier::clicked, this, [this](const std::optional<JobRef> &job) {
        job ? showJob(*job) : showPage(alertsPageId);
        setWindowState(windowState() & ~Qt::WindowMinimized);
        raise();
        activateWindow();
    });
}

void MainWindow::wireTour()
{
    connect(m_sidebar, &Sidebar::tourRequested, m_tour, &Tour::start);
    connect(m_tour, &Tour::draftRequested, this, &MainWindow::openWizardWith);
    connect(m_jobs->jobActions(), &JobActions::boardRequested, m_tour,
            [this] { m_tour->observe(Tour::Event::Connected); });
}

void MainWindow::openPalette()
{
    auto *palette = new CommandPalette(this, m_workspace);
    connect(palette, &CommandPalette::jobChosen, this, &MainWindow::showJob);
    connect(palette, &CommandPalette::pageChosen, this, &MainWindow::showPage);
    palette->open();
}

void MainWindow::zoomTo(int percent)
{
    const auto zoom = [this, percent] {
        if (close()) {
            m_workspace.preferences().setZoomPercent(percent);
            emit restartRequested();
        }
    };
    if (!findChild<ShellTab *>()->hasOpenShell()) {
        zoom();
        return;
    }
    confirm(this, Tr::tr("Zooming reopens the window. That ends your shells, and whatever runs in them."),
            Tr::tr("Zoom"), [this, zoom] { QTimer::singleShot(0, this, zoom); });
}

void MainWindow::showJob(const JobRef &job)
{
    showPage(jobsPageId);
    m_jobs->reveal({job});
}

void MainWindow::showPage(const QString &id)
{
    m_pageId = id;
    m_tabs->setCurrentIndex(0);
    refresh();
    // Not through a focus proxy, at which Tab would stick while the table is hidden for lack of rows.
    QWidget *table = m_pages->currentWidget()->findChild<ListTable *>();
    (table ? table : m_pages->currentWidget())->setFocus();
    if (id == queuesPageId)
        m_tour->observe(Tour::Event::SawQueues);
}

void MainWindow::createPageIfNeeded(int index)
{
    QWidget *holder = m_pages->widget(index);
    if (holder->layout())
        return;
    // The layout comes first, in case making the page has the window refreshed.
    QVBoxLayout *layout = column({}, 0);
    fill(holder, layout);
    QWidget *page = pageTypes()[index].create(m_workspace, m_navigator);
    layout->addWidget(page);
}

void MainWindow::refresh()
{
    const QString context = m_workspace.context();
    const Cluster *cluster = m_workspace.cluster().get();
    const int page = pageIndexFor(m_pageId, m_workspace);
    m_pageId = pageTypes()[page].id;
    const bool showsAll = m_workspace.showsSeveral() && pageTypes()[page].showsAllClusters && cluster;
    const QString subject = showsAll ? Tr::tr("%1 clusters").arg(m_workspace.shown().size()) : context;
    setWindowTitle(subject.isEmpty() ? u"gpuperch"_s : Tr::tr("%1 – gpuperch").arg(subject));
    m_scope->setVisible(m_workspace.showsSeveral() && !showsAll);
    m_scopeChips->setChecked(context);
    createPageIfNeeded(page);
    m_pages->setCurrentIndex(cluster ? page : m_pages->count() - 1);
    m_tabs->setTabText(0, pageTypes()[page].title);
    m_sidebar->setCurrentPage(m_tabs->currentIndex() == 0 ? std::optional(page) : std::nullopt);
    m_sidebar->setForwardCount(m_tabs->forwardCount());
}

void MainWindow::showLogin()
{
    const QString text = m_workspace.loginActivity().text();
    const Offer cancel{Tr::tr("Cancel"), [this] { m_workspace.loginActivity().cancel(); }};
    m_login->present({.tone = Tone::Waiting,
                      .message = firstLinesOf(text.split(u'\n', Qt::SkipEmptyParts), 12),
                      .offers = {cancel}});
}

void MainWindow::checkSetUp()
{
    if (!m_setupCheck)
        m_setupCheck = new SetupCheckDialog(m_workspace, this);
    m_setupCheck->start();
    m_setupCheck->show();
    m_setupCheck->activateWindow();
}

void MainWindow::askForNewJob()
{
    if (const QString denial = m_workspace.permissions().denialReason(UserAction::SubmitJob, m_workspace.nameSpace());
        denial.isEmpty() || m_wizard)
        openWizard();
    else
        m_notice->presentDismissible({Tone::Bad, denial});
}

void MainWindow::openWizard()
{
    if (!m_wizard && m_workspace.cluster() && m_workspace.cluster()->submitter())
        createWizard(m_workspace.current());
    if (m_wizard) {
        m_wizard->show();
        m_wizard->activateWindow();
    }
}

void MainWindow::createWizard(const ShownCluster &home)
{
    m_wizard = new NewJobWizard(m_workspace, home, this);
    connect(m_wizard, &NewJobWizard::submitted, this, &MainWindow::reveal);
    connect(m_wizard, &NewJobWizard::moveRequested, this, &MainWindow::moveWizardTo);
}

// A wizard's pages are made for one cluster, so another wizard takes its place.
void MainWindow::moveWizardTo(const QString &context)
{
    const ShownCluster *target = m_workspace.shownNamed(context);
    NewJobWizard &former = *m_wizard;
    createWizard(*target);
    m_wizard->takeOver(former, *target);
    openWizard();
}

bool MainWindow::openWizardOn(const QString &context)
{
    const ShownCluster *home = m_workspace.shownNamed(context);
    if (!home || !home->cluster() || !home->cluster()->submitter())
        return false;
    if (!m_wizard)
        createWizard(*home);
    openWizard();
    if (m_wizard->isOn(home->cluster()))
        return true;
    m_notice->presentDismissible(
        {Tone::Waiting, Tr::tr("A New Job window is open on another cluster. Submit or cancel it first.")});
    return false;
}

void MainWindow::openWizardWith(const SubmitLine &line)
{
    if (openWizardOn(m_workspace.context()))
        m_wizard->fillFrom(line);
}

void MainWindow::reveal(const SubmitResult &receipt)
{
    m_tour->observeSubmission(receipt);
    if (!receipt.job.id.isEmpty()) {
        showPage(jobsPageId);
        m_jobs->reveal(receipt);
        return;
    }
    QStringList names;
    for (const CreatedObject &object : receipt.objects)
        names.append(object.kind + u' ' + object.name);
    const QString created = names.isEmpty() ? Tr::tr("Nothing needed to be created.")
                                            : Tr::tr("Created: %1.").arg(oneLine(names.join(u", "), 400));
    m_notice->presentDismissible(
        {Tone::Good, firstLinesOf(QStringList{created} + receipt.warnings + receipt.notes, 6)});
}

void MainWindow::compare(const QList<JobRef> &jobs)
{
    const ShownCluster *home = m_workspace.shownNamed(jobs.first().context);
    if (!home || !home->cluster())
        return;
    m_notice->present({.message = Tr::tr("Setting up the comparison.")});
    compareJobs(*home->cluster(), jobs, this, [this, cluster = home->cluster()](const Result<BoardChoice> &choice) {
        m_notice->presentDismissible(
            choice ? Notice::Content() : Notice::Content{Tone::Bad, choice.error().message, choice.error().detail});
        if (choice && m_workspace.shownNamed(cluster->context()))
            openBoards(*choice);
    });
}

void MainWindow::openBoards(const BoardChoice &choice)
{
    m_notice->presentDismissible({Tone::Waiting, choice.whyApart});
    for (const JobRef &board : choice.boards)
        m_tabs->openBoard(board);
    m_tour->observe(Tour::Event::Compared);
}

void MainWindow::askForImport()
{
    auto *dialog = new QFileDialog(this, Tr::tr("Import a manifest, an experiment, pipeline metadata or a command"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &MainWindow::importFile, Qt::QueuedConnection);
    dialog->open();
}

void MainWindow::importFile(const QString &path)
{
    if (QFileInfo(path).isDir()) {
        if (m_workspace.cluster() && m_workspace.cluster()->submitter() && openWizardOn(m_workspace.context()))
            m_wizard->useFolder(path);
        return;
    }
    const Result<QString> text = readImportFile(path);
    const Result<ImportedFile> file = text.and_then(recogniseImport);
    m_notice->presentDismissible(
        {Tone::Bad,
         file ? QString() : Tr::tr("Cannot import %1. %2").arg(QFileInfo(path).fileName(), file.error().message)});
    if (!file || !m_workspace.cluster() || !m_workspace.cluster()->submitter())
        return;
    if (file->kind == ImportedFile::Command) {
        openWizardWith(file->line);
    } else if (file->kind == ImportedFile::Boards && !m_workspace.cluster()->boardControl()) {
        m_notice->presentDismissible({Tone::Bad, Tr::tr("This kind of cluster cannot run a TensorBoard from this file. "
                                                        "Submit a job with TensorBoard turned on instead.")});
    } else if (file->kind == ImportedFile::Boards) {
        askToOpenBoards(m_workspace, *file, this, std::bind_front(&MainWindow::openBoards, this));
    } else {
        auto *dialog = new ImportDialog(m_workspace, path, *text, *file, this);
        connect(dialog, &ImportDialog::imported, this, &MainWindow::reveal);
        dialog->open();
    }
}

} // namespace gpuperch
