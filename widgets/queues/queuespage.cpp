#include "widgets/queues/queuespage.h"

#include "models/feeds/occupancy.h"
#include "models/rules/capacity/teamaccount.h"
#include "models/rules/capacity/waiters.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/deniedactions.h"
#include "widgets/look/formdialog.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/queues/quotabar.h"
#include "widgets/queues/quotadialog.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QStackedWidget>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

// Each estimate goes through the whole fleet, and those far down a line would be guesses.
constexpr int estimatedWaiters = 30;
constexpr int queuesInSight = 6;

void replaceRows(RowTable &table, const QList<RowTable::Row> &rows)
{
    table.setRows(rows);
    table.setVisible(!rows.isEmpty());
    table.viewport()->update();
}

QWidget *makeSection(QLayout *heading, RowTable *table, QLabel *whenEmpty)
{
    table->setSelectionMode(QTableView::SingleSelection);
    whenEmpty->setContentsMargins(13, 0, 13, 8);
    QVBoxLayout *content = column({fill(new QWidget, heading, 13, 6), whenEmpty}, 0);
    content->addWidget(table, 1000);
    content->addStretch(1);
    return fill(makeCard(), content, 1, 5);
}

} // namespace

QueuesPage::QueuesPage(Workspace &workspace)
    : m_workspace(workspace),
      m_stack(new QStackedWidget),
      m_placeholder(new Placeholder),
      m_feedNotice(new Notice),
      m_actionNotice(new Notice),
      m_capacity(makeParagraph({}, role::title)),
      m_queueTable(new RowTable(queueColumns())),
      m_waiterTable(new RowTable(waiterColumns())),
      m_noQueues(makeParagraph({}, role::muted)),
      m_noWaiters(makeParagraph({}, role::muted)),
      m_holdHint(makeParagraph({}, role::muted)),
      m_priorityHint(makeParagraph({}, role::muted)),
      m_changeQuota(m_queueTable->addAction(Tr::tr("Set Quota…"))),
      m_hold(m_queueTable->addAction(Tr::tr("Hold"))),
      m_showJob(m_waiterTable->addAction(Tr::tr("Show Job"))),
      m_changePriority(m_waiterTable->addAction(Tr::tr("Change Priority…")))
{
    m_queueTable->setAccessibleName(Tr::tr("Queues and quotas"));
    m_waiterTable->setAccessibleName(Tr::tr("Waiting jobs"));
    m_queueTable->setItemDelegateForColumn(
        allowanceBarColumn,
        new QuotaBar(
            [this](const QModelIndex &index) { return m_lines.value(m_queueTable->positionOf(index)).allowance; },
            this));
    QWidget *capacity =
        fill(makeCard(), column({makeLabel(Tr::tr("The whole cluster"), role::muted), m_capacity}, 4), 14, 12);
    QWidget *queues = makeSection(row({makeLabel(Tr::tr("Queues and quotas"), role::title), nullptr, m_holdHint,
                                       makeActionButton(m_hold), makeActionButton(m_changeQuota)}),
                                  m_queueTable, m_noQueues);
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter queues and jobs"));
    QVBoxLayout *content = column({new PageBar({filter}), m_feedNotice, m_actionNotice, capacity, queues}, 12);
    content->addWidget(makeSection(row({makeLabel(Tr::tr("Waiting"), role::title), nullptr, m_priorityHint,
                                        makeActionButton(m_changePriority), makeButton(m_showJob)}),
                                   m_waiterTable, m_noWaiters),
                       1);
    m_stack->addWidget(m_placeholder);
    m_stack->addWidget(fill(new QWidget, content, 16, 12));
    fill(this, column({m_stack}));

    connect(m_changeQuota, &QAction::triggered, this, &QueuesPage::askForQuota);
    connect(m_queueTable, &RowTable::activated, m_changeQuota, &QAction::trigger);
    connect(m_hold, &QAction::triggered, this, &QueuesPage::toggleHold);
    connect(m_changePriority, &QAction::triggered, this, &QueuesPage::askForPriority);
    connect(m_showJob, &QAction::triggered, this, [this] {
        if (const Waiter *waiter = selectedWaiter())
            emit jobRequested(JobRef(waiter->job));
    });
    connect(m_waiterTable, &RowTable::activated, m_showJob, &QAction::trigger);
    for (RowTable *table : {m_queueTable, m_waiterTable}) {
        connect(table, &RowTable::selectedRowsChanged, this, &QueuesPage::refreshActions);
        connect(filter, &QLineEdit::textChanged, table, &RowTable::setFilter);
    }
    connect(&m_ageing, &QTimer::timeout, this, &QueuesPage::refresh);
    connect(&workspace, &Workspace::changed, this, [this] { follow(isVisible() ? m_workspace.occupancy() : nullptr); });
}

