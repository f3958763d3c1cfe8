#pragma once

#include "models/rules/capacity/quotachange.h"
#include "widgets/queues/queuerows.h"

#include <QAction>
#include <QHideEvent>
#include <QShowEvent>
#include <QTimer>

class QLabel;
class QStackedWidget;

namespace gpuperch {

class Notice;
class Occupancy;
class Placeholder;
class Workspace;

/// Shows quotas, queues and who waits in them. It watches the cluster only while visible. `workspace` must outlive it.
class QueuesPage : public QWidget
{
    Q_OBJECT

public:
    explicit QueuesPage(Workspace &workspace);
    ~QueuesPage() override;

signals:
    void jobRequested(const gpuperch::JobRef &job);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    void follow(const std::shared_ptr<Occupancy> &occupancy);
    void refresh();
    void showQueues();
    void refreshActions();
    [[nodiscard]] const Queue *selectedQueue() const;
    [[nodiscard]] const Waiter *selectedWaiter() const;
    [[nodiscard]] QuotaRequest selectedQuota() const;
    void refreshQuotaAction();
    void askForQuota();
    void toggleHold();
    void askForPriority();

    Workspace &m_workspace;
    QStackedWidget *m_stack;
    Placeholder *m_placeholder;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    QLabel *m_capacity;
    RowTable *m_queueTable;
    RowTable *m_waiterTable;
    QLabel *m_noQueues;
    QLabel *m_noWaiters;
    QLabel *m_holdHint;
    QLabel *m_priorityHint;
    QAction *m_changeQuota;
    QAction *m_hold;
    QAction *m_showJob;
    QAction *m_changePriority;
    QTimer m_ageing;
    QList<QueueLine> m_lines;
    QList<Waiter> m_waiters;
    QHash<QString, QString> m_quotaDenials; ///< By GpuLimit::title(). An entry is empty until the cluster has refused.
    // The occupancy is declared first so that its cluster outlives the requests.
    std::shared_ptr<Occupancy> m_occupancy;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
