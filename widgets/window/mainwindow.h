#pragma once

#include "models/domain/plan.h"
#include "models/operations/connect.h"
#include "widgets/window/pagetable.h"
#include "widgets/window/sidebar.h"

#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QPointer>
#include <QWidget>

class QStackedWidget;

namespace gpuperch {

class ClusterChips;
class SetupCheckDialog;
class JobsPage;
class NewJobWizard;
class Notice;
class ShownCluster;
class Tour;
class Workspace;
class WorkTabs;
struct SubmitLine;

/// The application's window: the sidebar, the pages and the TensorBoard tabs. `workspace` must outlive it.
class MainWindow : public QWidget
{
    Q_OBJECT

public:
    explicit MainWindow(Workspace &workspace);
    ~MainWindow() override;

signals:
    /// Emitted after the window has closed itself for a zoom change, which needs a restart.
    void restartRequested();

protected:
    bool event(QEvent *event) override;
    void changeEvent(QEvent *event) override;
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void announceAlerts();
    void wireTour();
    void openPalette();
    void zoomTo(int percent);
    void showJob(const JobRef &job);
    void showPage(const QString &id);
    /// Makes a page when it is first shown, which keeps the start short.
    void createPageIfNeeded(int index);
    void refresh();
    void showLogin();
    void checkSetUp();
    void askForNewJob();
    void openWizard();
    void createWizard(const ShownCluster &home);
    /// Opens the wizard on a shown cluster. Returns false if it is already open for another.
    [[nodiscard]] bool openWizardOn(const QString &context);
    void moveWizardTo(const QString &context);
    void openWizardWith(const SubmitLine &line);
    void reveal(const SubmitResult &receipt);
    void compare(const QList<JobRef> &jobs);
    void openBoards(const BoardChoice &choice);
    void askForImport();
    void importFile(const QString &path);

    Workspace &m_workspace;
    Sidebar *m_sidebar = nullptr;
    Notice *m_notice = nullptr;
    Notice *m_login = nullptr;
    Tour *m_tour = nullptr;
    JobsPage *m_jobs = nullptr;
    QStackedWidget *m_pages = nullptr; ///< In the order of pageTypes(), then the welcome page.
    QWidget *m_scope = nullptr;        ///< Says which of several clusters a page shows.
    ClusterChips *m_scopeChips = nullptr;
    QString m_pageId;
    Navigator m_navigator;
    WorkTabs *m_tabs = nullptr;
    QPointer<NewJobWizard> m_wizard;
    QPointer<SetupCheckDialog> m_setupCheck;
};

} // namespace gpuperch
