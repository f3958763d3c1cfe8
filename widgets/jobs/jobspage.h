#pragma once

#include "models/jobs/jobtablemodel.h"
#include "models/submit/plan.h"

#include <QButtonGroup>
#include <QWidget>

class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace gpuperch {

class JobActions;
class JobOverview;
class JobTable;
class Notice;
class Placeholder;
class Workspace;

/// The job list with its filter, actions and detail pane.
class JobsPage : public QWidget
{
    Q_OBJECT

public:
    explicit JobsPage(Workspace &workspace);
    ~JobsPage() override;

    /// Selects the new job as soon as its row is there, clearing whatever would hide it.
    void reveal(const Receipt &receipt);

signals:
    void newJobRequested();
    void comparisonRequested(const QList<gpuperch::JobRef> &jobs);
    void boardRequested(const gpuperch::JobRef &job);

private:
    [[nodiscard]] QLayout *makeToolbar();
    void applyFilter();
    void clearFilter();
    void refresh();
    void refreshChips();
    void refreshPlaceholder();
    void refreshOverview();
    void showMessage(bool isFailure, const QString &message, const QString &detail = {});

    Workspace &m_workspace;
    JobTableModel m_model;
    QButtonGroup m_chips;
    JobTable *m_table;
    JobActions *m_actions;
    JobOverview *m_overview;
    QLineEdit *m_filter;
    QPushButton *m_newJob;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    Placeholder *m_placeholder;
    QStackedWidget *m_list;
    QString m_awaitedJobId;
};

} // namespace gpuperch