QueuesPage::~QueuesPage()
{
    // The tables' end may change their selection.
    m_queueTable->disconnect(this);
    m_waiterTable->disconnect(this);
}

void QueuesPage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    m_ageing.start(5s);
    follow(m_workspace.occupancy());
}

void QueuesPage::hideEvent(QHideEvent *event)
{
    QWidget::hideEvent(event);
    m_ageing.stop();
    follow(nullptr);
}

void QueuesPage::follow(const std::shared_ptr<Occupancy> &occupancy)
{
    if (occupancy != m_occupancy) {
        m_requests = std::make_unique<QObject>();
        m_occupancy = occupancy;
        m_quotaDenials.clear();
        m_actionNotice->present({});
        if (occupancy)
            connect(occupancy.get(), &Occupancy::changed, m_requests.get(), [this] { refresh(); });
    }
    refresh();
}

void QueuesPage::refresh()
{
    const FeedStatus status = m_occupancy ? m_occupancy->status() : FeedStatus();
    const Error error = status.error.value_or(Error());
    m_stack->setCurrentIndex(status.isComplete() ? 1 : 0);
    if (!m_occupancy) {
        m_placeholder->present({Tr::tr("No queues"), Tr::tr("This cluster does not report its queues.")});
    } else if (status.state == FeedStatus::Loading) {
        m_placeholder->present({.title = Tr::tr("Loading"), .isBusy = true});
    } else if (!status.isComplete()) {
        m_placeholder->present(
            {error.kind == Error::Forbidden ? Tr::tr("Not permitted") : Tr::tr("Cannot reach the cluster"),
             error.message, error.detail});
    } else {
        showQueues();
        if (status.state == FeedStatus::Stale)
            m_feedNotice->present(
                {Tone::Waiting, Tr::tr("This page may be out of date. %1").arg(error.message), error.detail});
    }
}

