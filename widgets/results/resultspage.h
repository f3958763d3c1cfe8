#pragma once

#include "models/results/resultsfeed.h"
#include "models/tables/resultstablemodel.h"

#include <QWidget>

class QLabel;
class QMenu;
class QStackedWidget;

namespace gpuperch {

class Notice;
class Placeholder;
class ResultsPane;
class ResultsTable;
class Workspace;

/// The runs of a namespace side by side. It reads them only while it is shown. `workspace` must outlive it.
class ResultsPage : public QWidget
{
    Q_OBJECT

public:
    explicit ResultsPage(Workspace &workspace);
    ~ResultsPage() override;

signals:
    void newJobRequested();
    void jobRequested(const gpuperch::JobRef &job);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    [[nodiscard]] QWidget *makeToolbar();
    void follow(bool isShown);
    void showResults();
    void showTroubles();
    void refresh();
    void offerMetrics(QMenu *menu);
    void openFiles();
    void askToRemove();

    Workspace &m_workspace;
    ResultsFeed m_feed;
    ResultsTableModel m_model;
    ResultsTable *m_table;
    ResultsPane *m_pane;
    QAction *m_baseline;
    QAction *m_files;
    QAction *m_showJob;
    QAction *m_remove;
    QLabel *m_total;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    Placeholder *m_placeholder;
    QStackedWidget *m_pages;
    bool m_isShown = false;
};

} // namespace gpuperch
