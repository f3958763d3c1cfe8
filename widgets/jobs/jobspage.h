#pragma once

#include "models/domain/plan.h"
#include "models/feeds/lossfeed.h"
#include "models/feeds/progressfeed.h"
#include "models/tables/jobtablemodel.h"

#include <QButtonGroup>
#include <QWidget>

class QLineEdit;
class QPushButton;
class QSplitter;
class QStackedWidget;

namespace gpuperch {

class JobActions;
class JobPane;
class JobTable;
class Notice;
class Placeholder;
class Workspace;

/// The job list with its filter, actions and detail pane. `workspace` must outlive it.
class JobsPage : public QWidget
{
    Q_OBJECT

public:
    explicit JobsPage(Workspace &workspace);
    ~JobsPage() override;

    /// Selects the new job as soon as its row is there, clearing whatever would hide it.
    void reveal(const SubmitResult &receipt);
    void select(const QString &jobId);
    void rememberLayout() const;

    [[nodiscard]] const JobActions *jobActions() const { return m_actions; }
    [[nodiscard]] const LossFeed &losses() const { return m_losses; }

signals:
    void newJobRequested();
    void setupCheckRequested();

private:
    [[nodiscard]] QLayout *makeToolbar();
    void showSweep(const JobPtr &run);
    void applyFilter();
    void clearFilter();
    void refresh();
    void refreshChips();
    void refreshPlaceholder();
    void refreshPane();
    void followLosses();
    void showMessage(bool isFailure, const QString &message, const QString &detail = {});

    Workspace &m_workspace;
    JobTableModel m_model;
    LossFeed m_losses;
    ProgressFeed m_bars;
    QButtonGroup m_chips;
    JobTable *m_table;
    JobActions *m_actions;
    JobPane *m_pane;
    QLineEdit *m_filter;
    QPushButton *m_newJob;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    Placeholder *m_placeholder;
    QStackedWidget *m_list;
    QSplitter *m_splitter;
    QStringList m_awaitedIds;
};

} // namespace gpuperch