void QueuesPage::showQueues()
{
    const Occupancy &occupancy = *m_occupancy;
    const QueueView view = occupancy.queuesWithWaiters();
    m_feedNotice->present({view.status.error ? Tone::Waiting : Tone::Neutral, view.caveats.join(u' ')});
    const QString capacity = capacityText(occupancy.accounts().resources);
    m_capacity->setText(!occupancy.fleet().nodes ? Tr::tr("Unknown: you may not list nodes")
                        : capacity.isEmpty()     ? Tr::tr("No node has GPUs")
                                                 : capacity);

    m_lines = linesOf(view);
    QList<RowTable::Row> rows;
    std::ranges::transform(m_lines, std::back_inserter(rows), queueRow);
    replaceRows(*m_queueTable, rows);
    const int rowsInSight = std::min(static_cast<int>(rows.size()), queuesInSight);
    m_queueTable->setFixedHeight(m_queueTable->horizontalHeader()->sizeHint().height()
                                 + rowsInSight * m_queueTable->verticalHeader()->defaultSectionSize() + 2);
    m_noQueues->setVisible(rows.isEmpty());
    m_noQueues->setText(
        view.status.isComplete() && occupancy.queues().caveats.isEmpty()
            ? Tr::tr(
                  "This cluster has no quotas or queues. Jobs start when a node has room, by priority and then by age.")
            : Tr::tr("There is no queue or quota that you are allowed to see."));

    rows.clear();
    m_waiters.clear();
    for (const auto &[queue, waiter] : everyoneWaitingIn(view)) {
        const bool isEstimated = queue->kind == Queue::Scheduler && rows.size() < estimatedWaiters;
        const JobPtr job = occupancy.jobs().jobsById().value(waiter->job.id);
        const JobState state = job                               ? job->progress.state
                               : queue->kind == Queue::Scheduler ? JobState::Pending
                                                                 : JobState::Queued;
        rows.append(
            waiterRow(*queue, *waiter, state, isEstimated ? occupancy.estimateFor(waiter->job.id) : std::nullopt));
        m_waiters.append(*waiter);
    }
    replaceRows(*m_waiterTable, rows);
    m_waiterTable->setColumnShown(priorityColumn, std::ranges::any_of(rows, [](const RowTable::Row &row) {
                                      return !row.cells[priorityColumn].isEmpty();
                                  }));
    m_noWaiters->setVisible(rows.isEmpty());
    m_noWaiters->setText(view.caveats.isEmpty() ? Tr::tr("No job is waiting.")
                                                : Tr::tr("No job that you may see is waiting."));
    refreshActions();
}

void QueuesPage::refreshActions()
{
    refreshQuotaAction();
    const bool mayWrite = m_occupancy && m_occupancy->cluster()->queueControl();
    const bool hasActions = mayWrite && std::ranges::any_of(m_lines, &Queue::isOfKueue, &QueueLine::queue);
    const Queue *queue = selectedQueue();
    m_hold->setVisible(hasActions);
    m_hold->setText(queue && queue->isHeld ? Tr::tr("Release") : Tr::tr("Hold"));
    m_holdHint->clear();
    if (hasActions && queue && !queue->mayHold)
        m_holdHint->setText(queue->isOfKueue() ? Tr::tr("You may not patch %1s.").arg(queue->kindName())
                                               : Tr::tr("Only Kueue's queues can be held."));
    enableUnless(m_hold, m_holdHint->text(), queue && queue->mayHold);

    const Waiter *waiter = selectedWaiter();
    m_showJob->setEnabled(waiter && m_occupancy && m_occupancy->jobs().jobsById().contains(waiter->job.id));
    m_changePriority->setVisible(hasActions);
    m_priorityHint->clear();
    if (hasActions && waiter && !waiter->mayChangePriority)
        m_priorityHint->setText(waiter->whyPriorityIsFixed.isEmpty()
                                    ? Tr::tr("A priority can change only in a Kueue queue.")
                                    : waiter->whyPriorityIsFixed);
    enableUnless(m_changePriority, m_priorityHint->text(), waiter && waiter->mayChangePriority);
}

const Queue *QueuesPage::selectedQueue() const
{
    const qsizetype position = m_queueTable->selectedPositions().value(0, m_lines.size());
    return position < m_lines.size() ? &m_lines[position].queue : nullptr;
}

const Waiter *QueuesPage::selectedWaiter() const
{
    const qsizetype position = m_waiterTable->selectedPositions().value(0, m_waiters.size());
    return position < m_waiters.size() ? &m_waiters[position] : nullptr;
}

// The team is that of the selected queue or else of the selected waiting job, and otherwise the window's.
QuotaRequest QueuesPage::selectedQuota() const
{
    const Waiter *waiter = selectedWaiter();
    const QString usualTeam = waiter ? waiter->job.nameSpace : m_workspace.homeNamespace();
    const Queue *queue = selectedQueue();
    if (!queue)
        return {usualTeam};
    const QStringList teams = teamsOf(*queue, m_occupancy->queues().queues);
    const QueueQuota allowance = m_lines[m_queueTable->selectedPositions().first()].allowance.value_or(QueueQuota());
    return {.team = teams.contains(usualTeam) ? usualTeam : teams.value(0, queue->name),
            .resource = isAcceleratorResource(allowance.resource) ? allowance.resource : QString(),
            .queue = queue->kind == Queue::KueueLocal ? queue->parent : queue->name,
            .flavor = allowance.flavor};
}

