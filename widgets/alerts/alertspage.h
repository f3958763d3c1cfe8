#pragma once

#include "models/alerts/alertlog.h"

#include <QTimer>
#include <QWidget>

class QStackedWidget;

namespace gpuperch {

class Notice;
class RowTable;
class Workspace;

/// Lists the recent alerts, and lets the user choose which ones to get. `workspace` must outlive it.
class AlertsPage : public QWidget
{
    Q_OBJECT

public:
    explicit AlertsPage(Workspace &workspace);

signals:
    void jobRequested(const gpuperch::JobRef &job);

protected:
    void showEvent(QShowEvent *event) override;

private:
    [[nodiscard]] QWidget *makeChoices();
    void refreshSoon();
    void refresh();
    void showSelected();
    [[nodiscard]] Alert selected() const;

    Workspace &m_workspace;
    RowTable *m_table;
    QStackedWidget *m_list;
    Notice *m_trouble;
    Notice *m_details;
    QList<AlertLog::Entry> m_entries;
    QTimer m_nextRefresh;
};

} // namespace gpuperch
