#pragma once

#include "models/domain/plan.h"
#include "models/feeds/jobreadings.h"
#include "models/tables/jobtablemodel.h"

#include <QButtonGroup>
#include <QWidget>

class QLineEdit;
class QPushButton;
class QSplitter;
class QStackedWidget;

namespace gpuperch {

class ClusterChips;
class JobActions;
class JobPane;
class JobTable;
class Notice;
class Placeholder;
class ShownCluster;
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
    void rememberLayout() const;

    [[nodiscard]] const JobActions *jobActions() const { return m_actions; }
    [[nodiscard]] const JobReadings &readings() const { return m_readings; }

signals:
    void newJobRequested();
    void setupCheckRequested();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    [[nodiscard]] QWidget *makeToolbar();
    /// Puts the pane below the list or, on a wide screen, beside it.
    void placePane(Qt::Orientation orientation);
    void showSweep(const JobPtr &run);
    void followClusters();
    /// Returns the shown clusters that the filter lets through.
    [[nodiscard]] QList<ShownCluster *> listedClusters() const;
    /// Returns the status of the listed cluster that has come furthest.
    [[nodiscard]] FeedStatus bestStatus() const;
    void applyFilter();
    void clearFilter();
    void refresh();
    void refreshChips();
    void refreshPlaceholder();
    void refreshPane();
    void followReadings();
    void showMessage(bool isFailure, const QString &message, const QString &detail = {});

    Workspace &m_workspace;
    JobTableModel m_model;
    JobReadings m_readings;
    QButtonGroup m_chips;
    JobTable *m_table;
    JobActions *m_actions;
    JobPane *m_pane;
    QLineEdit *m_filter;
    ClusterChips *m_clusters;
    QPushButton *m_newJob;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    Placeholder *m_placeholder;
    QStackedWidget *m_list;
    QSplitter *m_splitter;
    QString m_onlyContext; ///< The cluster that the list is filtered by, if any.
    QList<JobRef> m_awaited;
};

} // namespace gpuperch