void QueuesPage::refreshQuotaAction()
{
    QuotaControl *control = m_occupancy ? m_occupancy->cluster()->quotaControl() : nullptr;
    m_changeQuota->setVisible(control != nullptr);
    if (!control)
        return;
    const QuotaRequest wanted = selectedQuota();
    const QList<Queue> &queues = m_occupancy->queues().queues;
    const QList<QuotaGate> gates =
        gatesOf(wanted.team, gpuResourceOf(wanted.team, queues, m_occupancy->fleet()), queues);
    const GpuLimit limit = gates.value(0).limits.value(0, {.nameSpace = wanted.team, .exists = false});
    if (const QString key = limit.title(); !m_quotaDenials.contains(key)) {
        m_quotaDenials.insert(key, {});
        control->fetchDenial(limit, m_requests.get(), [this, key](const Result<QString> &denial) {
            m_quotaDenials.insert(key, denial.value_or(QString()));
            refreshQuotaAction();
        });
    }
    const Queue *queue = selectedQueue();
    enableUnless(m_changeQuota, queue && queue->kind == Queue::Volcano
                                    ? Tr::tr("gpuperch cannot change Volcano's queues.")
                                    : m_quotaDenials.value(limit.title()));
}

void QueuesPage::askForQuota()
{
    if (!m_occupancy || !m_occupancy->cluster()->quotaControl())
        return;
    const QuotaRequest wanted = selectedQuota();
    QStringList teams = m_workspace.namespaces() + QStringList{wanted.team};
    teams.removeDuplicates();
    teams.sort();
    auto *dialog = new QuotaDialog(m_occupancy, teams, wanted, this);
    connect(dialog, &QuotaDialog::applied, this,
            [this](const QString &message) { m_actionNotice->presentDismissible({Tone::Good, message}); });
    dialog->open();
}

void QueuesPage::toggleHold()
{
    const Queue *queue = selectedQueue();
    if (!queue || !m_occupancy)
        return;
    m_occupancy->cluster()->queueControl()->setHeld(
        *queue, !queue->isHeld, m_requests.get(), [this](const Result<void> &result) {
            m_actionNotice->presentDismissible(
                result ? Notice::Content() : Notice::Content{Tone::Bad, result.error().message, result.error().detail});
        });
}

void QueuesPage::askForPriority()
{
    const Waiter *waiter = selectedWaiter();
    if (!waiter || !m_occupancy)
        return;
    QList<Priority> priorities = m_occupancy->queues().priorities;
    priorities.removeIf([](const Priority &priority) { return !priority.isOfQueues; });
    auto *dialog = new FormDialog(Tr::tr("Change the priority of %1").arg(waiter->job.name),
                                  Tr::tr("A job with a higher priority starts first. If the queue allows it, running "
                                         "jobs with a lower priority may be stopped to make room."),
                                  Tr::tr("Change"), this);
    QComboBox *choice = dialog->addChoice(Tr::tr("Priority"), {});
    for (const Priority &priority : std::as_const(priorities)) {
        choice->addItem(u"%1 (%2)"_s.arg(priority.name).arg(priority.value));
        if (priority.name == waiter->priorityName)
            choice->setCurrentIndex(choice->count() - 1);
    }
    dialog->setAction([cluster = m_occupancy->cluster(), waiter = *waiter, priorities,
                       choice](QObject *owner, const Callback<void> &done) {
        cluster->queueControl()->setPriority(waiter, priorities.value(choice->currentIndex()), owner, done);
    });
    dialog->open();
}

} // namespace gpuperch
