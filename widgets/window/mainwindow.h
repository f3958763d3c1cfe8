#pragma once

#include <QPointer>
#include <QWidget>

namespace gpuperch {

class JobsPage;
class NewJobWizard;
class Workspace;
class WorkTabs;

class MainWindow : public QWidget
{
    Q_OBJECT

public:
    explicit MainWindow(Workspace &workspace);

protected:
    void closeEvent(QCloseEvent *event) override;

private:
    void openWizard();

    Workspace &m_workspace;
    JobsPage *m_jobs = nullptr;
    WorkTabs *m_tabs = nullptr;
    QPointer<NewJobWizard> m_wizard;
};

} // namespace gpuperch
